"""`framevec words`: the commands for word vectors and n-gram models."""

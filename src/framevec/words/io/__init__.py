"""The files of word vectors, n-gram models, corpora and test sets."""

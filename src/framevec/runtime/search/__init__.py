"""The vector space, and search over a model's examples or an index of logs."""

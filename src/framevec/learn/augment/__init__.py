"""Data augmentation: other values in an example, and the untidy ways in which people type it."""

"""Parsing and indexing logs of any size."""

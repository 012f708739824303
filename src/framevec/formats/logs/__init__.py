"""Logs: files that are too large to hold, read and written a row at a time."""

"""Plumbing that knows nothing of frames: errors, files, folders, threads and progress."""

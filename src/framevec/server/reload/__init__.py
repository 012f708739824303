"""Reloading the model, index and map when their files change."""

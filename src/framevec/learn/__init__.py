"""Readers, recipes, the training loop and the export."""

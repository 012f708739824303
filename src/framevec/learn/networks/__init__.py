"""The torch modules that read texts and frames."""

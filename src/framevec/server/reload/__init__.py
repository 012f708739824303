"""The model, index and map being served, which follow their folders."""

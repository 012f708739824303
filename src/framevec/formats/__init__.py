"""Data files in and out. The names are imported on first use, so that a parser starts quickly."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

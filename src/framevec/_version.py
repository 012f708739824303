"""The release, which the package's metadata is read from too."""

__version__ = "0.6.0"

"""The plain values that every other layer passes around."""

from framevec._util.errors import DataError, FramevecError, ModelError
from framevec.data.dataset import Dataset, Dictionary, Notice
from framevec.data.example import Example, Source
from framevec.data.frame import Frame, Label, Slot, Span

__all__ = [
    "DataError",
    "Dataset",
    "Dictionary",
    "Example",
    "Frame",
    "FramevecError",
    "Label",
    "ModelError",
    "Notice",
    "Slot",
    "Source",
    "Span",
]

"""What the readers of logs have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from framevec.data import Source


class Row(NamedTuple):
    source: Source
    text: str
    fields: dict[str, Any]
    """All its columns by name, the text's among them."""
    fault: str | None = None
    """Why it has no usable text, with its place."""
    rest: str | None = None
    """Of a faulty row, what fits no column."""


class Log(ABC):
    def __init__(self, path: Path, columns: list[str], text_column: str) -> None:
        self.path, self.columns, self.text_column = path, columns, text_column

    @abstractmethod
    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        """With `texts_only`, it may save the work of the other columns."""


def distinct_names(names: Iterable[str]) -> list[str]:
    """Column names, with a number added to those that are empty or taken."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while not name or name in taken:
            name = f"{name or 'column'}_{number}"
        taken[name] = None
    return list(taken)

"""What the editors of all formats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from framevec.data import Example
from framevec.data.renaming import Renaming
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.editing.draft import Draft


class CannotEdit(Exception):
    """The file's layout leaves no safe way to make a change. The message says why."""


class Editor(ABC):
    """Changes to one file. A change that raises leaves no trace in it."""

    def __init__(self, document: Document, options: Collector) -> None:
        self.draft = Draft(document.content.decode())
        self.options = options

    @abstractmethod
    def relabel(self, old: Example, new: Example) -> None: ...

    @abstractmethod
    def add(self, new: Example) -> None: ...

    @abstractmethod
    def lines_of(self, example: Example) -> range:
        """The lines that hold this example and no other."""

    def delete(self, old: Example) -> None:
        self.draft.remove(self.lines_of(old))

    def rename(self, renaming: Renaming, examples: Iterable[Example]) -> None:
        """Rename an intent or slot everywhere in the file, whose `examples` these are."""
        for old in examples:
            if (new := renaming.example(old)) != old:
                self.relabel(old, new)

    def finish(self) -> str:
        return str(self.draft)


def index_of(example: Example) -> int:
    """The index of the line that an example was read from."""
    assert example.source
    return example.source.line - 1

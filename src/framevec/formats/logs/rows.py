"""The interface that the readers of logs share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from framevec.data import Example, Source
from framevec.formats.logs.bad_rows import BadRows
from framevec.formats.splits import SPLITS
from framevec.formats.syntax.columns import find_columns

_find_columns = lru_cache(256)(find_columns)


class Row(NamedTuple):
    """A line, record or table row of a log."""

    source: Source
    text: str
    fields: dict[str, Any]
    """All its columns by name, the text's among them."""
    error: str | None = None
    """Why it has no usable text, with file and line."""
    rest: str | None = None
    """Of a bad row, the content that fits no column."""


class Log(ABC):
    """An opened log. `columns` are the names of its fields, as far as they are known ahead."""

    def __init__(self, path: Path, columns: list[str], text_column: str) -> None:
        self.path, self.columns, self.text_column = path, columns, text_column

    @abstractmethod
    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        """Every row in order, bad ones too. With `texts_only`, other columns may be left out."""

    def examples(self, bad_rows: BadRows) -> Iterator[Example]:
        """The texts that are not blank, each with its source, language and split."""
        stated = find_columns(self.columns)
        for row in self.rows(texts_only=not (stated.language or stated.split)):
            if row.error:
                bad_rows.report(row.error)
            elif row.text.strip():
                found = _find_columns(tuple(row.fields))
                language, split = (
                    str(row.fields.get(name or "") or "").strip()
                    for name in (found.language, found.split)
                )
                yield Example(
                    text=row.text,
                    source=row.source,
                    language=language or None,
                    split=SPLITS.get(split.lower()),
                )


def distinct_names(names: Iterable[str]) -> list[str]:
    """Column names, with a number added to those that are empty or taken."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while not name or name in taken:
            name = f"{name or 'column'}_{number}"
        taken[name] = None
    return list(taken)

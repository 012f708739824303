"""CSV and TSV. The separator is the one that makes sense of the header."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import HEAD_CHARACTERS, Document
from framevec.formats.importers.table import HEAD_ROWS, Header, Row, filled, find_header, read_rows

if TYPE_CHECKING:
    from _csv import Reader

NAME = "csv"
SUFFIXES = (".csv", ".tsv", ".tab")

_SEPARATORS = "\t;|,"


class Layout(NamedTuple):
    separator: str
    head: list[Row]
    """The first rows that are not empty."""
    header: Header | None

    @property
    def is_padded(self) -> bool:
        """Whether a space follows each separator."""
        names = self.header.names[1:] if self.header else []
        return bool(names) and all(name.startswith(" ") for name in names)

    @property
    def may_lack_quoting(self) -> bool:
        """Many programs write TSV with no quoting at all, so that a quote is just a character."""
        return self.separator == "\t"

    def reader(self, lines: Iterable[str]) -> Reader:
        padded = self.is_padded
        return csv.reader(lines, delimiter=self.separator, strict=True, skipinitialspace=padded)


def recognises(document: Document) -> bool:
    """Whether it starts with a header that names a text column and one more."""
    headers = (find_header(_head(document, separator)) for separator in _SEPARATORS)
    return not document.is_named_markup and any(header and header.known > 1 for header in headers)


def is_likely(document: Document, options: Collector) -> bool:
    """Whether it is a table, if nothing else, even without a known header."""
    if options.text_column and any(
        find_header(_head(document, separator), options) for separator in _SEPARATORS
    ):
        return True
    is_tabbed = all("\t" in line.strip() for line in document.head[1:] or document.head)
    return document.suffix in SUFFIXES or is_tabbed


def layout_of(document: Document, options: Collector) -> Layout:
    heads = {separator: _head(document, separator) for separator in _SEPARATORS}
    headers = {separator: find_header(head, options) for separator, head in heads.items()}

    def merit(separator: str) -> tuple[int, int, bool]:
        header = headers[separator]
        split_rows = sum(len(cells) > 1 for _, cells in heads[separator])
        return header.known if header else 0, split_rows, separator == "\t"

    separator = max(_SEPARATORS, key=merit)
    return Layout(separator, heads[separator], headers[separator])


def read(document: Document, into: Collector) -> None:
    rows = all_rows(document, layout_of(document, into))
    if fault := read_rows(rows, document.path.stem, into):
        raise DataError(f"{document.at(1)}: {fault}.")


def broken(error: csv.Error) -> str:
    return (
        f"broken CSV: {error}. Check that a cell which starts with a quote ends with one, and "
        "that each quote inside it is doubled."
    )


def all_rows(document: Document, layout: Layout) -> list[Row]:
    try:
        return list(_rows(document, layout.reader(io.StringIO(document.text))))
    except DataError:
        if not layout.may_lack_quoting:
            raise
    return [(source, line.split(layout.separator)) for source, line in document.lines()]


def _head(document: Document, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(document.text[:HEAD_CHARACTERS]), delimiter=separator)
    head: list[Row] = []
    with suppress(DataError):
        head.extend(islice(filled(_rows(document, reader)), HEAD_ROWS))
    return head


def _rows(document: Document, reader: Reader) -> Iterator[Row]:
    line = 1
    try:
        for cells in reader:
            yield document.at(line), cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{document.at(line)}: {broken(error)}") from None

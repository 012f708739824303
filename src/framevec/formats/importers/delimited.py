"""CSV and TSV. The separator is the one that makes sense of the header."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import HEAD_CHARACTERS, Document
from framevec.formats.importers.table import HEAD_ROWS, Header, Row, filled, find_header, read_rows

NAME = "csv"
SUFFIXES = (".csv", ".tsv", ".tab")

_SEPARATORS = "\t;|,"


class Reader:
    """A `csv.reader` for files as people make them.

    It drops the byte order marks that `cat` leaves at the start of a line. And where a stray quote
    in TSV would swallow the rows up to another one, it raises `csv.Error`.
    """

    def __init__(
        self, lines: Iterable[str], separator: str, strict: bool = False, is_padded: bool = False
    ) -> None:
        lines = (line.removeprefix("\ufeff") for line in lines)
        self._rows = csv.reader(
            lines, delimiter=separator, strict=strict, skipinitialspace=is_padded
        )
        self._checks_quotes = strict and separator == "\t"

    @property
    def line_num(self) -> int:
        return self._rows.line_num

    def __iter__(self) -> Iterator[list[str]]:
        for cells in self._rows:
            if self._checks_quotes and _holds_rows(cells, "\t"):
                raise csv.Error("a quoted cell holds whole rows")
            yield cells


class Layout(NamedTuple):
    """How a file is divided into cells, and where its header is."""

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
        return Reader(lines, self.separator, strict=True, is_padded=self.is_padded)


def recognises(document: Document) -> bool:
    """Whether it starts with a header that names a text column and one more."""
    header = None if document.is_named_markup else layout_of(document, Collector()).header
    return header is not None and header.known > 1


def is_likely(document: Document, options: Collector) -> bool:
    """Whether it is a table, if nothing else, even without a known header."""
    if options.text_column and layout_of(document, options).header:
        return True
    is_tabbed = all("\t" in line.strip() for line in document.head[1:] or document.head)
    return document.suffix in SUFFIXES or is_tabbed


def layout_of(document: Document, options: Collector) -> Layout:
    """The separator that gives the most known column names, or else the most divided rows."""
    heads = {separator: _head(document, separator) for separator in _SEPARATORS}
    headers = {separator: find_header(head, options) for separator, head in heads.items()}

    def score(separator: str) -> tuple[int, int, bool]:
        header = headers[separator]
        split_rows = sum(len(cells) > 1 for _, cells in heads[separator])
        return header.known if header else 0, split_rows, separator == "\t"

    separator = max(_SEPARATORS, key=score)
    return Layout(separator, heads[separator], headers[separator])


def read(document: Document, into: Collector) -> None:
    layout = layout_of(document, into)
    rows = all_rows(document, layout)
    for source, cells in rows:
        if _holds_rows(cells, layout.separator):
            into.warn(source, "a quoted cell holds what look like whole rows; check its quotes")
    if fault := read_rows(rows, document.path.stem, into):
        raise DataError(f"{document.at(1)}: {fault}.")


def broken(error: csv.Error) -> str:
    """The message for a quoting error."""
    return (
        f"broken CSV: {error}. Check that a cell which starts with a quote ends with one, and "
        "that each quote inside it is doubled."
    )


def all_rows(document: Document, layout: Layout) -> list[Row]:
    """Every row with its first line. TSV whose quotes do not pair up is read as unquoted."""
    try:
        return list(_rows(document, layout.reader(io.StringIO(document.text))))
    except DataError:
        if not layout.may_lack_quoting:
            raise
    return [(at, line.removeprefix("\ufeff").split("\t")) for at, line in document.lines()]


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a row has several lines, of which the first and the last would be whole rows."""
    first, *others = separator.join(cells).split("\n")
    if not others or not any("\n" in cell.strip() and separator in cell for cell in cells):
        return False
    first = first.replace(", ", "")  # These commas are prose.
    return min(first.count(separator), others[-1].count(separator)) >= len(cells) - 1


def _head(document: Document, separator: str) -> list[Row]:
    reader = Reader(io.StringIO(document.text[:HEAD_CHARACTERS]), separator)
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

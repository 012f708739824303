"""Readers of logs: plain text, JSON Lines, tables, other data formats and folders."""

import csv
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

from framevec.data import DataError, Example
from framevec.formats.collector import Collector
from framevec.formats.importers.delimited import Layout, broken
from framevec.formats.importers.jsonl import missing_key
from framevec.formats.importers.table import is_header, unguarded
from framevec.formats.logs.bad_rows import BadRows
from framevec.formats.logs.rows import Log, Row, distinct_names
from framevec.formats.reading import read
from framevec.formats.streams import Line
from framevec.formats.syntax.columns import find_columns
from framevec.formats.syntax.inline import unmark
from framevec.formats.syntax.json import record_on
from framevec.formats.syntax.record import Record

log = logging.getLogger(__name__)

Lines = Callable[[], Iterator[Line]]
Records = Callable[[], Iterator[Record | Row]]


class TextLog(Log):
    """Plain text: each line is a row."""

    def __init__(self, path: Path, lines: Lines) -> None:
        super().__init__(path, ["text"], "text")
        self._lines = lines

    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        return (Row(source, text, {"text": text}, error) for source, text, error in self._lines())


class RecordLog(Log):
    """JSON Lines. Its columns are the keys of its first records. Later ones may have others."""

    def __init__(self, path: Path, records: Records, keys: list[str], options: Collector) -> None:
        self._text_key = lru_cache(256)(lambda keys: find_columns(keys, options).text)
        super().__init__(path, keys, self._text_key(tuple(keys)) or "text")
        self._records = records

    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        return (each if isinstance(each, Row) else self._row(each) for each in self._records())

    def _row(self, record: Record) -> Row:
        try:
            if (key := self._text_key(tuple(record.fields))) is None:
                raise missing_key(record, self.text_column, "text")
            return Row(record.source, record.word(key) or "", record.fields)
        except DataError as error:
            return Row(record.source, "", record.fields, str(error))


def records_on(lines: Iterable[Line]) -> Iterator[Record | Row]:
    """The JSON object on each line that is not blank, or else a bad row."""
    for line in lines:
        try:
            if line.text.strip():
                yield record_on(line.checked(), line.source)
        except DataError as error:
            yield Row(line.source, "", {}, str(error), line.text)


class TableLog(Log):
    """CSV or TSV."""

    def __init__(self, path: Path, lines: Lines, layout: Layout, options: Collector) -> None:
        assert layout.header
        self._lines, self._layout, self._header = lines, layout, layout.header
        names = self._header.names
        found = find_columns(names, options)
        source, cells = layout.head[self._header.row]
        if self._header.is_example:
            log.warning(f"{source}: no column has a known name, so this row is read as data.")
        if self._header.row:
            log.warning(f"{source}: this is the header, and what is above it is left out.")
        unnamed = [""] * len(cells)
        columns = distinct_names(map(str.strip, unnamed if self._header.is_example else cells))
        super().__init__(path, columns, columns[names.index(found.text or "")])
        self._first_line, self._header_cells = source.line, sorted(map(str.strip, cells))
        self._options = options
        self._is_labelled = bool(found.intent)
        self._slots_column = found.slots and columns[names.index(found.slots)]

    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        columns, text_column = self.columns, self.text_column
        for lines, cells, error in self._split():
            source, stripped, width = lines[0].source, [*map(str.strip, cells)], len(columns)
            if not self._header.is_example and self._is_header(stripped):
                columns = distinct_names(stripped)
                text_column = find_columns(columns, self._options).text or text_column
                continue
            if not (error or any(stripped)):
                continue
            if not error and any(stripped[width:]):
                error = f"{source}: the row has more cells than the header; quote its text."
            fields = dict(zip_longest(columns, map(unguarded, cells[:width]), fillvalue=""))
            if error:
                yield Row(source, "", fields, error, "\n".join(line.text for line in lines))
                continue
            if self._is_labelled and not fields.get(self._slots_column or "", "").startswith("["):
                fields[text_column] = unmark(fields[text_column]).text
            yield Row(source, fields[text_column], fields)

    def _is_header(self, cells: list[str]) -> bool:
        """Whether a row heads another table, as in files that were joined with `cat`."""
        is_other = self._is_labelled and not self._options.text_column and is_header(cells)
        return is_other or sorted(cells) == self._header_cells

    def _split(self) -> Iterator[tuple[list[Line], list[str], str | None]]:
        """Each row's lines, its cells and its error."""
        unread = (line for line in self._lines() if line.source.line >= self._first_line)
        again: deque[Line] = deque()
        taken: list[Line] = []

        def feed() -> Iterator[str]:
            while line := again.popleft() if again else next(unread, None):
                taken.append(line)
                yield line.text + "\n"

        while True:
            try:
                for cells in self._layout.reader(feed()):
                    yield taken, cells, next((line.fault for line in taken if line.fault), None)
                    taken = []
                return
            except csv.Error as error:
                # An open quote swallows the rows below it, so those are read again.
                line, *swallowed = taken
                again.extendleft(reversed(swallowed))
                taken = []
                if self._layout.may_lack_quoting:
                    yield [line], line.text.split(self._layout.separator), line.fault
                else:
                    yield [line], [], line.fault or f"{line.source}: {broken(error)}"


class DataLog(Log):
    """The utterances of a format that cannot be streamed."""

    def __init__(self, path: Path, options: Collector) -> None:
        super().__init__(path, ["text"], "text")
        self._dataset = read(path, text_column=options.text_column)
        if skipped := [notice for notice in self._dataset.notices if notice.kind == "skipped"]:
            log.warning(f"{skipped[0]} ({len(skipped):,} skipped in all; see `framevec inspect`).")

    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        for example in self._dataset:
            assert example.source
            yield Row(example.source, example.text, {"text": example.text})

    def examples(self, bad_rows: BadRows) -> Iterator[Example]:
        for each in self._dataset.filled():
            yield Example(each.text, source=each.source, language=each.language, split=each.split)


class FolderLog(Log):
    """The logs of a folder, one after another. It has the columns of them all."""

    def __init__(self, path: Path, logs: list[Log]) -> None:
        columns = dict.fromkeys(name for each in logs for name in each.columns)
        super().__init__(path, list(columns), logs[0].text_column)
        self.logs = logs

    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        return (row for each in self.logs for row in each.rows(texts_only))

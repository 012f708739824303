"""CSV and TSV: only the cells that change are written anew."""

import csv
from collections.abc import Iterator

from framevec.data import Example
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.editing.draft import BOM
from framevec.formats.editing.editor import CannotEdit, Editor, index_of
from framevec.formats.editing.json_text import is_list, span_list
from framevec.formats.exporters.csv import spell
from framevec.formats.importers.delimited import Layout, layout_of
from framevec.formats.syntax.columns import find_columns, simplified
from framevec.formats.syntax.inline import mark, unmark


class TableEditor(Editor):
    def __init__(self, document: Document, options: Collector) -> None:
        super().__init__(document, options)
        layout = layout_of(document, options)
        assert layout.header
        self._separator, self._is_padded = layout.separator, layout.is_padded
        self._has_quoting = True
        self._names = names = layout.header.names
        self._text, self._intent, self._slots, *_ = (
            None if name is None else names.index(name) for name in find_columns(names, options)
        )
        try:
            rows = list(self._rows(layout))
        except csv.Error:
            # As the reader does with TSV that has no quoting, where a quote is just a character.
            self._has_quoting = self._is_padded = False
            lines = (range(at, at + 1) for at in range(len(self.draft.lines)))
            rows = [(line, self.draft.text(line).split(self._separator)) for line in lines]
        self._row_at = {lines.start: (lines, values) for lines, values in rows}

    def lines_of(self, example: Example) -> range:
        return self._row_of(example)[0]

    def relabel(self, old: Example, new: Example) -> None:
        lines, values = self._row_of(old)
        cells = list(self._as_written(self.draft.text(lines).removeprefix(BOM), values))
        padded = values + [""] * (len(self._names) - len(values))
        self.draft.replace(lines, self._joined(cells, self._changes(padded, old, new)))

    def add(self, new: Example) -> None:
        assert self._text is not None
        values = [new.text if at == self._text else "" for at in range(len(self._names))]
        changes = {self._text: new.text} | self._changes(values, Example(new.text), new)
        self.draft.append(self._joined([""] * len(values), changes))

    def _row_of(self, example: Example) -> tuple[range, list[str]]:
        if row := self._row_at.get(index_of(example)):
            return row
        raise CannotEdit("it is not clear where its row starts; check the quotes above it")

    def _changes(self, values: list[str], old: Example, new: Example) -> dict[int, str]:
        """The new values, by column."""
        changes = self._spans(values, old, new) if new.slots != old.slots else {}
        if new.intent != old.intent:
            if self._intent is None:
                raise CannotEdit("the table has no column for the intent")
            changes[self._intent] = new.intent or ""
        if new.expect != old.expect:
            changes[[*map(simplified, self._names)].index("expect")] = ", ".join(new.expect)
        return changes

    def _spans(self, values: list[str], old: Example, new: Example) -> dict[int, str]:
        """Spans go where the row has them now: in its text, or in a list."""
        assert self._text is not None
        listed = "" if self._slots is None else values[self._slots].strip()
        is_marked = not is_list(listed) and bool(unmark(values[self._text]).spans)
        if (listed and not is_list(listed)) or (old.slots and not listed and not is_marked):
            raise CannotEdit("its spans are neither marks in the text nor a JSON list")
        if (marked := mark(new)) is not None and (is_marked or self._slots is None):
            return {self._text: marked}
        if self._slots is None:
            raise CannotEdit("these spans cannot be marked in the text; add a 'slots' column")
        spans = span_list(listed, old.slots if listed else (), new, self._names[self._slots])
        return {self._slots: spans} | ({self._text: new.text} if is_marked else {})

    def _joined(self, cells: list[str], changes: dict[int, str]) -> str:
        for at, value in changes.items():
            cells += [""] * (at + 1 - len(cells))
            cells[at] = self._cell(value, cells[at])
        return self._separator.join(cells)

    def _cell(self, value: str, like: str) -> str:
        """A value, with the padding and the quotes of the cell that it replaces."""
        padding = self._padding(like)
        cell = spell([value], self._separator)
        is_quoted = cell.startswith('"')
        if not self._has_quoting:
            return cell[1:-1].replace('""', '"') if is_quoted else cell
        return padding + (f'"{cell}"' if like.startswith(f'{padding}"') and not is_quoted else cell)

    def _as_written(self, row: str, values: list[str]) -> Iterator[str]:
        """The cells of a row with their quotes, which the length of each value tells."""
        for value in values:
            padding = self._padding(row)
            is_quoted = self._has_quoting and row.startswith(f'{padding}"')
            end = len(padding) + len(value) + (value.count('"') + 2 if is_quoted else 0)
            yield row[:end]
            row = row[end + 1 :]

    def _padding(self, cell: str) -> str:
        return " " * (len(cell) - len(cell.lstrip(" "))) if self._is_padded else ""

    def _rows(self, layout: Layout) -> Iterator[tuple[range, list[str]]]:
        reader, start = layout.reader(self.draft.lines), 0
        for values in reader:
            yield range(start, reader.line_num), values
            start = reader.line_num

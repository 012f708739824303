"""Rows of cells as examples: what CSV files and spreadsheets share."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from framevec.data import DataError, Source, Span
from framevec.formats.collector import Collector
from framevec.formats.importers import tool_logs
from framevec.formats.importers.jsonl import span_of
from framevec.formats.splits import SPLITS
from framevec.formats.syntax import columns
from framevec.formats.syntax.columns import find_columns, simplified
from framevec.formats.syntax.inline import unmark
from framevec.formats.syntax.record import Record
from framevec.formats.syntax.tags import TAG, tagged_spans

HEAD_ROWS = 30
FORMULA = re.compile(r"'*+[=+\-@\t]")
"""What a spreadsheet would run, unless an apostrophe is put before it."""

_BROKEN_MARK = re.compile(r"\][({]")
_SURE_INTENT_COLUMN = re.compile(r" *(?:intent|label)s?(?:[ _-]?name)? *", re.I)
_TAG_COLUMNS = {simplified(name) for name in columns.TAGS}

Row = tuple[Source, list[str]]


class Header(NamedTuple):
    """The row that names a table's columns."""

    known: int
    """How many of its columns are understood."""
    names: list[str]
    row: int
    is_example: bool
    """Whether the table has no header, and this is its first row."""


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that are not empty."""
    return (row for row in rows if any(map(str.strip, row[1])))


def find_header(head: Sequence[Row], options: Collector | None = None) -> Header | None:
    """The first of the rows that name the most known columns, the text among them."""
    headers, widest_above = [], 0
    for index, (_, cells) in enumerate(head):
        width = sum(bool(cell.strip()) for cell in cells)
        names = _numbered(cells, options) if options else cells
        found = find_columns(names, options)
        known = len(set(found) - {None})
        is_example = names != cells and not any(find_columns(cells))
        if found.text and (widest_above < max(width, 2) or (known > 1 and not is_example)):
            headers.append(Header(known, names, index, is_example))
        widest_above = max(widest_above, width)
    return max(headers, key=lambda header: header.known, default=None)


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row below the header is another one: it names a text and an intent column.

    Names such as `class` and `topic` do not count here, since a user may well say them.
    """
    if not any(map(_SURE_INTENT_COLUMN.fullmatch, cells)):
        return False
    found = find_columns(cells)
    return bool(found.text and found.intent)


def missing_text_column(names: Sequence[str], options: Collector) -> str:
    """The message for a table with no text column."""
    wanted = repr(options.text_column) if options.text_column else "text, utterance or the like"
    return f"no column is named {wanted}; the first row is {[name[:40] for name in names[:12]]}"


def read_rows(rows: Iterable[Row], title: str, into: Collector, grid: bool = False) -> str | None:
    """Read a table that has this title. If it has no header, say why instead.

    In a `grid`, cells cannot have shifted, so those beyond the header are only notes.
    """
    rows = filled(rows)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        return "it is empty"
    if (header := find_header(head, into)) is None:
        advice = "Choose the columns by name or number, as in --text-column 1 --intent-column 2"
        return f"{missing_text_column(head[0][1], into)}. {advice}"
    for source, _ in head[: header.row]:
        into.skip(source, "the row is above the header")
    source, body = head[header.row][0], head[header.row + (not header.is_example) :]
    if header.is_example:
        into.warn(source, "no column has a known name, so this row is read as an example")
    if tool_logs.names_calls(header.names):
        named = ((dict(zip(header.names, c, strict=False)), at) for at, c in chain(body, rows))
        tool_logs.read_records((Record(*row) for row in named), into)
        return None
    width = len(header.names) if grid else None
    table = Table(header.names, body, source, title, into)
    table.read((source, cells[:width]) for source, cells in chain(body, rows))
    return None


def _numbered(cells: list[str], options: Collector) -> list[str]:
    """The cells, with those that the user chose by number named by that number."""
    chosen = {options.text_column, options.intent_column} - set(cells)
    return [str(number) if str(number) in chosen else cell for number, cell in enumerate(cells, 1)]


class Table:
    """Reads rows as examples. The header and a `sample` of rows say which column holds what."""

    def __init__(
        self, names: list[str], sample: Sequence[Row], source: Source, title: str, into: Collector
    ) -> None:
        self.names, self.sample, self.title, self.into = names, sample, title, into
        self.tags = next((at for at in range(len(names)) if self._holds_tags(at, sample)), None)
        self.found = find_columns((name for at, name in enumerate(names) if at != self.tags), into)
        expect = next((name for name in names if simplified(name) == "expect"), None)
        self.places = [names.index(name) if name else None for name in (*self.found, expect)]
        if into.intent_column and not self.found.intent:
            raise DataError(f"{source}: no column is named {into.intent_column!r} among {names}.")
        # Where `label` holds the tags, there is a file for each intent.
        is_one_intent = self.tags is not None and find_columns([names[self.tags]]).intent
        self.intent_of_all = (
            title if is_one_intent and title and title.lower() not in SPLITS else None
        )
        self._warn_of_unused_columns(source)

    def read(self, rows: Iterable[Row]) -> None:
        """Add each row as an example. A further header, as `cat` leaves one, starts a new table."""
        table, unlabelled = self, []
        for source, cells in rows:
            if cells == table.names:
                self.into.skip(source, "the header is repeated")
            elif is_header(cells):
                self.into.skip(source, "the row is the header of the rows below it")
                table = Table(cells, self.sample, source, self.title, self.into)
            elif any(map(str.strip, cells[len(table.names) :])):
                self.into.skip(source, "the row has more cells than the header; quote its text")
            elif table._add(source, cells) == "":
                unlabelled.append(source)
        if unlabelled:
            self.into.warn(unlabelled[0], f"the row has no intent ({len(unlabelled)} such in all)")

    def _add(self, source: Source, cells: list[str]) -> str | None:
        """Add one example, and return its intent: empty if its cell is, None if it has no cell."""
        text, intent, slots, language, split, expect = [_cell(cells, at) for at in self.places]
        text, spans = self._annotated(text, slots, cells, source)
        label = intent.strip() if self.found.intent else self.intent_of_all
        asked = [name.strip() for name in expect.split(",") if name.strip()] if expect else ()
        self.into.add(source, text, label, spans, language.strip(), split.strip(), asked)
        return label

    def _annotated(
        self, text: str, slots: str, cells: list[str], source: Source
    ) -> tuple[str, list[Span]]:
        """A row's text and its spans: from tags, or from a list, or else from marks."""
        if self.tags is not None:
            tags = _cell(cells, self.tags).split()
            return text, tagged_spans(text, text.split(), tags, source, self.into)
        if slots.strip() and (listed := self._listed_spans(slots, text, source)) is not None:
            return text, listed
        text, spans = unmark(text)
        if "]" in text and _BROKEN_MARK.search(text):
            self.into.warn(source, "a mark that is not a whole [text](slot) stays as text")
        return text, spans

    def _warn_of_unused_columns(self, source: Source) -> None:
        """Say so where another column may be the one that the user meant."""
        into, used = self.into, {*self.places, self.tags}
        unused = [name for at, name in enumerate(self.names) if at not in used]
        if not self.found.intent and self.tags is None and any(unused):
            into.warn(source, f"no intent column is among {unused[:12]}; see --intent-column")
        rivals = find_columns(unused)
        for part, option, chosen, rival in (
            ("text", into.text_column, self.found.text, rivals.text),
            ("intent", into.intent_column, self.found.intent, rivals.intent),
        ):
            if chosen and rival and not option:
                is_plain = simplified(chosen) == part != simplified(rival)
                if not is_plain:
                    reason = f"the {part} is {chosen!r}, not {rival!r}; see --{part}-column"
                    into.warn(source, reason)

    def _holds_tags(self, at: int, sample: Sequence[Row]) -> bool:
        if simplified(self.names[at]) not in _TAG_COLUMNS:
            return False
        tags = [tag for _, cells in sample for tag in _cell(cells, at).split()]
        matching = [tag for tag in tags if TAG.fullmatch(tag)]
        return "O" in tags and len(matching) >= 0.9 * len(tags)

    def _listed_spans(self, cell: str, text: str, source: Source) -> list[Span] | None:
        try:
            record = Record({"slots": json.loads(cell)}, source)
            spans = [span_of(slot, text) for slot in record.records("slots")]
            json.dumps(record.fields, ensure_ascii=False).encode()  # Refuses half a character.
        except (ValueError, RecursionError):
            self.into.warn(source, "the slots are not a JSON list of name, start and end; left out")
            return None
        return spans


def _cell(cells: list[str], at: int | None) -> str:
    return "" if at is None or at >= len(cells) else unguarded(cells[at])


def cell_text(value: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value).replace("_x000D_", "").replace("\r\n", "\n")


def guarded(cell: str) -> str:
    """The cell, with an apostrophe first if a spreadsheet would take it for a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """Undo `guarded`."""
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell

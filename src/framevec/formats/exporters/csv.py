"""CSV with spans marked in the text, or listed in a `slots` column where marks cannot do."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

from framevec.data import Dataset, Example
from framevec.formats.exporters.losses import CannotHold, Losses
from framevec.formats.importers.table import guarded, is_header
from framevec.formats.syntax.inline import mark

SUFFIXES = (".csv",)


def cells(example: Example) -> dict[str, str]:
    """The cells of an example, by column. `slots` is empty if the text carries the spans."""
    marked = mark(example)
    slots = [span.to_json() for span in example.slots] if marked is None else None
    row = {
        "text": example.text if marked is None else marked,
        "intent": example.intent or "",
        "slots": "" if slots is None else json.dumps(slots, ensure_ascii=False),
        "language": example.language or "",
        "split": example.split or "",
        "expect": ", ".join(example.expect),
    }
    for cell in row.values():
        if "\r" in cell or "\0" in cell:
            raise CannotHold("a carriage return or a null character")
        if "\n\ufeff" in f"\n{cell}":
            raise CannotHold("a byte order mark at the start of a line")
        if len(cell) >= csv.field_size_limit():
            raise CannotHold(f"a cell of {len(cell):,} characters")
    if is_header([*row.values()]):
        raise CannotHold("a row that reads as a header")
    if any("," in name for name in example.expect):
        raise CannotHold("an expected slot with a comma in its name")
    return row


def spell(row: Iterable[str], separator: str = ",") -> str:
    """One row, without its line feed, and with nothing that a spreadsheet would run."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(map(guarded, row))
    return line.getvalue().removesuffix("\n")


def lines(dataset: Dataset, losses: Losses) -> Iterator[str]:
    losses.drop_dictionary(dataset.dictionary)
    rows = [row for _, row in losses.held(dataset, cells)]
    optional = ("slots", "language", "split", "expect")
    header = ["text", "intent", *(name for name in optional if any(row[name] for row in rows))]
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    is_ascii = all(cell.isascii() for row in rows for cell in row.values())
    yield ("" if is_ascii else "\ufeff") + spell(header)
    for row in rows:
        yield spell(row[name] for name in header)

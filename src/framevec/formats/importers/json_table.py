"""A table inside one JSON object, as Hugging Face and pandas save it.

Either a list of rows under a key, such as `data`, `rows` or `train`, or a list for each column.
"""

from collections.abc import Iterator
from typing import Any

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers import huggingface, jsonl, tokens_tags
from framevec.formats.splits import SPLITS
from framevec.formats.syntax.columns import find_columns
from framevec.formats.syntax.record import TOP_LIST, Record

NAME = "json-table"


def recognises(document: Document) -> bool:
    """Whether its rows have a text and an intent, or tokens and tags."""
    head, _ = jsonl.peeked(_rows(document.json.root))
    found = find_columns(head[0].fields if head else ())
    is_labelled = bool(found.text and found.intent) and head[0].has(found.text or "", str)
    return is_labelled or tokens_tags.layout_of(head) is not None


def read(document: Document, into: Collector) -> None:
    root = document.json.root
    listed = root.records("features") if root.lists("features", "type") else ()
    features = {feature.need("name", str): feature.fields["type"] for feature in listed}
    huggingface.read_records(_rows(root), features, into)


def _rows(root: Record) -> Iterator[Record]:
    if columns := _columns(root):
        for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
            yield Record(dict(zip(columns, cells, strict=True)), root.source._replace(line=number))
        return
    for key, rows in root.fields.items():
        is_table = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        if is_table and key != TOP_LIST and rows and _has_text(rows[0].get("row", rows[0])):
            for row in root.records(key):
                row = row.record("row") if row.has("row", dict) else row
                if key.lower() in SPLITS:
                    row.fields.setdefault("split", key)
                yield row


def _columns(root: Record) -> dict[str, list[Any]]:
    """The cells by column, if every field is a column. pandas keys them by row number."""
    columns = {}
    for key, cells in root.fields.items():
        if isinstance(cells, dict) and all(map(str.isdecimal, cells)):
            cells = list(cells.values())
        if not isinstance(cells, list):
            return {}
        columns[key] = cells
    is_table = len({*map(len, columns.values())}) == 1 and _has_text(columns)
    return columns if is_table and len(columns) > 1 else {}


def _has_text(row: object) -> bool:
    return isinstance(row, dict) and ("tokens" in row or bool(find_columns(row).text))

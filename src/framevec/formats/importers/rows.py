"""Dicts in memory. Flat ones are read as the rows of a table, and others as JSON records."""

from collections.abc import Mapping, Sequence
from typing import Any

from framevec.data import DataError, Dataset, Source
from framevec.formats.collector import Collector
from framevec.formats.importers import huggingface, tool_logs, tool_schemas
from framevec.formats.importers.table import Table, cell_text
from framevec.formats.syntax import columns
from framevec.formats.syntax.columns import find_columns, simplified
from framevec.formats.syntax.record import Record
from framevec.formats.syntax.yaml import MAX_DEPTH

NAME = "rows"

_LABEL_COLUMNS = {*map(simplified, (*columns.TAGS, *columns.INTENT, "ner tags", "expect"))}


def read_dicts(
    rows: Sequence[Any],
    first: int,
    features: dict[str, Any],
    text_column: str | None,
    intent_column: str | None,
) -> Dataset:
    """Read rows that are numbered from `first`. `features` are a Hugging Face dataset's."""
    records = []
    for number, row in enumerate(rows, first):
        source = Source("<rows>", number)
        if not isinstance(row, Mapping):
            raise DataError(f"{source}: give an Example or a dict with a text, not {row!r:.60}.")
        records.append(Record(_plain(row, source), source))
    records = list(huggingface.named(records, features))
    into = Collector(text_column, intent_column, formats={NAME: None})
    if tool_logs.are_calls(records) or tool_schemas.are_tools(records):
        tool_logs.read_records(records, into)
        return into.finish()
    names = list(dict.fromkeys(key for record in records for key in record.fields))
    found = find_columns(names, into)
    used = [name for name in names if name in found or simplified(name) in _LABEL_COLUMNS]
    is_nested = any(isinstance(r.fields.get(name), list | dict) for name in used for r in records)
    if not found.text and not is_nested:
        raise DataError(
            f"No column is named {text_column or 'text, utterance or the like'} among "
            f"{names[:20]}. Name it with framevec.as_dataset(data, text_column=...)."
        )
    if is_nested or "annot_utt" in names:  # MASSIVE has marks of its own.
        huggingface.read_records(records, {}, into)
    else:
        cells = [(r.source, [cell_text(r.fields.get(name)) for name in names]) for r in records]
        Table(names, cells, Source("<rows>", 0), "", into).read(cells)
    return into.finish()


def _plain(value: Any, source: Source, depth: int = 0) -> Any:
    """A value in JSON's types: arrays become lists, and NaN becomes None."""
    if type(value) is str:
        return value
    if depth > MAX_DEPTH:
        raise DataError(f"{source}: the row is nested over {MAX_DEPTH} deep.")
    if hasattr(value, "to_json") and not hasattr(value, "shape"):
        value = value.to_json()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item, source, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, source, depth + 1) for item in value]
    return None if isinstance(value, float) and value != value else value

"""Our own JSON Lines, and other plain records with a text: one a line, or in an array."""

from functools import lru_cache

from framevec.data import DataError, Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.columns import Columns, find_columns
from framevec.formats.syntax.record import Record

NAME = "jsonl"


def recognises(document: Document) -> bool:
    """Whether the records have a text. A lone object, which may be settings, needs more."""
    is_lone = document.first_records == [document.json.root]
    found = (find_columns(record.fields) for record in document.first_records)
    return any(
        text and (text.lower() == "text" or (record.has(text, str) and (intent or not is_lone)))
        for record, (text, intent, *_) in zip(document.first_records, found, strict=True)
    )


def read(document: Document, into: Collector) -> None:
    @lru_cache(maxsize=256)
    def columns_of(keys: tuple[str, ...]) -> Columns:
        return find_columns(keys, into)

    keys = {key for record in document.first_records for key in record.fields}
    found = columns_of(tuple(sorted(keys)))
    if into.intent_column and not found.intent:
        raise missing_key(document.first_records[0], into.intent_column, "intent")
    if not found.intent and not found.slots and keys - set(found):
        into.warn(document.at(), "no key holds an intent; if one does, use --intent-column")
    for record in document.json.records():
        text, intent, slots, language, split = columns_of(tuple(record.fields))
        if text is None:
            raise missing_key(record, into.text_column or "text", "text")
        words = record.need(text, str)
        into.add(
            record.source,
            words,
            intent and record.word(intent),
            [span_of(slot, words) for slot in record.records(slots)] if slots else (),
            language and record.get(language, str),
            split and record.get(split, str),
        )


def span_of(slot: Record, text: str) -> Span:
    """The span of an object with `start`, `end` and a `name`, `entity` or `label`."""
    if "start" not in slot:
        slot = Record({key.lower(): value for key, value in slot.fields.items()}, slot.source)
    name = slot.word("name") or slot.word("entity") or slot.word("label") or slot.need("name", str)
    start, end, value = slot.need("start", int), slot.need("end", int), slot.word("value")
    if value is None:
        value = text[start:end]
    return Span(name, value, slot.word("role"), slot.word("group"), start=start, end=end)


def missing_key(record: Record, key: str, part: str) -> DataError:
    return DataError(
        f"{record.source}: there is no key {key!r} among {list(record.fields)[:20]}. "
        f"Name the right one with --{part}-column."
    )

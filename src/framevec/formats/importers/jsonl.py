"""Our own JSON Lines, and other plain records with a text: one a line, or in an array."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from framevec.data import DataError, Source, Span
from framevec.formats.collector import Collector
from framevec.formats.document import HEAD_RECORDS, Document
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
    read_records(document.json.records(), into)


def read_records(records: Iterable[Record], into: Collector) -> None:
    """Read records whose keys have the column names of tables."""

    @lru_cache(maxsize=256)
    def columns_of(keys: tuple[str, ...]) -> Columns:
        return find_columns(keys, into)

    head, records = peeked(records)
    keys = {key for record in head for key in record.fields}
    found = columns_of(tuple(sorted(keys)))
    if head and into.intent_column and not found.intent:
        raise missing_key(head[0], into.intent_column, "intent")
    if not found.intent and not found.slots and keys - {*found, "expect"}:
        whole_file = Source(head[0].source.file, 0)
        into.warn(whole_file, "no key holds an intent; if one does, use --intent-column")
    if "arguments" in keys:
        advice = "for tool calls, give the tool as 'name', and no intent"
        into.warn(Source(head[0].source.file, 0), f"'arguments' is not read; {advice}")
    for record in records:
        text, intent, slots, language, split = columns_of(tuple(record.fields))
        if text is None:
            raise missing_key(record, into.text_column or "text", "text")
        words = record.get(text, str) or ""
        into.add(
            record.source,
            words,
            intent_of(record, intent),
            _spans(record, slots, words) if slots else (),
            language and record.get(language, str),
            split and record.get(split, str),
            record.one_or_more("expect") if "expect" in record else (),
        )


def peeked(records: Iterable[Record]) -> tuple[list[Record], Iterator[Record]]:
    """The first records, and all of them."""
    records = iter(records)
    head = list(islice(records, HEAD_RECORDS))
    return head, chain(head, records)


def intent_of(record: Record, key: str | None) -> str | None:
    """The intent under `key`, or the intents as one. A flag for each class is refused."""
    labels = record.fields.get(key or "")
    if type(labels) is list and labels.count(0) > 1:
        raise DataError(f"{record.source}: {key!r} should list labels, not a 0 or 1 for each.")
    return key and record.label(key)


def _spans(record: Record, key: str, text: str) -> list[Span]:
    """The spans of a list, or of an object such as NLU++'s: `{"date": {"span": [3, 8]}}`."""
    slots = record.fields[key]
    if not isinstance(slots, dict):
        return [span_of(slot, text) for slot in record.records(key)]
    spans = []
    for name, slot in slots.items():
        match slot:
            case {"span": [start, end]}:
                fields = {"name": name, "start": start, "end": end}
                spans.append(span_of(Record(fields, record.source), text))
            case str() | int() | float() | list() | dict():
                raise DataError(f"{record.source}: {key!r} should be a list, not an object.")
    return sorted(spans, key=lambda span: span.start)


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

"""Restaurants-8k (Coope et al. 2020): spans, and the slots that the bot had asked for."""

from framevec.data import Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.record import Record

NAME = "restaurants8k"


def recognises(document: Document) -> bool:
    return any(record.has("userInput", dict) for record in document.first_records)


def read(document: Document, into: Collector) -> None:
    for turn in document.json.records():
        text = turn.record("userInput").get("text", str) or ""
        spans = [_span(label) for label in turn.records("labels")]
        expect = turn.record("context").strings("requestedSlots")
        into.add(turn.source, text, None, spans, expect=expect)


def _span(label: Record) -> Span:
    offsets = label.record("valueSpan")  # Protocol buffers leave out a zero.
    start, end = offsets.get("startIndex", int) or 0, offsets.get("endIndex", int) or 0
    return Span(label.need("slot", str), start=start, end=end)

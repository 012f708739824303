"""doccano's JSON Lines. Its project types and versions put labels under different keys."""

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.intents import combined
from framevec.formats.syntax.offsets import CountedText
from framevec.formats.syntax.record import Record

NAME = "doccano"

_LABEL_KEYS = ("cats", "entities", "label", "labels", "annotations")


def recognises(document: Document) -> bool:
    return any(map(_is_labelled, document.first_records)) and not document.mentions("slots")


def read(document: Document, into: Collector) -> None:
    for record in document.json.records():
        text = CountedText(record.need("text" if "text" in record else "data", str))
        categories, spans = [], []
        for label in (label for key in _LABEL_KEYS for label in record.get(key, list) or ()):
            match label:
                case [int(start), int(end), name] | {
                    "start_offset": int(start),
                    "end_offset": int(end),
                    "label": name,
                }:
                    spans.append(
                        text.span_in_either_unit(str(name), start, end, None, record.source, into)
                    )
                case str(name) | {"label": name}:  # The first versions give a label's number.
                    categories.append(str(name))
                case _:
                    raise DataError(
                        f"{record.source}: a label should be a name or [start, end, name]."
                    )
        into.add(record.source, text.text, combined(categories) or record.word("intent"), spans)


def _is_labelled(record: Record) -> bool:
    if not (record.has("text", str) or record.has("data", str)):
        return False
    for key in _LABEL_KEYS:
        match record.fields.get(key):
            case [str() | list() | {"start_offset": _}, *_]:
                return True
    return (
        record.has("cats", list)
        or record.has("label", list)
        or record.lists("annotations", "label")
    )

"""MultiDoGO's TSV: a slot's name or `O` for each word, and intents that are joined by `<div>`."""

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers import delimited
from framevec.formats.importers.table import filled
from framevec.formats.syntax.columns import simplified
from framevec.formats.syntax.intents import combined
from framevec.formats.syntax.tags import as_bio, tagged_spans

NAME = "multidogo"

_COLUMNS = ("utterance", "slotlabels", "intent")


def recognises(document: Document) -> bool:
    lines = map(simplified, document.head[:5])
    return any(all(name in line for name in ("conversationid", *_COLUMNS)) for line in lines)


def read(document: Document, into: Collector) -> None:
    header: list[str] = []
    places: list[int] = []
    for source, row in filled(delimited.all_rows(document, delimited.layout_of(document, into))):
        if not header and set(names := [*map(simplified, row)]).issuperset(_COLUMNS):
            header, places = row, [*map(names.index, _COLUMNS)]
        elif row == header or not max(places, default=len(row)) < len(row) <= len(header):
            into.skip(source, "the row is not an example under the header")
        else:
            text, tags, intents = (row[at] for at in places)
            words, names = text.split(), tags.split()
            if len(words) != len(names):  # A line break between spaces has a tag of its own.
                words = [word for word in text.split(" ") if word]
            spans = tagged_spans(text, words, as_bio(names), source, into) if text.strip() else []
            into.add(source, text, combined(intents.split("<div>")), spans)

"""An Alexa skill's interaction model. The file's name gives the language: `de-DE.json`."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.importers.placeholders import Samples
from framevec.formats.syntax.record import Record

NAME = "alexa"

_LOCALE = re.compile(r"[a-z]{2}-[A-Z]{2}")


def recognises(document: Document) -> bool:
    return "languageModel" in _model(document)


def read(document: Document, into: Collector) -> None:
    model = _model(document).record("languageModel")
    language = document.path.stem if _LOCALE.fullmatch(document.path.stem) else None
    if not into.wants(language):
        return
    types = EntityTypes(into)
    for intent in model.records("intents"):
        for slot in intent.records("slots"):
            types.use(slot.source, slot.need("name", str), slot.need("type", str))
    for slot_type in model.records("types"):
        if (name := slot_type.need("name", str)) in types.slots:
            for value in (item.record("name") for item in slot_type.records("values")):
                types.add_value(value.source, name, value.word("value"), value.strings("synonyms"))
    samples = Samples(types, language)
    for intent in model.records("intents"):
        into.declare(name := intent.need("name", str))
        slots = {slot.need("name", str): slot.need("type", str) for slot in intent.records("slots")}
        for source, text in intent.placed_strings("samples"):
            samples.add(source, text, name, slots)
        for slot in intent.records("slots"):  # A slot's samples answer the prompt for it.
            for source, text in slot.placed_strings("samples"):
                samples.add(source, text, name, slots, expect=[slot.need("name", str)])


def _model(document: Document) -> Record:
    root = document.json.root
    return root.record("interactionModel") if root.has("interactionModel", dict) else root

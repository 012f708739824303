"""An Alexa skill's interaction model. The file's name gives the language: `de-DE.json`."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.importers.placeholders import add_samples, prompt_reason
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
            types.use(slot.need("name", str), slot.need("type", str))
            if slot.strings("samples"):
                into.skip(slot.source, prompt_reason(slot.need("name", str)))
    for slot_type in model.records("types"):
        if (name := slot_type.need("name", str)) in types.slots:
            for value in (item.record("name") for item in slot_type.records("values")):
                types.add_value(value.source, name, value.word("value"), value.strings("synonyms"))
    for intent in model.records("intents"):
        into.declare(name := intent.need("name", str))
        slots = {slot.need("name", str): slot.need("type", str) for slot in intent.records("slots")}
        add_samples(name, intent.placed_strings("samples"), slots, types, language)


def _model(document: Document) -> Record:
    root = document.json.root
    return root.record("interactionModel") if root.has("interactionModel", dict) else root

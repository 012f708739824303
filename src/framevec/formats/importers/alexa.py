"""An Alexa skill's interaction model. The file's name gives the language: `de-DE.json`."""

import re

from framevec.formats.collector import Collector, entries_of
from framevec.formats.document import Document
from framevec.formats.importers.placeholders import Locale, SlotType, prompt_reason
from framevec.formats.syntax.record import Record

NAME = "alexa"

_LOCALE = re.compile(r"[a-z]{2}-[A-Z]{2}")


def recognises(document: Document) -> bool:
    return "languageModel" in _model(document)


def read(document: Document, into: Collector) -> None:
    model = _model(document).record("languageModel")
    language = document.path.stem if _LOCALE.fullmatch(document.path.stem) else None
    types = {kind.need("name", str): _slot_type(kind) for kind in model.records("types")}
    locale = Locale(language, types, into)
    for intent in model.records("intents"):
        slots = {}
        for slot in intent.records("slots"):
            name = slot.need("name", str)
            slots[name] = slot.need("type", str)
            if slot.strings("samples"):
                into.skip(slot.source, prompt_reason(name))
        locale.add_intent(intent.need("name", str), slots, intent.placed_strings("samples"))


def _model(document: Document) -> Record:
    root = document.json.root
    return root.record("interactionModel") if root.has("interactionModel", dict) else root


def _slot_type(kind: Record) -> SlotType:
    slot_type = SlotType(kind.source)
    for item in kind.records("values"):
        name = item.record("name")
        slot_type.entries += entries_of(name.word("value") or "", name.strings("synonyms"))
    return slot_type

"""An Amazon Lex V2 export: under each locale, a folder for each intent, slot and slot type."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from framevec.formats.collector import Collector, entries_of
from framevec.formats.document import Document
from framevec.formats.importers.placeholders import Locale, SlotType, prompt_reason
from framevec.formats.syntax.record import Record

NAME = "lex-v2"

_LAYOUT = {
    "Intent.json": "Intents/*/Intent.json",
    "Slot.json": "Intents/*/Slots/*/Slot.json",
    "SlotType.json": "SlotTypes/*/SlotType.json",
}


def find(documents: Sequence[Document]) -> Iterable[list[Document]]:
    locales: dict[PurePath, list[Document]] = defaultdict(list)
    for document in documents:
        if (layout := _LAYOUT.get(document.path.name)) and document.path.match(layout):
            locales[_locale_folder(document)].append(document)
    return locales.values()


def read(documents: Sequence[Document], into: Collector) -> None:
    types: dict[str, SlotType] = {}
    slots: dict[PurePath, dict[str, str]] = defaultdict(dict)
    intents: dict[PurePath, Record] = {}
    for document in documents:
        record, path = document.json.root, document.path
        name = record.need("name", str)
        if path.name == "Intent.json":
            intents[path.parent] = record
        elif path.name == "SlotType.json":
            types[name] = _slot_type(record)
        else:
            slots[path.parents[2]][name] = record.get("slotTypeName", str) or "(none)"
            if record.record("valueElicitationSetting").get("sampleUtterances", list):
                into.skip(record.source, prompt_reason(name))
    folder = _locale_folder(documents[0])
    language = folder.name.replace("_", "-") if folder.parent.name == "BotLocales" else None
    locale = Locale(language, types, into)
    for place, intent in intents.items():
        samples = intent.records("sampleUtterances")
        locale.add_intent(
            intent.need("name", str),
            slots[place],
            ((sample.source, sample.need("utterance", str)) for sample in samples),
        )


def _locale_folder(document: Document) -> PurePath:
    return document.path.parents[_LAYOUT[document.path.name].count("/")]


def _slot_type(kind: Record) -> SlotType:
    pattern = kind.record("valueSelectionSetting").record("regexFilter").get("pattern", str)
    slot_type = SlotType(kind.source, pattern=pattern or "")
    for item in kind.records("slotTypeValues"):
        synonyms = [synonym.need("value", str) for synonym in item.records("synonyms")]
        slot_type.entries += entries_of(item.record("sampleValue").word("value") or "", synonyms)
    return slot_type

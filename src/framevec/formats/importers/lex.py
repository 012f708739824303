"""An Amazon Lex V2 export: under each locale, a folder for each intent, slot and slot type."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.importers.placeholders import Samples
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
    folder = _locale_folder(documents[0])
    language = folder.name.replace("_", "-") if folder.parent.name == "BotLocales" else None
    if not into.wants(language):
        return
    types = EntityTypes(into)
    slots: dict[PurePath, dict[str, str]] = defaultdict(dict)
    answers: dict[PurePath, list[tuple[Record, list[str]]]] = defaultdict(list)
    for path, name, slot in _files(documents, "Slot.json"):
        slots[path.parents[2]][name] = type_name = slot.get("slotTypeName", str) or "(none)"
        types.use(slot.source, name, type_name)
        # A slot's samples answer the prompt for it.
        answers[path.parents[2]].append((slot.record("valueElicitationSetting"), [name]))
    for _, name, slot_type in _files(documents, "SlotType.json"):
        if name in types.slots:
            _read_slot_type(name, slot_type, types)
    samples = Samples(types, language)
    for path, name, intent in _files(documents, "Intent.json"):
        into.declare(name)
        for owner, expect in [(intent, []), *answers[path.parent]]:
            for sample in owner.records("sampleUtterances"):
                text = sample.need("utterance", str)
                samples.add(sample.source, text, name, slots[path.parent], expect=expect)


def _files(documents: Sequence[Document], file_name: str) -> list[tuple[PurePath, str, Record]]:
    """The path, the `name` field and the content of each file of this name."""
    files = (file for file in documents if file.path.name == file_name)
    return [(file.path, file.json.root.need("name", str), file.json.root) for file in files]


def _locale_folder(document: Document) -> PurePath:
    return document.path.parents[_LAYOUT[document.path.name].count("/")]


def _read_slot_type(name: str, slot_type: Record, types: EntityTypes) -> None:
    pattern = slot_type.record("valueSelectionSetting").record("regexFilter").get("pattern", str)
    types.add_regex(slot_type.source, name, pattern)
    for item in slot_type.records("slotTypeValues"):
        synonyms = [synonym.need("value", str) for synonym in item.records("synonyms")]
        types.add_value(item.source, name, item.record("sampleValue").word("value"), synonyms)

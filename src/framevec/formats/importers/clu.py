"""An Azure CLU project, or its bare list of utterances."""

from framevec.data import DataError, Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.syntax.offsets import CountedText, Unit
from framevec.formats.syntax.record import TOP_LIST, Record

NAME = "clu"

_UTTERANCE_KEYS = {"text", "intent", "language", "dataset", "entities"}
_UNITS: dict[str, Unit] = {
    "utf8codeunit": "utf-8",
    "utf16codeunit": "utf-16-le",
    "utf32codeunit": "utf-32-le",
    "unicodecodepoint": "utf-32-le",
    "textelements_v8": "grapheme",
    "textelement_v8": "grapheme",
}


def recognises(document: Document) -> bool:
    root = document.json.root
    if root.has("assets", dict):
        return "utterances" in root.record("assets")
    return document.lists("entities", "category") or (
        TOP_LIST in root
        and document.mentions("language", "dataset")
        and not document.lists("entities", "start")
        and all(record.fields.keys() <= _UTTERANCE_KEYS for record in document.first_records)
    )


def read(document: Document, into: Collector) -> None:
    root = document.json.root
    assets, language = root.record("assets"), root.record("metadata").get("language", str)
    index_type = root.get("stringIndexType", str) or "Utf16CodeUnit"
    if (unit := _UNITS.get(index_type.lower())) is None:
        raise DataError(f"{root.source}: the stringIndexType {index_type!r} is not known.")
    for utterance in assets.records("utterances") if "assets" in root else document.json.records():
        text = CountedText(utterance.need("text", str), unit)
        into.add(
            utterance.source,
            text.text,
            utterance.word("intent"),
            [_span(entity, text) for entity in utterance.records("entities")],
            utterance.get("language", str) or language,
            utterance.get("dataset", str),
        )
    for intent in assets.records("intents"):
        into.declare(intent.need("category", str))
    for entity in assets.records("entities"):
        _read_entity(entity, EntityTypes(into))


def _span(entity: Record, text: CountedText) -> Span:
    offset = entity.need("offset", int)
    start, end = text.extent(offset, offset + entity.need("length", int))
    return Span(entity.need("category", str), start=start, end=end)


def _read_entity(entity: Record, types: EntityTypes) -> None:
    name = entity.need("category", str)
    for prebuilt in entity.records("prebuilts"):
        types.use(prebuilt.source, name, f"builtin.{prebuilt.need('category', str)}")
    for item in entity.record("list").records("sublists"):
        for synonyms in item.records("synonyms"):
            if types.into.wants(synonyms.get("language", str)):
                types.add_value(item.source, name, item.word("listKey"), synonyms.strings("values"))
    for expression in entity.record("regex").records("expressions"):
        if types.into.wants(expression.get("language", str)):
            types.add_regex(expression.source, name, expression.need("regexPattern", str))

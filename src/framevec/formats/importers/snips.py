"""Snips datasets, and the benchmark's files, which have the intent at the top level."""

from collections.abc import Iterator

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.syntax.offsets import joined
from framevec.formats.syntax.record import TOP_LIST, Record

NAME = "snips"


def recognises(document: Document) -> bool:
    fields = document.json.root.fields
    match fields:
        case {"intents": dict(), "entities": dict(), "language": _}:
            return True
        case {"intents": dict(intents)}:
            bodies = (body for body in intents.values() if isinstance(body, dict))
            return any(_is_utterance_list(body.get("utterances")) for body in bodies)
    return TOP_LIST not in fields and any(map(_is_utterance_list, fields.values()))


def read(document: Document, into: Collector) -> None:
    root = document.json.root
    language = root.get("language", str)
    types = EntityTypes(into)
    for intent, utterances in _intents(root):
        into.declare(intent)
        for utterance in utterances:
            chunks = []
            for chunk in utterance.records("data"):
                entity = chunk.get("entity", str)
                name = chunk.get("slot_name", str) or entity
                chunks.append((chunk.need("text", str), name))
                if entity and name:
                    types.use(chunk.source, name, entity)
            text, spans = joined(chunks)
            into.add(utterance.source, text, intent, spans, language)
    entities = root.record("entities")
    for name in entities.fields if into.wants(language) else ():
        has_synonyms = entities.record(name).get("use_synonyms", bool) is not False
        for item in entities.record(name).records("data"):
            synonyms = item.strings("synonyms") if has_synonyms else []
            types.add_value(item.source, name, item.word("value"), synonyms)


def _intents(root: Record) -> Iterator[tuple[str, Iterator[Record]]]:
    if root.has("intents", dict):
        intents = root.record("intents")
        return ((name, intents.record(name).records("utterances")) for name in intents.fields)
    return ((name, root.records(name)) for name in root.fields if root.has(name, list))


def _is_utterance_list(value: object) -> bool:
    match value:
        case [{"data": [{"text": _}, *_]}, *_]:
            return True
    return False

"""Rasa's JSON: `rasa_nlu_data`, with offsets for each entity."""

from framevec.formats.collector import ANY_SLOT, Collector
from framevec.formats.document import Document
from framevec.formats.importers.jsonl import span_of
from framevec.formats.importers.rasa_blocks import lookup_file_reason
from framevec.formats.syntax.offsets import mismatch
from framevec.formats.syntax.record import Record

NAME = "rasa-json"


def recognises(document: Document) -> bool:
    return "rasa_nlu_data" in document.json.root


def read(document: Document, into: Collector) -> None:
    data = document.json.root.record("rasa_nlu_data")
    for section in ("common_examples", "intent_examples", "entity_examples"):
        for example in data.records(section):
            _read_example(example, into)
    for synonym in data.records("entity_synonyms"):
        for surface in synonym.strings("synonyms"):
            into.add_synonym(synonym.source, ANY_SLOT, surface, synonym.word("value") or surface)
    for feature in data.records("regex_features"):
        into.add_regex(feature.source, feature.need("name", str), feature.need("pattern", str))
    for table in data.records("lookup_tables"):
        name = table.need("name", str)
        if table.has("elements", str):
            into.skip(table.source, lookup_file_reason(name))
        else:
            for surface in table.strings("elements"):
                into.add_lookup(name, surface)


def _read_example(example: Record, into: Collector) -> None:
    text = example.need("text", str)
    spans = []
    for entity in example.records("entities"):
        if "start" not in entity or "end" not in entity:
            into.warn(example.source, "an entity has no start or end; left out")
            continue
        span = span_of(entity, text)
        covered = text[span.start : span.end]
        if covered and span.value and covered.casefold() != span.value.casefold():
            reason = mismatch(span.name, covered, span.value)
            into.warn(example.source, f"{reason}, and the value is taken for a synonym")
        spans.append(span)
    into.add(example.source, text, example.word("intent"), spans)

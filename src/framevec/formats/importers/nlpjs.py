"""An nlp.js corpus. An utterance names an entity as `@city` or `%city%`."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.importers.placeholders import Samples
from framevec.formats.syntax.record import Record

NAME = "nlpjs"

_PLACEHOLDER = re.compile(r"(?:(?<![\w@])@|(%))(?P<slot>[^\W\d]\w*+)(?(1)%)")
_REGEX_LITERAL = re.compile(r"/(.*)/([a-z]*)")


def recognises(document: Document) -> bool:
    root = document.json.root
    return root.lists("domains", "data") or (
        root.lists("data", "intent") and ("locale" in root or root.lists("data", "answers"))
    )


def read(document: Document, into: Collector) -> None:
    root = document.json.root
    for corpus in root.records("domains") if "domains" in root else [root]:
        if into.wants(language := corpus.get("locale", str)):
            types = EntityTypes(into)
            for owner in [corpus] if corpus is root else [root, corpus]:
                _read_entities(owner.record("entities"), types)
            _read_intents(corpus, types, language)


def _read_entities(entities: Record, types: EntityTypes) -> None:
    for name in entities.fields:
        entity = Record({"regex": entities.fields[name]}, entities.source)
        if entities.has(name, dict):
            entity = entities.record(name)
        types.use(entity.source, name, name)
        if entity.fields.get("trim"):
            types.into.skip(entity.source, f"the trim rules of {name!r} are not read")
        options = entity.record("options")
        for value in options.fields:
            # An option's name is its value, and is not itself looked for in a text.
            for text in options.one_or_more(value):
                types.add_entry(options.source, name, text.strip(), value)
        for literal in entity.one_or_more("regex"):
            parts = _REGEX_LITERAL.fullmatch(literal)
            pattern, flags = parts.groups() if parts else (literal, "")
            types.add_regex(entity.source, name, pattern, ignore_case="i" in flags)


def _read_intents(corpus: Record, types: EntityTypes, language: str | None) -> None:
    samples = Samples(types, language, _PLACEHOLDER)
    for intent in corpus.records("data"):
        types.into.declare(name := intent.need("intent", str))
        for key, split in (("utterances", None), ("tests", "test")):
            for source, text in intent.placed_strings(key):
                slots = {}
                for slot in (found["slot"] for found in _PLACEHOLDER.finditer(text)):
                    # What the corpus does not define is built in, or is defined in code.
                    slots[slot] = slot if slot in types.slots else f"builtin.{slot}"
                    types.use(source, slot, slots[slot])
                samples.add(source, text, name, slots, split=split)

"""A Watson Assistant skill: its `intents`, `entities` and `counterexamples`."""

import re

from framevec.data import DataError, Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.importers.placeholders import Samples
from framevec.formats.syntax.intents import OUT_OF_SCOPE
from framevec.formats.syntax.offsets import CountedText
from framevec.formats.syntax.record import Record

NAME = "watson"

# An example may refer to an entity, or to one value: `@size`, `@size:big`, `@size:(very big)`.
_REFERENCE = re.compile(
    r"(?<![\w@])@(?P<slot>\w++(?:-\w++)*+)(?::\(?(?P<words>(?<=\()[^()]++(?=\))|[\w-]++)\)?)?"
)


def recognises(document: Document) -> bool:
    skill = _skill(document)
    if not skill.lists("intents", "intent"):
        return False
    return "dialog_nodes" in skill or any(
        isinstance(intent, dict) and Record(intent, source).lists("examples", "text")
        for source, intent in skill.items("intents")
    )


def read(document: Document, into: Collector) -> None:
    skill = _skill(document)
    if not into.wants(language := skill.get("language", str)):
        return
    types = EntityTypes(into)
    slots = {entity.need("entity", str): entity for entity in skill.records("entities")}
    for name, entity in slots.items():
        types.use(entity.source, name, name)
        for item in entity.records("values"):
            for pattern in item.strings("patterns"):
                types.add_regex(item.source, name, pattern)
            if not item.strings("patterns"):
                types.add_value(item.source, name, item.word("value"), item.strings("synonyms"))
    samples = Samples(types, language, _REFERENCE)
    for intent in skill.records("intents"):
        into.declare(name := intent.need("intent", str))
        for example in intent.records("examples"):
            text = example.need("text", str)
            referred = {found["slot"]: found["slot"] for found in _REFERENCE.finditer(text)}
            if referred and referred.keys() <= slots.keys() and not example.get("mentions", list):
                samples.add(example.source, text, name, referred)
            else:
                spans = [_span(mention, text, into) for mention in example.records("mentions")]
                into.add(example.source, text, name, spans, language)
    for example in skill.records("counterexamples"):
        into.add(example.source, example.need("text", str), OUT_OF_SCOPE, (), language)


def _skill(document: Document) -> Record:
    """The export of an action skill has the same parts inside `workspace`."""
    root = document.json.root
    return root.record("workspace") if root.has("workspace", dict) else root


def _span(mention: Record, text: str, into: Collector) -> Span:
    name, source = mention.need("entity", str), mention.source
    match mention.need("location", list):
        case [int(start), int(end)]:
            return CountedText(text).span_in_either_unit(name, start, end, None, source, into)
    raise DataError(f"{source}: 'location' should be [start, end].")

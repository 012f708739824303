"""A LUIS app of any schema, or a batch-test list. Offsets are UTF-16, and `endPos` is inclusive."""

from collections.abc import Container, Iterable, Iterator

from framevec.data import Span
from framevec.data.dataset import CompositeSpan
from framevec.data.example import ChildSpan
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.syntax.offsets import CountedText
from framevec.formats.syntax.record import Record

NAME = "luis"


class _CompositeChild(CompositeSpan, ChildSpan):
    """A child entity that has children of its own."""

    __slots__ = ()


def recognises(document: Document) -> bool:
    root = document.json.root
    is_app = "luis_schema_version" in root or (root.has("utterances", list) and "intents" in root)
    return is_app or document.lists("entities", "startPos")


def read(document: Document, into: Collector) -> None:
    app = document.json.root
    language = app.get("culture", str)
    is_list = document.mentions("text")
    composites = {entity.need("name", str) for entity in app.records("composites")}
    labelled: set[str] = set()
    for utterance in document.json.records() if is_list else app.records("utterances"):
        text = CountedText(utterance.need("text", str))
        entities = utterance.records("entities")
        spans = [span for entity in entities for span in _spans(entity, text, composites)]
        labelled.update(span.name for span in spans)
        into.add(utterance.source, text.text, utterance.word("intent"), spans, language)
    if not is_list and into.wants(language):
        _read_schema(app, labelled, into)


def _spans(top: Record, text: CountedText, composites: Container[str]) -> Iterator[Span]:
    """An entity and its descendants. Old schemas list the parts of `composites` beside them."""
    for entity in _with_descendants([top]):
        name = entity.need("entity", str)
        start, end = text.extent(entity.need("startPos", int), entity.need("endPos", int) + 1)
        kind = Span if entity is top else ChildSpan
        if name in composites or entity.lists("children", "entity"):
            kind = CompositeSpan if entity is top else _CompositeChild
        yield kind(name, role=entity.get("role", str) or None, start=start, end=end)


def _with_descendants(parents: Iterable[Record]) -> list[Record]:
    """The entities and all their descendants, each after its parent."""
    entities = list(parents)
    for entity in entities:
        # The old schemas list children by name alone.
        if not all(isinstance(child, str) for child in entity.get("children", list) or ()):
            entities += entity.records("children")
    return entities


def _read_schema(app: Record, labelled: Container[str], into: Collector) -> None:
    for intent in app.records("intents"):
        into.declare(intent.need("name", str))
    for pattern in app.records("patterns"):
        into.skip(pattern.source, "a pattern is not an utterance")
    types = EntityTypes(into)
    for entity in (*app.records("closedLists"), *app.records("regex_entities")):
        # One that other entities use is found as those, unless it has labelled spans of its own.
        if (name := entity.need("name", str)) in labelled:
            types.use(entity.source, name, name)
    prebuilt = [(each.source, each.need("name", str)) for each in app.records("prebuiltEntities")]
    builtin = {}
    for source, name in (*prebuilt, *app.placed_strings("bing_entities")):
        builtin[name] = f"builtin.{name}"
        types.use(source, name, builtin[name])
    for entity in _with_descendants(app.records("entities")):
        models = {entity.get("instanceOf", str): True}
        for feature in entity.records("features"):
            models.setdefault(feature.get("modelName", str), bool(feature.get("isRequired", bool)))
        for model, is_required in models.items():
            # A prebuilt feature that is not required is a hint, and does not give the type.
            if model and (is_required or model not in builtin):
                types.use(entity.source, entity.need("name", str), builtin.get(model, model))
    for table in app.records("closedLists"):
        for item in table.records("subLists"):
            value, synonyms = item.word("canonicalForm"), item.strings("list")
            types.add_value(item.source, table.need("name", str), value, synonyms)
    for entity in app.records("regex_entities"):
        name, regex = entity.need("name", str), entity.get("regexPattern", str)
        types.add_regex(entity.source, name, regex, ignore_case=True)

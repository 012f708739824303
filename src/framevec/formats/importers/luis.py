"""A LUIS app of any schema, or a batch-test list. Offsets are UTF-16, and `endPos` is inclusive."""

from collections.abc import Iterable, Iterator

from framevec.data import Span
from framevec.data.example import ChildSpan
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.syntax.offsets import CountedText
from framevec.formats.syntax.record import Record

NAME = "luis"


def recognises(document: Document) -> bool:
    root = document.json.root
    is_app = "luis_schema_version" in root or (root.has("utterances", list) and "intents" in root)
    return is_app or document.lists("entities", "startPos")


def read(document: Document, into: Collector) -> None:
    app = document.json.root
    language = app.get("culture", str)
    is_list = document.mentions("text")
    for utterance in document.json.records() if is_list else app.records("utterances"):
        text = CountedText(utterance.need("text", str))
        spans = [span for entity in utterance.records("entities") for span in _spans(entity, text)]
        into.add(utterance.source, text.text, utterance.word("intent"), spans, language)
    if not is_list and into.wants(language):
        _read_schema(app, into)


def _spans(top: Record, text: CountedText) -> Iterator[Span]:
    for entity in _with_descendants([top]):
        start, end = text.extent(entity.need("startPos", int), entity.need("endPos", int) + 1)
        kind = Span if entity is top else ChildSpan
        role = entity.get("role", str) or None
        yield kind(entity.need("entity", str), role=role, start=start, end=end)


def _with_descendants(parents: Iterable[Record]) -> list[Record]:
    """The entities and all their descendants, each after its parent."""
    entities = list(parents)
    for entity in entities:
        # The old schemas list children by name alone.
        if not all(isinstance(child, str) for child in entity.get("children", list) or ()):
            entities += entity.records("children")
    return entities


def _read_schema(app: Record, into: Collector) -> None:
    for intent in app.records("intents"):
        into.declare(intent.need("name", str))
    for pattern in app.records("patterns"):
        into.skip(pattern.source, "a pattern is not an utterance")
    types = EntityTypes(into)
    for entity in (*app.records("closedLists"), *app.records("regex_entities")):
        types.use(entity.source, name := entity.need("name", str), name)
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

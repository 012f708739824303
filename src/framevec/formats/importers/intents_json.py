"""The `intents.json` of chatbot tutorials: for each intent, a `tag` and a list of `patterns`."""

from itertools import islice

from framevec.formats.collector import Collector
from framevec.formats.document import HEAD_RECORDS, Document
from framevec.formats.syntax.columns import find_columns, simplified
from framevec.formats.syntax.record import TOP_LIST, Record

NAME = "intents-json"


def recognises(document: Document) -> bool:
    return bool(_intents(document))


def read(document: Document, into: Collector) -> None:
    for intent in _intents(document):
        name_key, texts_key = _keys(intent, into)
        if not (name := name_key and intent.label(name_key)):
            into.skip(intent.source, "the intent has no 'tag'")
            continue
        into.declare(name, filter(None, [intent.label("context_filter")]))
        if texts_key is None:
            into.skip(intent.source, f"the intent {name!r} has no 'patterns'")
        elif intent.has(texts_key, str):
            into.add(intent.source, intent.need(texts_key, str), name)
        else:
            for source, text in intent.placed_strings(texts_key):
                into.add(source, text, name)


def _intents(document: Document) -> list[Record]:
    """A record for each intent, in whichever of the common layouts the file has. Else none."""
    root, file_name = document.json.root, document.path.name
    lists = (key for key in root.fields if key != TOP_LIST and root.has(key, list))
    keys = [key for key in lists if _has_intent(_objects(root, key), f"{file_name} {key}")]
    if keys:
        return [intent for key in keys for intent in root.records(key)]
    if _has_intent(document.first_records, file_name):
        return list(document.json.records())
    named, place = (
        (root.record("intents"), "intents") if root.has("intents", dict) else (root, file_name)
    )
    intents = [
        Record(
            {"name": name} | (body if isinstance(body, dict) else {"patterns": body}),
            named.source,
            named.lines,
        )
        for name, body in named.fields.items()
    ]
    is_most = sum(_has_intent([intent], place) for intent in intents) > len(intents) / 2
    return intents if is_most and TOP_LIST not in named else []


def _objects(root: Record, key: str) -> list[Record]:
    items = islice(root.items(key), HEAD_RECORDS)
    return [Record(item, source) for source, item in items if isinstance(item, dict)]


def _has_intent(records: list[Record], place: str) -> bool:
    """Whether a record has a list of texts and an intent's name.

    A mere `name` with a list could be a slot's values or a setting. It counts only if the record
    has `responses`, or if `place`, the file's name and the key, says "intent".
    """
    for record in records:
        name_key, texts_key = _keys(record)
        if name_key and texts_key and record.has(texts_key, list):
            is_sure = (
                name_key.lower() != "name" or "responses" in record or "intent" in place.lower()
            )
            if is_sure and any(isinstance(text, str) for text in record.fields[texts_key]):
                return True
    return False


def _keys(intent: Record, options: Collector | None = None) -> tuple[str | None, str | None]:
    """The keys of an intent's name and of its texts. The column names of tables serve too."""
    found = find_columns(intent.fields, options)
    spelled = {simplified(key): key for key in intent.fields}
    usual = () if options and options.intent_column else ("tag", "intent", "name")
    name = next((spelled[key] for key in usual if key in spelled), found.intent)
    lists = (key for key in intent.fields if intent.has(key, list))
    return name, find_columns(lists, options).text or found.text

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
    root = document.json.root
    lists = (key for key in root.fields if key != TOP_LIST and _lists_intents(root, key))
    if listed := [intent for key in lists for intent in root.records(key)]:
        return listed
    if any(map(_is_intent, document.first_records)):
        return list(document.json.records())
    # Lists by name alone could as well be a slot's values, so something must say "intents".
    named = root.record("intents") if root.has("intents", dict) else root
    is_said = named is not root or "intent" in document.path.name.lower()
    intents = []
    for name, body in named.fields.items():
        fields = body if isinstance(body, dict) else {"patterns": body} if is_said else {}
        intents.append(Record({"tag": name} | fields, named.source, named.lines))
    is_most = sum(map(_is_intent, intents)) > len(intents) / 2
    return intents if is_most and TOP_LIST not in named else []


def _lists_intents(root: Record, key: str) -> bool:
    items = islice(root.items(key), HEAD_RECORDS) if root.has(key, list) else ()
    return any(isinstance(item, dict) and _is_intent(Record(item, at)) for at, item in items)


def _is_intent(record: Record) -> bool:
    name_key, texts_key = _keys(record)
    match name_key and texts_key and record.fields[texts_key]:
        case [str(), *_]:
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

"""Formats that are not read, but are told by name, with the nearest way in."""

import re

from framevec.formats.document import YAML_SUFFIXES, Document
from framevec.formats.syntax.record import TOP_LIST

_JSON_LINES = 'JSON Lines: {"text": ..., "intent": ..., "slots": [{"name", "start", "end"}]}'
_WAYS_IN = {
    "Wit.ai": f"Write the items of its utterances/ files as {_JSON_LINES}",
    "Amazon Lex V1": "Migrate the bot to Lex V2, and give the zip that V2 exports",
    "LUIS .lu": "Convert it to LUIS JSON: bf luis:convert --in app.lu --out app.json",
    "spaCy": f"Write each text and its entities as {_JSON_LINES}",
    "Home Assistant": "Expand its sentences with hassil, and save them as a CSV of text and intent",
    "Dialogflow CX's binary": "Export the agent again, with the data format JSON",
}
_SUFFIXES = {".lu": "LUIS .lu", ".spacy": "spaCy", ".blob": "Dialogflow CX's binary"}
_SENTENCES = re.compile(r"^[ -]+sentences *:", re.M)
_INTENTS = re.compile(r"^(?:intents|data) *:", re.M)


def reason(document: Document) -> str | None:
    """What to tell the user, if the file looks like one of these formats."""
    name = _SUFFIXES.get(document.suffix) or _name_by_content(document)
    return name and f"this looks like {name} data, which is not read. {_WAYS_IN[name]}"


def _name_by_content(document: Document) -> str | None:
    if document.is_zip or document.suffix == ".md":
        return None
    if not document.is_json:
        has_sentences = document.suffix in YAML_SUFFIXES and _SENTENCES.search(document.text)
        return "Home Assistant" if has_sentences and _INTENTS.search(document.text) else None
    match document.json.root.fields:
        case {"metadata": {"importType": "LEX"}} | {"sampleUtterances": [str(), *_]}:
            return "Amazon Lex V1"
        case (
            {"zip-command": _}
            | {"name": _, "lang": _, "private": _}
            | {"utterances": [{"traits": _}, *_]}
        ):
            return "Wit.ai"
        case {"data": [{"text": _, "entities": list(), **others}, *_]} if not others:
            return "Wit.ai"
    for rows in map(document.json.root.fields.get, (TOP_LIST, "annotations")):
        match rows:
            case [[str(), {"entities": _} | {"cats": _}], *_] | [
                {"paragraphs": [{"raw": _} | {"sentences": _}, *_]},
                *_,
            ]:
                return "spaCy"
            case [{"text": _, "traits": list()}, *_]:
                return "Wit.ai"
    return None

"""A Dialogflow ES agent: `intents/` and `entities/`, with a file of phrases for each language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.syntax.intents import OUT_OF_SCOPE
from framevec.formats.syntax.offsets import joined
from framevec.formats.syntax.record import Record

NAME = "dialogflow"

_FOLDERS = ("intents", "entities")
_SETTINGS = "agent.json"
_LIST_FILE = re.compile(r"(.*)_(usersays|entries)_([\w-]+)\.json", re.IGNORECASE)


def find(documents: Sequence[Document]) -> Iterable[list[Document]]:
    agents: dict[PurePath, list[Document]] = defaultdict(list)
    for document in documents:
        if document.suffix == ".json" and (
            _folder(document.path) in _FOLDERS or "_usersays_" in document.path.name
        ):
            agents[document.path.parent.parent].append(document)
    # The agent's settings may hold keys. They join the group, so that nothing else opens them.
    settings = {file.path.parent: [file] for file in documents if file.path.name == _SETTINGS}
    return (
        files + settings.get(folder, [])
        for folder, files in agents.items()
        if folder in settings or any("_usersays_" in file.path.name for file in files)
    )


def read(documents: Sequence[Document], into: Collector) -> None:
    types = EntityTypes(into)
    headers = {
        file.path.with_suffix(".json"): file.json.root for file in documents if _is_header(file)
    }
    for path, header in headers.items():
        if _folder(path) == "intents":
            into.declare(header.need("name", str), map(str.lower, header.strings("contexts")))
            # The earliest exports keep phrases and entries in these files.
            _add_phrases(header, [*header.records("userSays")], None, types)
    for header, records, language in _lists(documents, "usersays", headers, into):
        _add_phrases(header, [*records], language, types)
    for path, header in headers.items():
        if _folder(path) == "entities":
            _add_entity(header, header.records("entries"), types)
    for header, records, _ in _lists(documents, "entries", headers, into):
        _add_entity(header, records, types)


def trained_name(intent: Record, name: str, into: Collector) -> str | None:
    """The label of an intent's phrases, or None if the agent ignores the intent."""
    if (intent.get("priority", int) or 0) < 0:
        into.skip(intent.source, f"the priority of {name!r} is negative, so the agent ignores it")
        return None
    is_fallback = intent.get("fallbackIntent", bool) or intent.get("isFallback", bool)
    if is_fallback and name != "Default Fallback Intent":
        into.warn(intent.source, f"the fallback {name!r} is read as {OUT_OF_SCOPE!r}")
        return OUT_OF_SCOPE
    return name


def _folder(path: PurePath) -> str:
    return path.parent.name.lower()


def _is_header(document: Document) -> bool:
    return _folder(document.path) in _FOLDERS and not _LIST_FILE.fullmatch(document.path.name)


def _lists(
    documents: Sequence[Document], kind: str, headers: dict[PurePath, Record], into: Collector
) -> Iterator[tuple[Record, Iterator[Record], str]]:
    """For each `_usersays_` or `_entries_` file: its intent or entity, items and language."""
    for document in documents:
        named = _LIST_FILE.fullmatch(document.path.name)
        if named and named[2].lower() == kind and into.wants(named[3]):
            header = headers.get(document.path.with_name(f"{named[1]}.json"))
            if header is None:
                into.warn(document.at(), f"without {named[1]}.json, the name is the file's")
                header = Record({"name": named[1]}, document.at())
            yield header, document.json.records(), named[3]


def _add_phrases(
    header: Record, phrases: list[Record], language: str | None, types: EntityTypes
) -> None:
    into = types.into
    if not phrases or not (intent := trained_name(header, header.need("name", str), into)):
        return
    for response in header.records("responses"):
        for parameter in response.records("parameters"):
            add_parameter(parameter, "name", "dataType", types)
    for phrase in phrases:
        text, spans = joined(_chunk(chunk, types) for chunk in phrase.records("data"))
        if phrase.get("isTemplate", bool) and "@" in text:
            into.skip(phrase.source, "a template names entity types instead of words")
        else:
            into.add(phrase.source, text, intent, spans, language)


def _chunk(chunk: Record, types: EntityTypes) -> tuple[str, str | None]:
    words, type_name = chunk.word("text") or "", (chunk.get("meta", str) or "").removeprefix("@")
    if type_name in ("", "sys.ignore"):
        return words, None
    types.use(chunk.source, slot := chunk.get("alias", str) or type_name, type_name)
    return words, slot


def _add_entity(entity: Record, items: Iterable[Record], types: EntityTypes) -> None:
    add_entries(entity.need("name", str), bool(entity.get("isRegexp", bool)), items, types)


def add_parameter(parameter: Record, name_key: str, type_key: str, types: EntityTypes) -> None:
    """Note a parameter's type, which holds also where no phrase marks the parameter."""
    name, type_name = parameter.word(name_key), parameter.word(type_key)
    if name and type_name:
        types.use(parameter.source, name, type_name.removeprefix("@"))


def add_entries(name: str, is_regex: bool, items: Iterable[Record], types: EntityTypes) -> None:
    """Add the values or the regexes of an entity type. ES and CX write them alike."""
    for item in items:
        value = item.word("value") or ""
        if is_regex:
            types.add_regex(item.source, name, value)
        elif re.search(r"(?<!\w)@\w", value):
            types.into.skip(item.source, "the entry is made of other entity types")
        else:
            types.add_value(item.source, name, value, item.strings("synonyms"))

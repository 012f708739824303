"""A Dialogflow CX agent, exported as a JSON package: a folder for each intent and entity type."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.dialogflow import add_entries, add_parameter, trained_name
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.syntax.offsets import joined
from framevec.formats.syntax.record import Record

NAME = "dialogflow-cx"

_PHRASES = "trainingPhrases/*.json"
_PARTS = {
    *("agent.json", "intents", "entityTypes", "flows", "webhooks", "testCases", "playbooks"),
    *("agentTransitionRouteGroups", "generativeSettings", "generators", "tools"),
}


def find(documents: Sequence[Document]) -> Iterable[list[Document]]:
    """All the parts of an agent join its group, so that nothing else opens those with keys."""
    roots = {each.path.parent.parent.parent.parent for each in _files(documents, _PHRASES)}
    agents: dict[PurePath, list[Document]] = defaultdict(list)
    for document in documents if roots else ():
        path = document.path
        root = next((parent for parent in path.parents if parent in roots), None)
        if root and (path.match(_PHRASES) or path.relative_to(root).parts[0] in _PARTS):
            agents[root].append(document)
    return agents.values()


def read(documents: Sequence[Document], into: Collector) -> None:
    types = EntityTypes(into)
    headers = {
        document.path.parent: document.json.root
        for pattern in ("intents/*/*.json", "entityTypes/*/*.json")
        for document in _files(documents, pattern)
    }
    for folder, header in headers.items():
        if folder.parent.name == "intents":
            into.declare(header.need("displayName", str))
    for page in _files(documents, "flows/*/pages/*.json"):
        for parameter in page.json.root.record("form").records("parameters"):
            add_parameter(parameter, "displayName", "entityType", types)
    for header, content, language in _lists(documents, _PHRASES, headers, into):
        _read_phrases(header, list(content.records("trainingPhrases")), language, types)
    for header, content, _ in _lists(documents, "entityTypes/*/entities/*.json", headers, into):
        name, is_regex = header.need("displayName", str), header.word("kind") == "KIND_REGEXP"
        add_entries(name, is_regex, content.records("entities"), types)


def _files(documents: Sequence[Document], pattern: str) -> list[Document]:
    return [document for document in documents if document.path.match(pattern)]


def _lists(
    documents: Sequence[Document], pattern: str, headers: dict[PurePath, Record], into: Collector
) -> Iterator[tuple[Record, Record, str]]:
    """For each file of phrases or entities: its intent or type, its content and its language."""
    for document in _files(documents, pattern):
        folder, language = document.path.parent.parent, document.path.stem
        if into.wants(language):
            if (header := headers.get(folder)) is None:
                into.warn(document.at(), f"without {folder.name}.json, the name is the folder's")
                header = Record({"displayName": unquote(folder.name)}, document.at())
            yield header, document.json.root, language


def _read_phrases(header: Record, phrases: list[Record], language: str, types: EntityTypes) -> None:
    into = types.into
    if not phrases or not (intent := trained_name(header, header.need("displayName", str), into)):
        return
    for parameter in header.records("parameters"):
        add_parameter(parameter, "id", "entityType", types)
    for phrase in phrases:
        parts = phrase.records("parts")
        text, spans = joined((part.word("text") or "", part.word("parameterId")) for part in parts)
        into.add(phrase.source, text, intent, spans, language)

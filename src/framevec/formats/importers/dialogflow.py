"""A Dialogflow ES agent: `intents/` and `entities/`, with a file of phrases for each language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from framevec.formats.collector import Collector, entries_of
from framevec.formats.document import Document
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
    agent = _Agent(into)
    headers = {
        file.path.with_suffix(".json"): file.json.root for file in documents if _is_header(file)
    }
    for path, header in headers.items():
        if _folder(path) == "intents":
            into.declare(header.need("name", str), map(str.lower, header.strings("contexts")))
            # The earliest exports keep phrases and entries in these files.
            agent.add_phrases(header, header.records("userSays"), None)
    for header, records, language in _lists(documents, "usersays", headers, into):
        agent.add_phrases(header, records, language)
    for path, header in headers.items():
        if _folder(path) == "entities":
            agent.add_entries(header, header.records("entries"))
    for header, records, _ in _lists(documents, "entries", headers, into):
        agent.add_entries(header, records)


def trained_name(intent: Record, name: str, into: Collector) -> str | None:
    """The label of an intent's phrases, or None if the agent ignores the intent."""
    if (intent.get("priority", int) or 0) < 0:
        into.skip(intent.source, f"the priority of {name!r} is negative, so the agent ignores it")
        return None
    if intent.get("fallbackIntent", bool) and name != "Default Fallback Intent":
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
    """Each wanted list of phrases or entries: what it belongs to, its items and its language."""
    for document in documents:
        named = _LIST_FILE.fullmatch(document.path.name)
        if named and named[2].lower() == kind and into.wants(named[3]):
            header = headers.get(document.path.with_name(f"{named[1]}.json"))
            if header is None:
                into.warn(document.at(), f"without {named[1]}.json, the name is the file's")
                header = Record({"name": named[1]}, document.at())
            yield header, document.json.records(), named[3]


class _Agent:
    def __init__(self, into: Collector) -> None:
        self.into = into
        self.slots_of_type: dict[str, dict[str, None]] = defaultdict(dict)

    def add_phrases(self, header: Record, records: Iterable[Record], language: str | None) -> None:
        phrases = list(records)
        intent = phrases and trained_name(header, header.need("name", str), self.into)
        if not intent:
            return
        for phrase in phrases:
            text, spans = joined(map(self._chunk, phrase.records("data")))
            if phrase.get("isTemplate", bool) and "@" in text:
                self.into.skip(phrase.source, "a template names entity types instead of words")
            else:
                self.into.add(phrase.source, text, intent, spans, language)

    def add_entries(self, entity: Record, items: Iterable[Record]) -> None:
        name = entity.need("name", str)
        slots = self.slots_of_type.get(name, [name])
        for item in items:
            value = item.word("value") or ""
            if entity.get("isRegexp", bool):
                for slot in slots:
                    self.into.add_regex(item.source, slot, value)
            elif re.search(r"(?<!\w)@\w", value):
                self.into.skip(item.source, "the entry is made of other entity types")
            else:
                self.into.add_entries(
                    item.source, slots, entries_of(value, item.strings("synonyms"))
                )

    def _chunk(self, chunk: Record) -> tuple[str, str | None]:
        words, kind = chunk.word("text") or "", (chunk.get("meta", str) or "").removeprefix("@")
        if kind in ("", "sys.ignore"):
            return words, None
        name = chunk.get("alias", str) or kind
        self.slots_of_type[kind][name] = None
        return words, name

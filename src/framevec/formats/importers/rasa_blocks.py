"""The blocks that Rasa's YAML and Markdown share: intents, synonyms, lookups and regexes."""

from collections.abc import Sequence
from dataclasses import dataclass

from framevec.data import Source
from framevec.formats.collector import ANY_SLOT, Collector
from framevec.formats.syntax.inline import unmark

KINDS = ("intent", "synonym", "lookup", "regex")


@dataclass
class Block:
    """One block, which hands each of its items to the collector."""

    kind: str
    name: str
    into: Collector
    language: str | None = None
    split: str | None = None
    expect: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.kind == "intent":
            self.into.declare(self.name)

    def add(self, source: Source, item: str) -> None:
        """Take one item: an utterance, a value, a pattern or a synonym."""
        if self.kind == "intent":
            text, spans = unmark(item)
            if "[" in text or "]" in text:
                self.into.warn(source, "brackets that are not a whole [text](slot) stay as text")
            self.into.add(source, text, self.name, spans, self.language, self.split, self.expect)
        elif self.kind == "lookup":
            self.into.add_lookup(self.name, item)
        elif self.kind == "regex":
            self.into.add_regex(source, self.name, item)
        elif item:
            self.into.add_synonym(source, ANY_SLOT, item, self.name)

    def add_line(self, source: Source, line: str, bullets: str) -> None:
        """Take a line of a bulleted list."""
        if not (line := line.strip()):
            return
        if line[0] in bullets:
            self.add(source, line[1:].lstrip())
        elif self.kind == "lookup" and line.endswith((".txt", ".csv")):
            self.into.skip(source, lookup_file_reason(self.name))
        else:
            self.into.skip(source, "the line does not start with '- '")


def lookup_file_reason(name: str) -> str:
    """The notice for a lookup that names a file in place of its values."""
    return f"the lookup {name!r} names a file, which is not opened; list its values instead"

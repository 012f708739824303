"""The names that people give to the columns of a table, or the keys of a record."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from framevec.formats.collector import Collector

# Where a file has several of one kind, the earlier name wins.
TEXT = (
    *("text", "utterance", "utterances", "utterance text", "user utterance", "sentence"),
    *("sentences", "query", "queries", "user query", "question", "questions", "phrase", "phrases"),
    *("training phrase", "training phrases", "example", "examples", "message", "user message"),
    *("input", "user input", "instruction", "prompt", "pattern", "patterns", "utt", "content"),
    *("user says", "sample utterance", "sample utterances", "request", "command", "transcript"),
)
INTENT = (
    *("intent", "intents", "intent name", "intent label", "label text", "label name", "label"),
    *("labels", "category", "class", "tag", "target", "topic"),
)
SLOTS = ("slots", "entities", "spans")
TAGS = (*SLOTS, "tags", "tag", "slot tags", "slot labels", "bio", "label", "labels")
"""Where a tag for each word may be, if the cells look like it."""
LANGUAGE = ("language", "lang", "locale")
SPLIT = ("split", "partition")


class Columns(NamedTuple):
    """The names, as a file spells them, of the parts that it has."""

    text: str | None
    intent: str | None
    slots: str | None
    language: str | None
    split: str | None


def find_columns(names: Iterable[str], options: Collector | None = None) -> Columns:
    """Which of these names is the text, the intent and so on. The user's `options` come first."""
    spelled = {simplified(name): name for name in reversed(list(names))}
    text = options and options.text_column
    intent = options and options.intent_column
    chosen = [spelled.pop(simplified(name), None) if name else None for name in (text, intent)]

    def first(known: Iterable[str]) -> str | None:
        return next((spelled[key] for name in known if (key := simplified(name)) in spelled), None)

    return Columns(
        chosen[0] if text else first(TEXT),
        chosen[1] if intent else first(INTENT),
        *map(first, (SLOTS, LANGUAGE, SPLIT)),
    )


def simplified(name: str) -> str:
    """A name without what varies between files: `Intent_Name` is `intent name`."""
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())

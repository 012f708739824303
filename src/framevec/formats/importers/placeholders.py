"""What Alexa and Lex share: samples with `{slot}` placeholders, and typed slots."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from framevec.data import Source, Span
from framevec.data.template import Entry
from framevec.formats.collector import Collector

# Early Alexa skills give the words as well: `{Dallas|city}`.
_PLACEHOLDER = re.compile(r"\{(?:([^{}|]*+)\|)?([^{}|]++)\}")


@dataclass
class SlotType:
    source: Source
    entries: list[Entry] = field(default_factory=list)
    pattern: str = ""


@dataclass
class Locale:
    """A bot in one language."""

    language: str | None
    types: Mapping[str, SlotType]
    into: Collector
    _kept: set[tuple[str, str]] = field(default_factory=set)

    def add_intent(
        self, intent: str, slots: Mapping[str, str], samples: Iterable[tuple[Source, str]]
    ) -> None:
        """Keep an intent's samples. `slots` gives the type of each slot."""
        if not self.into.wants(self.language):
            return
        self.into.declare(intent)
        choices = {slot: self._values(slot, kind) for slot, kind in slots.items()}
        unfilled: dict[str, list[Source]] = {}
        for source, text in samples:
            places: list[tuple[Span, Sequence[Entry]]] = []
            for found in _PLACEHOLDER.finditer(text):
                words, slot = (found[1] or "").strip(), found[2].strip()
                entries = [Entry(words, words)] if words else choices.get(slot, [])
                places.append((Span(slot, start=found.start(), end=found.end()), entries))
                if not entries:
                    unfilled.setdefault(slot, []).append(source)
            if set(_PLACEHOLDER.sub("", text)) & {"{", "}"}:
                self.into.warn(source, "braces that are not a whole {slot} stay as text")
            self.into.add_template(source, text, intent, places, self.language)
        for slot, sources in unfilled.items():
            cause = f"its type {slots[slot]} lists no values" if slot in slots else "it has no type"
            self.into.warn(
                sources[0],
                f"{{{slot}}} cannot be filled, as {cause}: "
                f"{len(sources)} of the samples of {intent} are not trained on",
            )

    def _values(self, slot: str, type_name: str) -> list[Entry]:
        if (kind := self.types.get(type_name)) is None:
            return []
        if (slot, type_name) not in self._kept:
            self._kept.add((slot, type_name))
            self.into.add_entries(kind.source, [slot], kind.entries)
            self.into.add_regex(kind.source, slot, kind.pattern)
        return kind.entries


def prompt_reason(slot: str) -> str:
    return f"the samples of the slot {slot!r} answer a prompt, and are not utterances of an intent"

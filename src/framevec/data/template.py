"""Utterances with placeholders, as Alexa and Lex store them: `play {artist}`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from framevec.data.example import Example
from framevec.data.frame import Span

MAX_FILLINGS = 8


class Entry(NamedTuple):
    """One way to say a slot's value."""

    surface: str
    value: str


@dataclass(frozen=True, slots=True)
class Template(Example):
    """An utterance whose spans are placeholders."""

    choices: tuple[Sequence[Entry], ...] = field(default=(), compare=False, repr=False)
    """For each span, what may stand in its place."""

    def filled(self) -> Iterator[Example]:
        """Up to `MAX_FILLINGS` utterances, the same each time; none if a slot has no choices."""
        if not all(self.choices):
            return
        random = Random(self.text)
        drawn = [random.sample(pool, min(len(pool), MAX_FILLINGS)) for pool in self.choices]
        for turn in range(max(map(len, drawn), default=1)):
            yield self._with(entries[turn % len(entries)] for entries in drawn)

    def _with(self, entries: Iterable[Entry]) -> Example:
        text, spans, done = "", [], 0
        for place, (surface, value) in zip(self.slots, entries, strict=True):
            text += self.text[done : place.start]
            spans.append(Span(place.name, value, start=len(text), end=len(text) + len(surface)))
            text += surface
            done = place.end
        text += self.text[done:]
        context = self.source, self.language, self.split
        return Example(text, self.intent, tuple(spans), *context, expect=self.expect)

"""Where in a text the value of an argument may have been said."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from framevec.data.calls import Turn
from framevec.data.typed_values import ValueType
from framevec.runtime.routing.conversions import Conversion
from framevec.runtime.units import split_units
from framevec.runtime.values import Mention, find, resolve

MAX_ALIAS_WORDS = 5
MAX_MENTION_WORDS = 12


class Place(NamedTuple):
    """The units of a text from `first` up to `stop`."""

    first: int
    stop: int


def words_of(value: Any) -> list[str]:
    """The words and numbers of a value, folded."""
    return [word for word in split_units(str(value)).folded() if word[0].isalnum()]


def name_words(name: str) -> list[str]:
    """The words of a name such as `getWeather` or `price_range`, folded."""
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


class Text:
    """A turn's text, and which of its units belong to an argument already."""

    def __init__(self, turn: Turn, language: str) -> None:
        self.turn, self.language = turn, language
        self.units = split_units(turn.text)
        self.words = self.units.folded()
        self.taken: set[int] = set()
        self._mentions: dict[tuple[ValueType, datetime | None], list[tuple[Place, Mention]]] = {}

    def is_free(self, place: Place) -> bool:
        return self.taken.isdisjoint(range(*place))

    def surface(self, *places: Place) -> str:
        return " ".join(self.units.surface(*place) for place in places)

    def neighbours(self, place: Place) -> tuple[str, str]:
        """The word before a place and the word after it, each marked with its side."""
        before, after = self.words[: place.first][-1:], self.words[place.stop : place.stop + 1]
        return "".join(before) + " _", "_ " + "".join(after)

    def literal(self, value: Any) -> list[Place]:
        """Where the value stands, apart from letter case and the signs between its words."""
        exact, loose = split_units(str(value)).folded(), words_of(value)
        places = [Place(at, at + len(exact)) for at in _occurrences(exact, self.words)]
        if not places:
            kept = self._word_units
            found = _occurrences(loose, [self.words[at] for at in kept])
            places = [Place(kept[at], kept[at + len(loose) - 1] + 1) for at in found]
        return [place for place in places if self._is_whole(place)]

    def mentions(self, type: ValueType, now: datetime | None) -> list[tuple[Place, Mention]]:
        """The values of a type that the text has. A date and its time are found apart."""
        if (type, now) not in self._mentions:
            types: list[ValueType] = ["date", "time"] if type in ("date", "time") else [type]
            found = find(self.turn.text, types, now=now, language=self.language)
            self._mentions[type, now] = [(self._place(m), m) for m in found if m.type == type]
        return self._mentions[type, now]

    def converted(self, value: Any, conversion: Conversion) -> list[tuple[Place, ...]]:
        """The places that give the value under a conversion. A date and a time may lie apart."""
        if conversion.type is None:
            return [(place,) for place in self.literal(value)]
        # Where the log has no time, the value's own day is the best guess at it.
        own = conversion.moment(value) if conversion.type != "time" else None
        now = self.turn.now or (own if own and 1900 < own.year < 2200 else None)
        mentions = self.mentions(conversion.type, now)
        if found := [
            (p,) for p, mention in mentions if conversion.of_value(mention.value) == value
        ]:
            return [*found]

        def fits(*places: Place) -> bool:
            return conversion(self.surface(*places), now or datetime.now(), self.language) == value

        if conversion.type == "datetime":
            days, hours = (
                [p for p, _ in self.mentions(type, now)][:3] for type in ("date", "time")
            )
            if pairs := [sorted((day, hour)) for day in days for hour in hours if fits(day, hour)]:
                return [tuple(pair) for pair in pairs]
        if not conversion.pattern:
            return []
        # One end of a range is no mention by itself, nor is "the 8th" before an unknown word.
        wholes = [place for place, _ in [*mentions[:3], *self.mentions("ordinal", now)[:3]]]
        longest = (next((part for part in self._parts(w) if fits(part)), None) for w in wholes)
        return [(part,) for part in longest if part]

    def phrases(self) -> Iterator[Place]:
        """The short runs of free units that begin and end with a word or a currency's sign."""
        for first in range(len(self.words)):
            for stop in range(first + 1, min(first + MAX_ALIAS_WORDS, len(self.words)) + 1):
                if stop - 1 in self.taken or self.words[stop - 1] in ",?!;":
                    break
                place, edges = Place(first, stop), (self.words[first], self.words[stop - 1])
                if all(w[0].isalnum() or w in "$€£¥₹" for w in edges) and self._is_whole(place):
                    yield place

    @cached_property
    def _word_units(self) -> list[int]:
        return [at for at, word in enumerate(self.words) if word[0].isalnum()]

    def _is_whole(self, place: Place) -> bool:
        """False for a piece of a word or a code, such as the "s" of "it's" or the 3 of "mp3"."""
        start, end = self.units.offsets[place.first][0], self.units.offsets[place.stop - 1][1]
        text = self.turn.text
        seams = text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1]
        is_clitic = start > 1 and text[start - 1] in "'’" and end - start < 3
        return not (is_clitic or any(len(s) == 2 and s.isascii() and s.isalnum() for s in seams))

    def _place(self, mention: Mention) -> Place:
        offsets = enumerate(self.units.offsets)
        inside = [at for at, (start, end) in offsets if start < mention.end and mention.start < end]
        return Place(inside[0], inside[-1] + 1)

    def _parts(self, whole: Place) -> list[Place]:
        """The runs inside a mention that begin with a value. The longest that end in one lead."""
        units = range(*whole)[:MAX_MENTION_WORDS]
        values = [at for at in units if self._is_value(self.surface(Place(at, at + 1)))]
        parts = [Place(first, last + 1) for first in values for last in units if last >= first]

        def rank(part: Place) -> int:
            ends_well = part.stop - 1 in values or self.units.pieces[part.stop - 1][0] != " "
            return part.first - part.stop if ends_well else part.stop - part.first

        return sorted(filter(self._is_whole, parts), key=rank)

    def _is_value(self, word: str) -> bool:
        types: tuple[ValueType, ...] = ("number", "date", "time")
        return any(resolve(word, type, language=self.language) is not None for type in types)


def _occurrences(wanted: Sequence[str], words: Sequence[str]) -> list[int]:
    starts = (at for at, word in enumerate(words) if wanted and word == wanted[0])
    return [at for at in starts if words[at : at + len(wanted)] == wanted]

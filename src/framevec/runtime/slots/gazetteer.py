"""The gazetteer: where a text holds known values of slots, and what their synonyms stand for."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from framevec.data import DataError, Dictionary, Example, Slot
from framevec.data.text import fold
from framevec.runtime.slots.priors import value_key
from framevec.runtime.units import Units

REGEX_SECONDS = 1.0

_ISO_DATE = regex.compile(r"(?:\d{4}|XXXX)-(?:\d\d|XX|W\d\d)(?:-(?:\d\d|XX)|\b(?![\d-]))")


class Match(NamedTuple):
    """A value of the slot `name`, over the units from `first` up to `stop`."""

    name: str
    first: int
    stop: int


def shown_by(examples: Iterable[Example]) -> Dictionary:
    """What spans tell of values: their surfaces as lookups, and synonyms where values differ."""
    values: dict[tuple[str, str], set[str]] = {}
    for example in examples:
        for span in example.slots:
            surface = example.covered(span)
            others = values.setdefault((span.name, fold(surface)), set())
            if not _ISO_DATE.search(span.value or ""):  # "Tomorrow" is not that date for ever.
                others.update({span.value or surface} - {surface})
    shown = Dictionary()
    for (name, surface), others in values.items():
        shown.lookups.setdefault(name, []).append(surface)
        if len(others) == 1:  # A surface with several values depends on its context.
            shown.synonyms.setdefault(name, {})[surface] = others.pop()
    return shown


class Gazetteer:
    def __init__(self, dictionary: Dictionary, seen: Mapping[str, Iterable[str]] = {}) -> None:
        """`seen` has, by slot name, the `value_key` of each value in the examples."""
        self._synonyms = {
            name: {fold(surface): value for surface, value in table.items()}
            for name, table in dictionary.synonyms.items()
        }
        self._values: dict[str, dict[str, bool]] = {}
        """For each key, the slots that it is a value of, and whether the dictionary lists it."""
        for name, keys in seen.items():
            for key in keys:
                self._values.setdefault(key, {})[name] = False
        for name, values in dictionary.lookups.items():
            for value in values:
                self._values.setdefault(value_key(value), {})[name] = True
        for name, table in dictionary.synonyms.items():
            for surface, value in table.items():
                # A shared synonym belongs to the slots that have the value it stands for.
                for owner in [name] if name else [*self._values.get(value_key(value), ())]:
                    self._values.setdefault(value_key(surface), {}).setdefault(owner, True)
        self.has_lists = bool(dictionary.lookups or dictionary.regexes or dictionary.synonyms)
        self._keys = sorted(self._values)
        self._regexes = [
            (name, regex.compile(pattern))
            for name, patterns in dictionary.regexes.items()
            for pattern in patterns
        ]

    def resolve(self, name: str, surface: str) -> str:
        """The value that a surface stands for in the slot of this name."""
        if not self._synonyms:
            return surface
        key = fold(surface)
        shared = self._synonyms.get("", {}).get(key, surface)
        return self._synonyms.get(name, {}).get(key, shared)

    def resolved(self, slot: Slot) -> Slot:
        return replace(slot, value=self.resolve(slot.name, slot.value)) if slot.value else slot

    def is_value(self, surface: str) -> bool:
        return value_key(surface) in self._values

    def matches(self, units: Units) -> dict[Match, bool]:
        """Each slot's longest values from left to right, and whether they are listed.

        A value is listed if the dictionary or the user's own names have it.
        """
        found: dict[Match, bool] = {}
        covered: dict[str, int] = {}
        for first, stop, key in occurrences(self._keys, units.folded()):
            for name, is_listed in self._values[key].items():
                if stop > covered.get(name, 0):
                    covered[name], found[Match(name, first, stop)] = stop, is_listed
        for name, pattern in self._regexes:
            try:
                found |= {Match(name, *m[:2]): True for m in units.matches(pattern, REGEX_SECONDS)}
            except TimeoutError:
                raise DataError(
                    f"The regex {pattern.pattern!r} of the slot {name!r} took more than "
                    f"{REGEX_SECONDS:g} s on one text. Simplify it, and train again."
                ) from None
        for at, (start, _) in enumerate(units.offsets if units.names else ()):
            slots = units.names[start][0] if start in units.names else ()
            found |= {Match(name, at, at + 1): True for name in slots}
        return found


def occurrences(keys: Sequence[str], words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The runs of words that spell one of the sorted keys, by first word and then longest first."""
    for first in range(len(words) if keys else 0):
        key, found = "", []
        for last in range(first, len(words)):
            key += words[last]
            at = bisect_left(keys, key)
            if at == len(keys) or not keys[at].startswith(key):
                break
            if keys[at] == key:
                found.append((first, last + 1, key))
        yield from reversed(found)

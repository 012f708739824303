"""The semantic dictionary at work: listed values are favoured, and synonyms resolved."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import regex

from framevec.data import DataError, Dictionary, Example, Label, Slot
from framevec.data.text import Offsets, fold
from framevec.runtime.slots.bio import begin_tag

# In log probability. It settles what the tagger is unsure of, but does not overrule a context
# that clearly says otherwise, as in "have a nice day" with Nice in a table of cities.
LISTED_BONUS = 2.5
REGEX_SECONDS = 1.0

Match = tuple[str, int, int]
"""A slot's name, and the first unit of a value listed for it and the one after its last."""


def joined(first: Dictionary, second: Dictionary) -> Dictionary:
    """Both dictionaries. Where their synonyms differ, the second wins."""

    def lists(one: dict[str, list[str]], other: dict[str, list[str]]) -> dict[str, list[str]]:
        return {n: list(dict.fromkeys(one.get(n, []) + other.get(n, []))) for n in one | other}

    synonyms = {
        name: first.synonyms.get(name, {}) | second.synonyms.get(name, {})
        for name in first.synonyms | second.synonyms
    }
    lookups, regexes = lists(first.lookups, second.lookups), lists(first.regexes, second.regexes)
    return Dictionary(lookups, regexes, synonyms)


def shown_by(examples: Iterable[Example]) -> Dictionary:
    """What spans tell of values: their wordings as lookups, and synonyms where values differ."""
    values: dict[tuple[str, str], set[str]] = {}
    for example in examples:
        for span in example.slots:
            surface = example.covered(span)
            others = values.setdefault((span.name, fold(surface)), set())
            others.update({span.value or surface} - {surface})
    shown = Dictionary()
    for (name, surface), others in values.items():
        shown.lookups.setdefault(name, []).append(surface)
        if len(others) == 1:  # A wording with several values depends on its context.
            shown.synonyms.setdefault(name, {})[surface] = others.pop()
    return shown


class Gazetteer:
    def __init__(self, dictionary: Dictionary, labels: Sequence[Label]) -> None:
        self._begin_tags: dict[str, list[int]] = {}
        for index, label in enumerate(labels):
            self._begin_tags.setdefault(label.name, []).append(begin_tag(index))
        self._synonyms = {
            name: {fold(surface): value for surface, value in table.items()}
            for name, table in dictionary.synonyms.items()
        }
        self._listed = {
            name: sorted({*map(fold, values)})
            for name, values in dictionary.lookups.items()
            if name in self._begin_tags
        }
        self._regexes = [
            (name, regex.compile(pattern))
            for name, patterns in dictionary.regexes.items()
            if name in self._begin_tags
            for pattern in patterns
        ]

    def resolve(self, name: str, surface: str) -> str:
        """The value that a wording stands for in the slot of this name."""
        if not self._synonyms:
            return surface
        key = fold(surface)
        shared = self._synonyms.get("", {}).get(key, surface)
        return self._synonyms.get(name, {}).get(key, shared)

    def resolved(self, slot: Slot) -> Slot:
        return replace(slot, value=self.resolve(slot.name, slot.value)) if slot.value else slot

    def matches(self, text: str, offsets: Offsets) -> set[Match]:
        return {*self._looked_up(text, offsets), *self._matched(text, offsets)}

    def favour(self, matches: set[Match], scores: np.ndarray) -> np.ndarray:
        """Tag log probabilities, raised where the text holds a listed value."""
        if not matches:
            return scores
        bonus = np.zeros_like(scores)
        for name, first, stop in matches:
            for tag in self._begin_tags[name]:
                bonus[first, tag] = bonus[first + 1 : stop, tag + 1] = LISTED_BONUS
        scores = scores + bonus
        return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)

    def _looked_up(self, text: str, offsets: Offsets) -> Iterator[Match]:
        """The longest listed values, from left to right."""
        for name, values in self._listed.items():
            covered = 0
            for first, (start, _) in enumerate(offsets):
                longest = 0
                for last in range(first, len(offsets)):
                    surface = fold(text[start : offsets[last][1]])
                    at = bisect_left(values, surface)
                    if at == len(values) or not values[at].startswith(surface):
                        break
                    if values[at] == surface:
                        longest = last + 1
                if longest > covered:
                    covered = longest
                    yield name, first, longest

    def _matched(self, text: str, offsets: Offsets) -> Iterator[Match]:
        """Matches of the regexes that begin and end where units do."""
        if not self._regexes:
            return
        firsts = {start: at for at, (start, _) in enumerate(offsets)}
        stops = {end: at + 1 for at, (_, end) in enumerate(offsets)}
        for name, pattern in self._regexes:
            try:
                found = [match.span() for match in pattern.finditer(text, timeout=REGEX_SECONDS)]
            except TimeoutError:
                raise DataError(
                    f"The regex {pattern.pattern!r} of the slot {name!r} took more than "
                    f"{REGEX_SECONDS:g} s on one text. Simplify it, and train again."
                ) from None
            for start, end in found:
                if start < end and start in firsts and end in stops:
                    yield name, firsts[start], stops[end]

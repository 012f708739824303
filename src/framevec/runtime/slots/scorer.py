"""How well a frame fits a text: the probability of its intent, times that of its slots.

The slots' probability is that of the likeliest tagging that spells exactly them. So a swapped
role, a missing slot and an extra slot each cost what the tagger thinks of them.
"""

import math
import re
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

import numpy as np

from framevec.data import Frame, Slot
from framevec.data.text import fold
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.search.examples import top
from framevec.runtime.slots.bio import OUTSIDE, TokenSpan, begin_tag, neighbours

# Log probabilities of what the tagger has no opinion on.
UNKNOWN = -20.0
"""An intent or slot that the model lacks, or a slot with no room in the text."""
OTHER_VALUE = -6.0
"""A value that has nothing in common with the words in its place."""

LONGEST_SPAN = 64
PLACES_A_SLOT = 8
BEAM = 32


class _Place(NamedTuple):
    gain: float
    """The log odds of the slot being here, against these units being outside any span."""
    units: int
    """A bit for each unit that it takes."""
    runs: tuple[TokenSpan, ...] = ()


class Fit:
    def __init__(self, pipeline: Pipeline, analysis: Analysis) -> None:
        self._gazetteer = pipeline.gazetteer
        self._labels = pipeline.label_ids
        self._neighbour_costs = pipeline.decoder.neighbour_costs
        self._encoding = analysis.encoding
        self._scores = analysis.encoding.tag_scores.astype(np.float64)
        probabilities = analysis.intent_scores.probabilities.tolist()
        self._intents = dict(zip(pipeline.intents.names, probabilities, strict=True))
        self._own = Frame(max(self._intents, key=self._intents.__getitem__), analysis.slots)
        self._firsts = {start: at for at, (start, _) in enumerate(self._encoding.offsets)}
        self._lasts = {end: at for at, (_, end) in enumerate(self._encoding.offsets)}
        # Candidates mostly share their slots.
        self._places, self._gains = cache(self._find_places), cache(self._label_gains)

    def probability(self, frame: Frame) -> float:
        # A frame without an intent, or a model without any, leaves the intent open.
        any_intent = frame.intent is None or None in self._intents
        intent = sum(self._intents.values()) if any_intent else self._intents.get(frame.intent)
        if intent is None:
            intent = min(self._intents.values()) * math.exp(UNKNOWN)
        beam = [_Place(float(self._scores[:, OUTSIDE].sum()), 0)]
        for slot in frame.slots:
            options = {
                _Place(
                    so_far.gain + place.gain, so_far.units | place.units, so_far.runs + place.runs
                )
                for so_far in beam
                for place in (*self._places(slot), _Place(UNKNOWN, 0))
                if not so_far.units & place.units
            }
            beam = sorted(options, reverse=True)[:BEAM]
        costs = self._neighbour_costs
        best = max(gain + sum(costs[pair] for pair in neighbours(runs)) for gain, _, runs in beam)
        return intent * math.exp(min(best, 0.0))

    def reasons(self, frame: Frame) -> tuple[str, ...]:
        return differences(
            Frame(frame.intent, map(self._gazetteer.resolved, frame.slots)), self._own
        )

    def _find_places(self, slot: Slot) -> list[_Place]:
        text, offsets = self._encoding.text, self._encoding.offsets
        if slot.label not in self._labels or not offsets:
            return []
        label = self._labels[slot.label]
        gains, likeliest = self._gains(label)
        places = []
        for first, more in likeliest | self._occurrences(slot.value):
            if more < gains.shape[1] and gains[first, more] > -np.inf:
                surface = text[offsets[first][0] : offsets[first + more][1]]
                gain = float(gains[first, more]) + self._value_cost(slot, surface)
                run = TokenSpan(label, first, first + more + 1)
                places.append(_Place(gain, ((2 << more) - 1) << first, (run,)))
        return sorted(places, reverse=True)[:PLACES_A_SLOT]

    def _label_gains(self, label: int) -> tuple[np.ndarray, set[tuple[int, int]]]:
        """The gain of each span, by its first unit and how many more it takes, and the best."""
        tag, units = begin_tag(label), len(self._scores)
        begin, inside = (self._scores[:, tag : tag + 2] - self._scores[:, [OUTSIDE]]).T
        inside_before = np.concatenate([[0.0], inside.cumsum()])
        firsts = np.arange(units)[:, None]
        stops = firsts + np.arange(1, min(LONGEST_SPAN, units) + 1)
        gains = begin[:, None] + inside_before.take(stops, mode="clip") - inside_before[firsts + 1]
        gains[stops > units] = -np.inf
        return gains, {divmod(at, gains.shape[1]) for at in top(gains.ravel(), PLACES_A_SLOT)}

    def _occurrences(self, value: str | None) -> set[tuple[int, int]]:
        found = re.finditer(re.escape(value), self._encoding.text, re.IGNORECASE) if value else ()
        return {
            (self._firsts[start], self._lasts[end] - self._firsts[start])
            for start, end in (match.span() for match in found)
            if start in self._firsts and end in self._lasts
        }

    def _value_cost(self, slot: Slot, surface: str) -> float:
        if slot.value is None:
            return 0.0
        given, read = (fold(self._gazetteer.resolve(slot.name, v)) for v in (slot.value, surface))
        if given == read:
            return 0.0
        likeness = SequenceMatcher(None, given[:200], read[:200]).ratio()
        return OTHER_VALUE * (1 - likeness / 2)


def differences(given: Frame, read: Frame) -> tuple[str, ...]:
    """In words, where a frame departs from the one that a model reads in a text."""
    found = []
    if None not in (given.intent, read.intent) and given.intent != read.intent:
        found.append(f"the intent reads as {read.intent}")
    unmatched = list(read.slots)
    surplus = []
    for slot in sorted(given.slots, key=lambda slot: slot.value is None):
        same = [s for s in unmatched if s.label == slot.label and _same_value(slot, s)]
        if same:
            unmatched.remove(same[0])
        else:
            surplus.append(slot)
    for slot in surplus:
        renamed = [s for s in unmatched if slot.value is not None and _same_value(slot, s)]
        if others := renamed or [s for s in unmatched if s.label == slot.label]:
            unmatched.remove(others[0])
            found.append(f"{slot} reads as {others[0]}")
        else:
            found.append(f"{slot} is not read in the text")
    return (*found, *(f"{slot} is missing" for slot in unmatched))


def _same_value(given: Slot, read: Slot) -> bool:
    return given.value is None or fold(given.value) == fold(read.value or "")

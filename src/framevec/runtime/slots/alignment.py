"""Aligning a given frame with a text: where its slots fit best, and how it differs from a parse."""

import math
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from framevec.data import Frame, Slot
from framevec.data.text import fold
from framevec.runtime.slots.bio import TokenSpan
from framevec.runtime.slots.gazetteer import Gazetteer, occurrences
from framevec.runtime.slots.priors import value_key
from framevec.runtime.slots.scorer import BEAM, IMPOSSIBLE, MARGIN, Lattice, Posterior, Tagging
from framevec.runtime.units import Units


class _Placement(NamedTuple):
    gain: float
    """The tagger's log odds of these spans against none, plus `cost`."""
    cost: float
    """The log probability of values that differ from their spans' text, and of unplaced slots."""
    spans: Tagging = ()


class Aligner:
    """Gives the probability of the slots of frames, for one text."""

    def __init__(self, units: Units, lattice: Lattice, gazetteer: Gazetteer) -> None:
        self._units, self._lattice, self._gazetteer = units, lattice, gazetteer
        self._labels = {label: at for at, label in enumerate(lattice.scorer.labels)}
        self._likely = {span[1:] for tagging in lattice.search() for span in tagging}
        self._likely.update(span[1:] for span in lattice.known)
        self._likely.update((at, at + 1) for at in range(len(units.offsets)))
        # Candidates mostly share their slots and intents.
        self._placements = cache(self._find_placements)
        self._posterior = cache(lambda intent: Posterior(lattice, intent))

    def probability(self, intent: str | None, slots: tuple[Slot, ...]) -> float:
        """P(slots | intent, text): that of the best tagging which spells exactly these slots."""
        beam = [_Placement(0.0, 0.0)]
        for slot in slots:
            options = {
                _Placement(so_far.gain + gain, so_far.cost + cost, so_far.spans + spans)
                for so_far in beam
                for gain, cost, spans in (*self._placements(slot), (IMPOSSIBLE, IMPOSSIBLE, ()))
                if not any(span.overlaps(other) for span in spans for other in so_far.spans)
            }
            beam = sorted(options, reverse=True)[: 4 * BEAM]
        posterior = self._posterior(intent)
        taggings = ((tuple(sorted(p.spans, key=lambda span: span.first)), p.cost) for p in beam)
        return math.exp(max(posterior.log_probability(spans) + cost for spans, cost in taggings))

    def _find_placements(self, slot: Slot) -> list[_Placement]:
        if (label := self._labels.get(slot.label)) is None:
            return []
        spans = [TokenSpan(label, *place) for place in self._likely]
        spans.sort(key=self._lattice.span_terms, reverse=True)
        placements = []
        found = occurrences([value_key(slot.value or "")], self._units.folded())
        for span in {*spans[:BEAM], *(TokenSpan(label, first, stop) for first, stop, _ in found)}:
            cost = self._value_cost(slot, self._units.surface(span.first, span.stop))
            placements.append(_Placement(self._lattice.span_terms(span)[0] + cost, cost, (span,)))
        return sorted(placements, reverse=True)[:BEAM]

    def _value_cost(self, slot: Slot, surface: str) -> float:
        if slot.value is None:
            return 0.0
        given, read = (fold(self._gazetteer.resolve(slot.name, v)) for v in (slot.value, surface))
        if given == read:
            return 0.0
        return -MARGIN * (1 - SequenceMatcher(None, given[:200], read[:200]).ratio() / 2)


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

"""Slot priors: what the examples say of which slots come together, and which values they have."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from framevec.data import Example, Label
from framevec.data.text import fold

LIST_SHARE = 0.1

SlotSet = tuple[int, ...]
"""The indices of a frame's labels, sorted. A label may repeat."""


def value_key(surface: str) -> str:
    """The form in which two values count as the same: folded, and without spaces."""
    return fold(surface).replace(" ", "")


@dataclass(frozen=True)
class SlotCounts:
    """All that the priors need to know of the examples. Labels are given by their indices."""

    sets: dict[str, list[tuple[SlotSet, int]]]
    """For each intent, its sets of slots and how often each occurs."""
    values: dict[str, list[str]]
    """For each slot name, the `value_key` of each value."""
    adjacent: list[tuple[int, int]]
    """The pairs of labels that have no unit between them somewhere."""

    @classmethod
    def of(cls, examples: Iterable[Example], labels: Sequence[Label]) -> SlotCounts:
        ids = {label: at for at, label in enumerate(labels)}
        sets = defaultdict[str, Counter[SlotSet]](Counter)
        values = defaultdict[str, set[str]](set)
        adjacent = set()
        for example in {(e.text, e.intent): e for e in examples if labels}.values():
            spans = [span for span in example.slots if span.label in ids]
            sets[example.intent or ""][tuple(sorted(ids[span.label] for span in spans))] += 1
            for span in spans:
                values[span.name].add(value_key(example.covered(span)))
            for one, other in pairwise(spans):
                if not example.text[one.end : other.start].strip():
                    adjacent.add((ids[one.label], ids[other.label]))
        return cls(
            sets={intent: [*seen.items()] for intent, seen in sets.items()},
            values={name: sorted(keys) for name, keys in values.items()},
            adjacent=sorted(adjacent),
        )


class SlotPriors:
    def __init__(self, counts: SlotCounts, labels: Sequence[Label]) -> None:
        self._sets = {n: {tuple(s): count for s, count in seen} for n, seen in counts.sets.items()}
        self._labels = len(labels)
        self.adjacent = {(one, other) for one, other in counts.adjacent}
        self._present, self._repeated = Counter[int](), Counter[int]()
        for slots, count in (pair for seen in self._sets.values() for pair in seen.items()):
            for label, times in Counter(slots).items():
                self._present[label] += count * times
                self._repeated[label] += count * (times - 1)
        self.lists = {n for n in self._present if self._repeated[n] > LIST_SHARE * self._present[n]}
        """The labels that often come several times in one example, as toppings do."""
        self.adjacent |= {(label, label) for label in self.lists}
        self.log_probability = lru_cache(maxsize=4096)(self._log_probability)

    def examples_with(self, intent: str | None, slots: SlotSet) -> int:
        """How many examples of the intent have one of these labels."""
        seen = self._sets.get(intent or "", {})
        return sum(count for other, count in seen.items() if not {*slots}.isdisjoint(other))

    def _log_probability(self, intent: str | None, slots: SlotSet) -> float:
        """log P(set of slots | intent). Witten-Bell smoothing backs off to independent slots."""
        if not (seen := self._sets.get(intent or "")):
            return 0.0
        total, unseen = sum(seen.values()), 1 / (self._labels + 2)
        with_label = Counter[int]()
        for other, count in seen.items():
            with_label.update(dict.fromkeys(other, count))
        backoff = 0.0
        for label in {*with_label, *slots}:
            present = (with_label[label] + unseen) / (total + 1)
            again = (self._repeated[label] + unseen) / (self._present[label] + 1)
            if times := slots.count(label):
                backoff += math.log(present * (1 - again)) + (times - 1) * math.log(again)
            else:
                backoff += math.log(1 - present)
        if slots not in seen:
            return backoff + math.log(len(seen) / (total + len(seen)))
        return math.log((seen[slots] + len(seen) * math.exp(backoff)) / (total + len(seen)))

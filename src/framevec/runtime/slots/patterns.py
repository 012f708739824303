"""Which slots come together. A combination that an intent never had is probably a misreading."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from framevec.data import Example, Label
from framevec.runtime.slots.bio import TokenSpan

Pattern = tuple[int, ...]
"""The labels of a text's spans, sorted."""

REPEAT_COST = 1.5
"""A label that comes twice in a new pattern is mostly one value, broken in two."""
MAX_COST = 4.0


def patterns_of(
    examples: Iterable[Example], labels: Mapping[Label, int]
) -> dict[str, tuple[float, list[Pattern]]]:
    """For each intent, the chance of a new pattern (by Good and Turing) and the known ones."""
    counts = defaultdict[str, Counter[Pattern]](Counter)
    for example in examples:
        known = (labels[span.label] for span in example.slots if span.label in labels)
        counts[example.intent or ""][tuple(sorted(known))] += 1
    return {
        intent: (([*seen.values()].count(1) + 0.5) / (seen.total() + 1), sorted(seen))
        for intent, seen in counts.items()
    }


class Patterns:
    def __init__(
        self,
        trained: Mapping[str, tuple[float, list[Pattern]]],
        added: Iterable[Example],
        intents: Sequence[str | None],
        labels: Mapping[Label, int],
    ) -> None:
        self._known: dict[int, tuple[float, set[Pattern]]] = {}
        shown = patterns_of(added, labels)
        for row, intent in enumerate(name or "" for name in intents):
            if intent in trained:
                novelty, seen = trained[intent]
                self._known[row] = novelty, {*map(tuple, seen), *shown.get(intent, (0, []))[1]}

    def cost(self, intent: int, runs: Iterable[TokenSpan]) -> float:
        """In log odds."""
        novelty, seen = self._known.get(intent, (None, ()))
        pattern = tuple(sorted([run.label for run in runs]))
        if novelty is None or pattern in seen:
            return 0.0
        return min(REPEAT_COST * (len(pattern) - len({*pattern})) - math.log(novelty), MAX_COST)

"""Which slots come together. Where the tagger is torn, a combination that it has seen wins."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from framevec.data import Example, Label
from framevec.runtime.tags import Decoder

Pattern = tuple[int, ...]
"""The labels of a text's spans, sorted."""

REPEAT_COST = 1.5
"""A label that comes twice in a new pattern is mostly one value, broken in two."""
MOST_COST = 4.0
"""In log odds. A tagger that is surer than this has its way."""
WINNING_MARGIN = 0.1
RIVALS = 8
MOST_UNITS = 100
"""A longer text holds several requests, whose slots make no one pattern."""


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
        decoder: Decoder,
    ) -> None:
        self._decoder = decoder
        self._known: dict[int, tuple[float, set[Pattern]]] = {}
        shown = patterns_of(added, labels)
        for row, intent in enumerate(name or "" for name in intents):
            if intent in trained:
                novelty, seen = trained[intent]
                self._known[row] = novelty, {*map(tuple, seen), *shown.get(intent, (0, []))[1]}

    def decode(self, scores: np.ndarray, intent: int) -> tuple[list[int], np.ndarray]:
        """The best tags under this intent, and tag log probabilities by which they are the best."""
        tags = self._decoder.best(scores)
        if intent not in self._known or len(tags) > MOST_UNITS:
            return tags, scores
        if not (cost := self._cost(tags, intent)):
            return tags, scores
        if not (rivals := self._decoder.rivals(scores, tags, cost, RIVALS)):
            return tags, scores
        score, winner = max(rivals, key=lambda rival: rival[0] - self._cost(rival[1], intent))
        if winner != tags:
            scores = scores.copy()
            scores[range(len(winner)), winner] += rivals[0][0] - score + WINNING_MARGIN
            scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return winner, scores

    def _cost(self, tags: list[int], intent: int) -> float:
        novelty, seen = self._known[intent]
        pattern = tuple(sorted([tag // 2 for tag in tags if tag % 2]))
        if pattern in seen:
            return 0.0
        return min(REPEAT_COST * (len(pattern) - len({*pattern})) - math.log(novelty), MOST_COST)

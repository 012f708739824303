"""Which slots go with which intent. A slot that its intent never had needs more evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from framevec.data import Example, Label

OPEN_MINDED = 2
"""An intent with this many examples has shown half of what there is to see."""
FIRMNESS = 3
MIN_ODDS = 0.002


def habits_of(
    examples: Iterable[Example], labels: Mapping[Label, int]
) -> dict[str, tuple[int, list[int]]]:
    """For each intent, its number of examples and the labels in them."""
    sizes = Counter[str]()
    seen: dict[str, set[int]] = {}
    for example in examples:
        if example.intent is not None:
            sizes[example.intent] += 1
            known = (labels[span.label] for span in example.slots if span.label in labels)
            seen.setdefault(example.intent, set()).update(known)
    return {intent: (size, sorted(seen[intent])) for intent, size in sizes.items()}


class Habits:
    def __init__(
        self,
        trained: Mapping[str, tuple[int, list[int]]],
        added: Iterable[Example],
        intents: Sequence[str | None],
        labels: Mapping[Label, int],
    ) -> None:
        """Added examples only allow more, since they often come without their slots marked."""
        self._doubts = np.zeros((len(intents), 2 * len(labels) + 1), np.float32)
        shown = habits_of(added, labels)
        for doubts, intent in zip(self._doubts[:, 1::2], intents, strict=True):
            if intent is not None and intent in trained:
                size, seen = trained[intent]
                doubts[:] = 1 - max((OPEN_MINDED / (size + OPEN_MINDED)) ** FIRMNESS, MIN_ODDS)
                doubts[seen + shown.get(intent, (0, []))[1]] = 0
        self._doubts = np.ascontiguousarray(self._doubts.T)
        self._has_doubts = self._doubts.any()

    def weigh(self, scores: np.ndarray, intent_probabilities: np.ndarray) -> np.ndarray:
        """Tag log probabilities, given how likely each intent is."""
        if not self._has_doubts:
            return scores
        odds = 1 - np.vecdot(self._doubts, intent_probabilities.astype(np.float32))
        return scores + np.log(odds / np.vecdot(np.exp(scores), odds)[:, None])

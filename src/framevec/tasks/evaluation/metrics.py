"""Measures, as plain functions of counts and lists."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

Key = TypeVar("Key", bound=Hashable)


class Scores(NamedTuple):
    """The scores of one class, and how many of it were expected."""

    precision: float
    recall: float
    f1: float
    support: int

    @staticmethod
    def of(right: int, found: int, expected: int) -> "Scores":
        """From the numbers of items that were right, found and expected."""
        f1 = 2 * right / max(found + expected, 1)
        return Scores(right / max(found, 1), right / max(expected, 1), f1, expected)


Items = set[tuple[str, object]]
"""What was expected or found in one utterance: each a class, and what tells two of it apart."""


def class_scores(pairs: Iterable[tuple[Items, Items]]) -> tuple[Scores, dict[str, Scores]]:
    """From (expected, found) pairs, the scores over all classes together, and those of each."""
    right, found, expected = Counter[str](), Counter[str](), Counter[str]()
    for wanted, given in pairs:
        for counts, items in ((right, wanted & given), (found, given), (expected, wanted)):
            counts.update(name for name, _ in items)
    each = {n: Scores.of(right[n], found[n], expected[n]) for n in sorted(expected | found)}
    return Scores.of(right.total(), found.total(), expected.total()), each


def share(flags: Iterable[bool]) -> float | None:
    """The fraction that is true, or None if there are none."""
    flags = list(flags)
    return sum(flags) / len(flags) if flags else None


def vote(nearest_first: Sequence[Key]) -> Key:
    """The commonest label. Of equally common ones, the nearest wins."""
    return Counter(nearest_first).most_common(1)[0][0]


def calibration_error(confidences: Sequence[float], right: Sequence[bool], bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in equal bins."""
    places = np.minimum((np.array(confidences) * bins).astype(int), bins - 1)
    gaps = np.bincount(places, np.array(confidences) - np.array(right))
    return float(np.abs(gaps).sum() / len(confidences))


def auroc(positives: Sequence[float], negatives: Sequence[float]) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative."""
    ordered = np.sort(negatives)
    below = [np.searchsorted(ordered, positives, side) for side in ("left", "right")]
    return float(np.mean(below) / len(negatives))  # A tie counts half.


def mcnemar(only_first: int, only_second: int) -> float:
    """McNemar's exact two-sided p-value, from the cases that only one system gets right."""
    total = only_first + only_second
    ways = tail = 1
    for count in range(min(only_first, only_second)):
        ways = ways * (total - count) // (count + 1)
        tail += ways
    return min(2 * tail / 2**total, 1.0)

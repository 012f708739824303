"""A text as a bag of words, and the linear classifiers that read such bags."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from framevec.runtime.slots.bio import TokenSpan
from framevec.runtime.units import Units, split_units

STEM_LETTERS = 5
NEGATED = "¬"
NEGATING_PREFIX = re.compile(r"(?:un|non|in|dis)(?=.{4})")
NEGATION_REACH = 4
"""How many words a negator governs, unless the clause ends sooner."""

# The "t" is what is left of "don't" or "isn't".
NEGATORS = {
    *("no", "not", "t", "dont", "non", "never", "without", "except", "excluding", "nothing", "nor"),
    *(
        "sin",
        "excepto",
        "nicht",
        "kein",
        "keine",
        "keinen",
        "ohne",
        "ausser",
        "pas",
        "sans",
        "sauf",
    ),
    *"不没别无非",
}
_CLAUSE_ENDS = {*",.;:!?，。", "but", "and", "so"}


def stems_of(words: Sequence[str]) -> list[str]:
    """A stem for each folded word, marked where a negator governs it (Das and Chen, 2001)."""
    stems, reach = [], 0
    for at, word in enumerate(words):
        stem = (word.removesuffix("s") if len(word) > 3 else word)[:STEM_LETTERS]
        stem = "0" if word.isdigit() else stem
        if word in NEGATORS and (word != "t" or words[at - 1] in "'’"):
            reach = NEGATION_REACH
        elif word in _CLAUSE_ENDS:
            reach = 0
        elif reach:
            stem, reach = NEGATED + stem, reach - 1
        stems.append(stem)
    return stems


class Words:
    """The words of a text as training splits them, where a parse may have joined "pet-friendly"."""

    def __init__(self, units: Units) -> None:
        self.words: list[str] = []
        self._firsts = [0]
        for unit in units.folded():
            is_one = len(unit) == 1 or unit.isalpha()
            self.words += [unit] if is_one else split_units(unit).folded() or [unit]
            self._firsts.append(len(self.words))
        self.stems = stems_of(self.words)
        self.features = features_of(self.stems)

    def first_stem(self, span: TokenSpan) -> str:
        return self.stems[self._firsts[span.first]]

    def outside(self, spans: Iterable[TokenSpan]) -> list[tuple[str, str]]:
        """Each word that is in none of these spans, with its stem."""
        pairs = [*zip(self.words, self.stems, strict=True)]
        for span in reversed([*spans]):
            del pairs[self._firsts[span.first] : self._firsts[span.stop]]
        return pairs


def features_of(stems: Sequence[str]) -> set[str]:
    """Single stems, and pairs of neighbours."""
    return {*stems, *map(" ".join, pairwise(stems))}


@dataclass(frozen=True)
class Classifiers:
    """Multinomial logistic regressions that share their features."""

    features: list[str]
    weights: np.ndarray
    """[1 + features, classifiers, classes]. The first row is the bias."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features, 1)}

    def __call__(self, features: Iterable[str]) -> list[list[float]]:
        """For each classifier, the probability of each class."""
        rows = sorted(filter(None, map(self.rows.get, features)))
        logits = self.weights[[0, *rows]].sum(axis=0)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return (odds / odds.sum(axis=1, keepdims=True)).tolist()

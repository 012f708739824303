"""Intrinsic quality: analogies, word pairs, unseen words and word-in-context."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from framevec.data import DataError
from framevec.words.embeddings import Embeddings, unit
from framevec.words.io.wordsets import Analogy, Pair, WordSets
from framevec.words.tokens import folded
from framevec.words.wic import WicScore

_COSINES_AT_ONCE = 1 << 23
_MAX_MISSPELLINGS = 500
_SHORTEST_MISSPELLED = 6
_NEIGHBOURS = 10


class Score(NamedTuple):
    """An accuracy or a correlation, and how many of a set's items had vectors."""

    value: float | None
    """Measured on the covered items alone. None if they are too few."""
    covered: int
    total: int

    @property
    def coverage(self) -> float | None:
        """The share of the items that had vectors."""
        return self.covered / self.total if self.total else None


@dataclass(frozen=True)
class Evaluation:
    """The scores of one set of vectors. `pairs` are Spearman correlations, by file."""

    method: str | None
    analogy: Score
    sections: dict[str, Score] = field(repr=False)
    pairs: dict[str, Score]
    unseen: Score
    """How often a word of the pairs is among the ten nearest to itself with a letter left out."""
    wic: WicScore | None

    def to_json(self) -> dict[str, Any]:
        """The object that `words eval --json` prints."""
        return {
            "method": self.method,
            "analogy": self.analogy.value,
            "analogy_coverage": self.analogy.coverage,
            "sections": {name: score.value for name, score in self.sections.items()},
            "sections_coverage": {name: score.coverage for name, score in self.sections.items()},
            "pairs": {name: score.value for name, score in self.pairs.items()},
            "pairs_coverage": {name: score.coverage for name, score in self.pairs.items()},
            "unseen": self.unseen.value,
            "unseen_coverage": self.unseen.coverage,
            "wic": self.wic and self.wic.accuracy,
            "wic_threshold": self.wic and self.wic.threshold,
        }


def evaluate(vectors: Embeddings, sets: WordSets, top: int) -> Evaluation:
    """Score vectors on the sets. Analogies are answered by 3CosAdd among the `top` words."""
    if top < 1:
        raise DataError(f"Analogies need at least the one commonest word, not {top}.")
    marks = _mark_analogies(vectors, sets.analogies, top) if sets.analogies else []
    sections: dict[str, list[bool | None]] = {}
    for question, mark in zip(sets.analogies, marks, strict=True):
        sections.setdefault(question.section, []).append(mark)
    return Evaluation(
        method=vectors.method,
        analogy=_accuracy(marks),
        sections={name: _accuracy(section) for name, section in sections.items()},
        pairs={name: _spearman(vectors, pairs) for name, pairs in sets.pairs.items()},
        unseen=_accuracy(_mark_misspellings(vectors, sets)),
        wic=sets.wic.score(vectors) if sets.wic else None,
    )


def _mark_misspellings(vectors: Embeddings, sets: WordSets) -> list[bool | None]:
    """Whether each word is near its misspelling. None if there is no such pair of vectors."""
    listed = {word for pairs in sets.pairs.values() for pair in pairs for word in pair[:2]}
    words = sorted(word for word in listed if len(word) >= _SHORTEST_MISSPELLED)

    def mark(word: str) -> bool | None:
        typo = word[: len(word) // 2] + word[len(word) // 2 + 1 :]
        if (row := vectors.row(word)) is None or typo in vectors:
            return None
        if (vector := vectors.get(typo)) is None:
            return None
        return vectors.words[row] in dict(vectors.nearest(vector, _NEIGHBOURS))

    return [mark(word) for word in words[:: len(words) // _MAX_MISSPELLINGS + 1]]


def _mark_analogies(vectors: Embeddings, questions: list[Analogy], top: int) -> list[bool | None]:
    """Whether each is answered rightly, or None if a word of it is not among the `top`.

    Case is ignored: a word stands for its commonest form, and any form of the answer is right.
    """
    known = vectors.folded_rows
    rows = np.array([[known.get(folded(word), top) for word in each[1:]] for each in questions])
    covered = np.flatnonzero((rows < top).all(axis=1))
    candidates = unit(vectors.matrix[:top])
    commonest_form = np.array([known[folded(word)] for word in vectors.words[:top]])
    other_forms = np.flatnonzero(commonest_form != np.arange(len(candidates)))
    marks: list[bool | None] = [None] * len(questions)
    size = max(_COSINES_AT_ONCE // len(candidates), 1)
    for start in range(0, len(covered), size):
        batch = covered[start : start + size]
        a, b, c, answer = rows[batch].T
        cosines = (candidates[b] - candidates[a] + candidates[c]) @ candidates.T
        for given in (a, b, c):
            cosines[np.arange(len(batch)), given] = -np.inf
            question, variant = np.nonzero(given[:, None] == commonest_form[other_forms])
            cosines[question, other_forms[variant]] = -np.inf
        for place, right in zip(batch, commonest_form[cosines.argmax(1)] == answer, strict=True):
            marks[place] = bool(right)
    return marks


def _accuracy(marks: list[bool | None]) -> Score:
    covered = len(marks) - marks.count(None)
    return Score(marks.count(True) / covered if covered else None, covered, len(marks))


def _spearman(vectors: Embeddings, pairs: list[Pair]) -> Score:
    """Spearman's correlation between the given scores and the cosines. Case is ignored."""

    def vector(word: str) -> np.ndarray | None:
        row = vectors.folded_rows.get(folded(word))
        return vectors.get(word) if row is None else vectors.matrix[row]

    scores, cosines = [], []
    for pair in pairs:
        first, second = vector(pair.first), vector(pair.second)
        if first is not None and second is not None:
            scores.append(pair.score)
            cosines.append(float(unit(first) @ unit(second)))
    if len(set(scores)) < 2 or len(set(cosines)) < 2:
        return Score(None, len(scores), len(pairs))
    correlation = np.corrcoef(_ranks(scores), _ranks(cosines))[0, 1]
    return Score(float(correlation), len(scores), len(pairs))


def _ranks(values: list[float]) -> np.ndarray:
    """Equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]

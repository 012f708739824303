"""Which intent an embedding is nearest to, how likely that is right, and whether it is in scope."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from framevec.runtime.encoder import unit
from framevec.runtime.storage import ModelFiles

EXEMPLARS = 2048
"""About how many examples a text is compared with, which keeps a parse fast on any data set."""
MIN_EXEMPLARS, MAX_EXEMPLARS = 16, 128
"""Of one intent."""

MAX_NEIGHBOURS = 4000
"""About how many examples have a say in whether an exemplar is contested."""
NEIGHBOUR_SCALE = 30.0
CONTESTED_SHRINK = 0.1
"""Times the prototype's share of a score, so nothing where the nearest example alone decides."""

_OUT_OF_SCOPE = {"oos", "outofscope", "outofdomain", "nlufallback", "fallback", "none"}
_OUT_OF_SCOPE |= {"defaultfallbackintent", "fallbackintent", "amazonfallbackintent"}


def means_out_of_scope(intent: str | None) -> bool:
    """Whether this is a name under which vendors and data sets collect out-of-scope examples."""
    return "".join(filter(str.isalnum, intent or "")).lower() in _OUT_OF_SCOPE


@dataclass(frozen=True)
class Calibration:
    """How cosines become probabilities: a softmax, faded by a sigmoid around the threshold."""

    scale: float
    """Turns similarities into logits."""
    threshold: float
    """The familiarity below which a text is out of scope."""
    width: float
    """How gradually confidence fades. It is halved this far below the threshold."""
    neighbour_weight: float
    """The share of an intent's score that comes from its nearest example, not its prototype."""

    def probabilities(self, scores: np.ndarray, familiarity: np.ndarray | float) -> np.ndarray:
        """From the intents' scores along the last axis, and the best of them."""
        odds = np.exp(self.scale * (scores.astype(np.float64) - familiarity))
        unfamiliarity = np.exp(np.minimum((self.threshold - familiarity) / self.width - 1, 50))
        return odds / (np.add.reduce(odds, axis=-1, keepdims=True) * (1 + unfamiliarity))


class IntentScores(NamedTuple):
    probabilities: np.ndarray
    """One for each intent. What they lack of 1 is the chance that none of them is meant."""
    familiarity: float
    """The best intent's score: a cosine."""


@dataclass(frozen=True)
class Intents:
    """The intent classifier: cosines to each intent's prototype and to its nearest exemplar."""

    names: list[str | None]
    prototypes: np.ndarray
    """The mean embedding of each intent."""
    exemplars: np.ndarray
    """Embeddings of examples, grouped by intent. A contested one is shorter, so it counts less."""
    first_exemplars: np.ndarray
    calibration: Calibration

    @classmethod
    def of(
        cls,
        labels: Sequence[str | None],
        embeddings: np.ndarray,
        calibration: Calibration,
        always: Collection[int] = (),
    ) -> Intents:
        """From the examples' intents and embeddings. The rows in `always` all become exemplars."""
        rows: dict[str | None, list[int]] = {}
        for row, label in enumerate(labels):
            rows.setdefault(label, []).append(row)
        if len(rows) > 1:
            rows.pop(None, None)
        names = sorted(rows, key=str)
        most = min(max(EXEMPLARS // len(names), MIN_EXEMPLARS), MAX_EXEMPLARS)
        exemplars = []
        shrink = CONTESTED_SHRINK * (1 - calibration.neighbour_weight)
        stride = len(labels) // MAX_NEIGHBOURS + 1
        neighbours, their_intents = embeddings[::stride], np.array(labels[::stride], object)
        for name in names:
            spread = _farthest_points(embeddings[rows[name]], most)
            kept = [row for at, row in enumerate(rows[name]) if at in spread or row in always]
            lengths = 1 - shrink * _disagreement(
                embeddings[kept] @ neighbours.T, their_intents == name
            )
            lengths[[row in always for row in kept]] = 1
            exemplars.append(embeddings[kept] * lengths[:, None])
        centres = [embeddings[rows[name]].mean(axis=0) for name in names]
        first_exemplars = np.cumsum([0, *map(len, exemplars[:-1])])
        return cls(
            names, unit(np.stack(centres)), np.vstack(exemplars), first_exemplars, calibration
        )

    @classmethod
    def open(cls, files: ModelFiles) -> Intents:
        record = files.record("intents")
        prototypes, exemplars = files.array("prototypes"), files.array("anchors")
        calibration = Calibration(**record["calibration"])
        return cls(
            record["names"], prototypes, exemplars, np.array(record["first_anchors"]), calibration
        )

    def store(self, files: ModelFiles) -> None:
        record = {"names": self.names, "first_anchors": self.first_exemplars.tolist()}
        files.put_record("intents", record | {"calibration": vars(self.calibration)})
        files.put_array("prototypes", self.prototypes)
        files.put_array("anchors", self.exemplars)

    @property
    def width(self) -> int:
        return self.prototypes.shape[1]

    def certain_of(self, intent: str | None) -> np.ndarray:
        """Probabilities that leave no doubt. All are 0 if the intent is not among the names."""
        return np.array([name == intent for name in self.names], np.float32)

    def scores(self, embedding: np.ndarray) -> np.ndarray:
        # vecdot stays on this thread, where a matrix product would wake BLAS's own.
        nearest = np.maximum.reduceat(np.vecdot(self.exemplars, embedding), self.first_exemplars)
        weight = self.calibration.neighbour_weight
        return weight * nearest + (1 - weight) * np.vecdot(self.prototypes, embedding)

    def classify(
        self, embedding: np.ndarray, allowed: Collection[str] | None = None
    ) -> IntentScores:
        """With `allowed`, the other intents count as if the model did not have them."""
        scores = self.scores(embedding)
        if allowed is not None:
            scores[[name not in allowed for name in self.names]] = -np.inf
        familiarity = max(scores.tolist())
        return IntentScores(self.calibration.probabilities(scores, familiarity), familiarity)


def _disagreement(cosines: np.ndarray, agrees: np.ndarray) -> np.ndarray:
    """0 for an example among its own kind, and more where its neighbours are labelled otherwise."""
    nearness = np.exp(NEIGHBOUR_SCALE * (cosines - 1))
    support, dissent = nearness[:, agrees].sum(axis=1), nearness[:, ~agrees].sum(axis=1)
    return np.log1p(dissent / support.clip(min=1))


def _farthest_points(vectors: np.ndarray, count: int) -> set[int]:
    """The rows of up to `count` vectors that cover the rest: each is farthest from those before."""
    if len(vectors) <= count:
        return set(range(len(vectors)))
    chosen = set()
    closeness = np.full(len(vectors), -np.inf)
    for _ in range(count):
        farthest = int(closeness.argmin())
        chosen.add(farthest)
        closeness = np.maximum(closeness, np.vecdot(vectors, vectors[farthest]))
    return chosen

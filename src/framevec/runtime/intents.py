"""Which intent a wording is nearest to, how likely that is right, and whether it is in scope."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from framevec.runtime.encoder import unit
from framevec.runtime.storage import ModelFiles

ANCHORS = 2048
"""About how many examples a text is compared with, which keeps a parse fast on any data set."""
MIN_ANCHORS_AN_INTENT, MAX_ANCHORS_AN_INTENT = 16, 128

WITNESSES = 4000
"""About how many examples have a say in whether an anchor is contested."""
WITNESS_SCALE = 30.0
CONTESTED_SHRINK = 0.1
"""Times the prototype's share of a score, so nothing where the nearest example alone decides."""

_OUT_OF_SCOPE = {"oos", "outofscope", "outofdomain", "nlufallback", "fallback", "none"}
_OUT_OF_SCOPE |= {"defaultfallbackintent", "fallbackintent", "amazonfallbackintent"}


def means_out_of_scope(intent: str | None) -> bool:
    """Whether this is a name under which vendors and data sets collect out-of-scope examples."""
    return "".join(filter(str.isalnum, intent or "")).lower() in _OUT_OF_SCOPE


@dataclass(frozen=True)
class Calibration:
    scale: float
    """Turns similarities into logits."""
    threshold: float
    """The familiarity below which a text is out of scope."""
    width: float
    """How gradually confidence fades. It is halved this far below the threshold."""
    neighbour_weight: float
    """The share of an intent's score that comes from its nearest example, not its prototype."""

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """From the intents' scores, along the last axis."""
        scores = scores.astype(np.float64)
        familiarity = scores.max(axis=-1, keepdims=True)
        odds = np.exp(self.scale * (scores - familiarity))
        strangeness = np.exp(np.minimum((self.threshold - familiarity) / self.width - 1, 50))
        return odds / (odds.sum(axis=-1, keepdims=True) * (1 + strangeness))


class IntentScores(NamedTuple):
    probabilities: np.ndarray
    """One for each intent. What they lack of 1 is the chance that none of them is meant."""
    familiarity: float
    """The best intent's score: a cosine."""


@dataclass(frozen=True)
class Intents:
    names: list[str | None]
    prototypes: np.ndarray
    """The mean wording of each intent."""
    anchors: np.ndarray
    """Wordings of examples, grouped by intent. A contested one is shorter, so it counts less."""
    first_anchors: np.ndarray
    calibration: Calibration

    @classmethod
    def gather(
        cls,
        labels: Sequence[str | None],
        embeddings: np.ndarray,
        calibration: Calibration,
        always: Collection[int] = (),
    ) -> Intents:
        """From the examples' intents and wordings. The rows in `always` all become anchors."""
        rows: dict[str | None, list[int]] = {}
        for row, label in enumerate(labels):
            rows.setdefault(label, []).append(row)
        if len(rows) > 1:
            rows.pop(None, None)
        names = sorted(rows, key=str)
        most = min(max(ANCHORS // len(names), MIN_ANCHORS_AN_INTENT), MAX_ANCHORS_AN_INTENT)
        anchors = []
        shrink = CONTESTED_SHRINK * (1 - calibration.neighbour_weight)
        stride = len(labels) // WITNESSES + 1
        witnesses, testimony = embeddings[::stride], np.array(labels[::stride], object)
        for name in names:
            spread = _spread(embeddings[rows[name]], most)
            kept = [row for at, row in enumerate(rows[name]) if at in spread or row in always]
            lengths = 1 - shrink * _dissent(embeddings[kept] @ witnesses.T, testimony == name)
            lengths[[row in always for row in kept]] = 1
            anchors.append(embeddings[kept] * lengths[:, None])
        centres = [embeddings[rows[name]].mean(axis=0) for name in names]
        first_anchors = np.cumsum([0, *map(len, anchors[:-1])])
        return cls(names, unit(np.stack(centres)), np.vstack(anchors), first_anchors, calibration)

    @classmethod
    def open(cls, files: ModelFiles) -> Intents:
        record = files.record("intents")
        prototypes, anchors = files.array("prototypes"), files.array("anchors")
        calibration = Calibration(**record["calibration"])
        return cls(
            record["names"], prototypes, anchors, np.array(record["first_anchors"]), calibration
        )

    def store(self, files: ModelFiles) -> None:
        record = {"names": self.names, "first_anchors": self.first_anchors.tolist()}
        files.put_record("intents", record | {"calibration": vars(self.calibration)})
        files.put_array("prototypes", self.prototypes)
        files.put_array("anchors", self.anchors)

    @property
    def width(self) -> int:
        return self.prototypes.shape[1]

    def certain_of(self, intent: str | None) -> np.ndarray:
        """Probabilities that leave no doubt. All are 0 if the intent is not among the names."""
        return np.array([name == intent for name in self.names], np.float32)

    def scores(self, embedding: np.ndarray) -> np.ndarray:
        # vecdot stays on this thread, where a matrix product would wake BLAS's own.
        nearest = np.maximum.reduceat(np.vecdot(self.anchors, embedding), self.first_anchors)
        weight = self.calibration.neighbour_weight
        return weight * nearest + (1 - weight) * np.vecdot(self.prototypes, embedding)

    def believe(self, embedding: np.ndarray) -> IntentScores:
        scores = self.scores(embedding)
        return IntentScores(self.calibration.probabilities(scores), float(scores.max()))


def _dissent(cosines: np.ndarray, agrees: np.ndarray) -> np.ndarray:
    """0 for an example among its own kind, and more where its neighbours are labelled otherwise."""
    nearness = np.exp(WITNESS_SCALE * (cosines - 1))
    support, dissent = nearness[:, agrees].sum(axis=1), nearness[:, ~agrees].sum(axis=1)
    return np.log1p(dissent / support.clip(min=1))


def _spread(vectors: np.ndarray, count: int) -> set[int]:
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

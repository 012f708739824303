"""Finding the intents that a model lacks: clusters of log lines that its examples don't cover."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from framevec.data.text import find_units, fold
from framevec.runtime.encoder import unit
from framevec.tasks.auditing.items import NEW_INTENT_PREFIX
from framevec.tasks.discovery.knn import blocks, communities, nearest

NEIGHBOURS = 10
MIN_COSINE = 0.55
MIN_LINES = 5
REFUSED_SHARE = 0.2
"""Where this share of a cluster is refused, the rest of it is likely misread too."""
DISTANCE_RATIO = 1.4
"""An uncovered cluster's lines are this many times as far from any example as from its centre."""
ISOLATED_QUANTILE = 0.1
"""They are also as far from any example as this share of the examples are from each other."""
SAMPLED_EXAMPLES = 1000
KEY_WORDS = 5


@dataclass(frozen=True)
class Group:
    """Like lines that the model's examples don't cover: a candidate for a new intent."""

    intent: str
    """The proposed name, made from the key words."""
    key_words: list[str]
    texts: list[str]
    """The most typical first."""
    nearest_intent: str | None = None
    """What the model reads most of the lines as, in case they belong there."""

    def __repr__(self) -> str:
        return f"<Group {self.intent} of {len(self.texts)} lines>"

    def to_json(self) -> dict[str, Any]:
        """A summary with the size and the five most typical lines."""
        return {
            "intent": self.intent,
            "key_words": self.key_words,
            "size": len(self.texts),
            "examples": self.texts[:5],
            "nearest_intent": self.nearest_intent,
        }


def uncovered_clusters(
    embeddings: np.ndarray, refused: np.ndarray, covered: np.ndarray, examples: np.ndarray
) -> list[dict[int, float]]:
    """Clusters of lines, the largest first. Each maps its rows to their cosines to its centre.

    `refused` marks the lines that are out of scope, `covered` is each line's cosine to its nearest
    example, and `examples` are the examples' embeddings. A cluster's typical rows come first.
    """
    sample = examples[:: len(examples) // SAMPLED_EXAMPLES + 1]
    isolated = np.quantile(nearest(sample, examples, 2).cosines[:, -1], ISOLATED_QUANTILE)

    def uncovered(among: np.ndarray) -> Iterator[dict[int, float]]:
        for rows in (among[cluster] for cluster in _clusters(embeddings[among])):
            lines = embeddings[rows]
            typicality = np.vecdot(lines, unit(lines.sum(axis=0) - lines))
            coverage = covered[rows].mean()
            is_apart = (
                1 - coverage > DISTANCE_RATIO * (1 - typicality.mean()) and coverage < isolated
            )
            # A line that is nearer to an example than to the rest of its cluster belongs with that.
            kept = [at for at in np.argsort(-typicality) if typicality[at] > covered[rows[at]]]
            if (is_apart or refused[rows].mean() >= REFUSED_SHARE) and len(kept) >= MIN_LINES:
                yield dict(zip(rows[kept].tolist(), typicality[kept].tolist(), strict=True))

    clusters = list(uncovered(np.arange(len(embeddings))))
    # In large logs a rare topic shows only once the usual lines are out of the way.
    taken = [row for cluster in clusters for row in cluster]
    clusters += uncovered(np.setdiff1d(np.flatnonzero(refused), taken))
    return sorted(clusters, key=len, reverse=True)


def named(
    clusters: Iterable[Iterable[int]],
    texts: Sequence[str],
    read_as: Sequence[str | None],
    taken: Iterable[str],
    examples: Iterable[str],
) -> Iterator[Group]:
    """Name clusters of `texts` by the words that are most peculiar to each, avoiding `taken`.

    The `examples` count as other texts, so that a log of one topic is not named "can my".
    """
    everywhere = Counter(word for text in (*texts, *examples) for word in _words(text))
    names = set(taken)
    for rows in map(list, clusters):
        here = Counter(word for row in rows for word in _words(texts[row]))
        telling = sorted(here, key=lambda word: (-(here[word] ** 2) / everywhere[word], word))
        name = stem = NEW_INTENT_PREFIX + ("_".join(telling[:2]) or "intent")
        number = 1
        while name in names:
            number += 1
            name = f"{stem}_{number}"
        names.add(name)
        yield Group(
            intent=name,
            key_words=telling[:KEY_WORDS],
            texts=[texts[row] for row in rows],
            nearest_intent=Counter(read_as[row] for row in rows).most_common(1)[0][0],
        )


def _clusters(embeddings: np.ndarray) -> list[list[int]]:
    if not len(embeddings):
        return []
    sample = blocks(len(embeddings))[0]
    graph = nearest(embeddings[sample], embeddings[sample], NEIGHBOURS + 1)
    found = [rows for rows in communities(graph, MIN_COSINE) if len(rows) >= MIN_LINES]
    members = [sample[rows].tolist() for rows in found]
    # Lines outside the sample join the cluster of their nearest line in it.
    cluster_of = {
        row: cluster for cluster, rows in zip(members, found, strict=True) for row in rows
    }
    if len(rest := np.setdiff1d(np.arange(len(embeddings)), sample)):
        near = nearest(embeddings[rest], embeddings[sample], 1)
        for row, other, cosine in zip(rest, near.rows[:, 0], near.cosines[:, 0], strict=True):
            if cosine >= MIN_COSINE and other in cluster_of:
                cluster_of[other].append(row)
    return members


def _words(text: str) -> set[str]:
    folded = fold(text)
    return {folded[start:end] for start, end in find_units(folded) if folded[start].isalpha()}

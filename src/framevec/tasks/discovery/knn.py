"""The graph of nearest neighbours among unit vectors, and two algorithms on it."""

import heapq
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

BLOCK = 20_000
"""Vectors are compared within blocks of this size, so that time stays linear."""
_ROWS_AT_ONCE = 512


class Graph(NamedTuple):
    """The nearest neighbours of some vectors, and their cosines."""

    rows: np.ndarray
    """[vectors, k]: each vector's nearest, itself among them, the nearest first."""
    cosines: np.ndarray


def blocks(count: int) -> list[np.ndarray]:
    """The rows up to `count`, dealt evenly into blocks of at most `BLOCK`."""
    number = math.ceil(count / BLOCK)
    return [np.arange(first, count, number) for first in range(number)]


def nearest(queries: np.ndarray, vectors: np.ndarray, count: int) -> Graph:
    """For each query, the `count` vectors with the highest cosine, by exact search."""
    count = min(count, len(vectors))
    rows, cosines = [], []
    for first in range(0, len(queries), _ROWS_AT_ONCE):
        scores = queries[first : first + _ROWS_AT_ONCE] @ vectors.T
        best = np.argpartition(scores, -count, axis=1)[:, -count:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
        rows.append(best)
        cosines.append(np.take_along_axis(scores, best, 1))
    return Graph(np.vstack(rows), np.vstack(cosines))


def covering_gains(graph: Graph, weights: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """Each vector's gain at its turn in a lazy greedy solution of facility location.

    `covered` is each vector's cosine to the nearest one already chosen,
    and `weights` say how much each matters.
    """
    covered = covered.copy()

    def gain(row: int) -> float:
        near = graph.rows[row]
        return float(weights[near] @ np.maximum(graph.cosines[row] - covered[near], 0))

    gains = np.zeros(len(weights))
    # Gains only shrink, so one that is still the best when recomputed needs no look at the rest.
    waiting = sorted((-gain(row), row) for row in range(len(weights)))
    while waiting:
        _, row = heapq.heappop(waiting)
        gains[row] = gain(row)
        if waiting and gains[row] < -waiting[0][0]:
            heapq.heappush(waiting, (-float(gains[row]), row))
        else:
            covered[graph.rows[row]] = np.maximum(covered[graph.rows[row]], graph.cosines[row])
    return gains


def communities(graph: Graph, min_cosine: float, rounds: int = 10) -> list[list[int]]:
    """Cluster by label propagation: each vector keeps taking the label its neighbours favour."""
    links = [
        [(other, cosine) for other, cosine in zip(*near, strict=True) if cosine >= min_cosine]
        for near in zip(graph.rows.tolist(), graph.cosines.tolist(), strict=True)
    ]
    labels = list(range(len(links)))
    # Dense places go first, so that their labels spread outwards.
    order = np.argsort(-graph.cosines.sum(axis=1), kind="stable").tolist()
    for _ in range(rounds):
        for row in order:
            votes: dict[int, float] = defaultdict(float)
            for other, cosine in links[row]:
                if other != row:
                    votes[labels[other]] += cosine
            labels[row] = max(votes, key=votes.__getitem__, default=labels[row])
    groups: dict[int, list[int]] = {}
    for row in order:
        groups.setdefault(labels[row], []).append(row)
    return sorted(groups.values(), key=len, reverse=True)

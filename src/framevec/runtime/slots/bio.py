"""Spans as one tag for each unit, and back.

Tag 0 is outside any span. The label with index `n` begins at tag `2n + 1` and continues at
`2n + 2`.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from framevec.data import Label, Span
from framevec.data.text import Offsets

OUTSIDE = 0
UNSEEN_NEIGHBOURS = -4.0
"""The log probability charged where two labels touch that never did in training.

Mostly that is one long value which the tagger has broken in two.
"""
MAX_CLOSE_TAGS = 30
"""With more than these in play the tagger is lost, and a few rivals are slow and tell little."""


class TokenSpan(NamedTuple):
    """A label over the units from `first` up to, but not including, `stop`."""

    label: int
    first: int
    stop: int

    def overlaps(self, other: "TokenSpan") -> bool:
        return self.first < other.stop and other.first < self.stop


def begin_tag(label: int) -> int:
    return 2 * label + 1


def tags_of(spans: Iterable[Span], offsets: Offsets, labels: Mapping[Label, int]) -> list[int]:
    """The tag of each unit. A unit belongs to a span that touches it."""
    tags = [OUTSIDE] * len(offsets)
    for span in spans:
        touched = [
            at for at, (start, end) in enumerate(offsets) if start < span.end and span.start < end
        ]
        for at in touched:
            tags[at] = begin_tag(labels[span.label]) + (at != touched[0])
    return tags


def token_spans(tags: Sequence[int]) -> list[TokenSpan]:
    runs: list[TokenSpan] = []
    for at, tag in enumerate(tags):
        if tag % 2:
            runs.append(TokenSpan(tag // 2, at, at + 1))
        elif tag:
            runs[-1] = TokenSpan(runs[-1].label, runs[-1].first, at + 1)
    return runs


def neighbours(runs: Iterable[TokenSpan]) -> list[tuple[int, int]]:
    """The labels of each two runs that have no unit between them."""
    ordered = sorted(runs, key=lambda run: run.first)
    return [(one.label, other.label) for one, other in pairwise(ordered) if one.stop == other.first]


class Decoder:
    """Picks well-formed tags for log probabilities of shape [units, tags]."""

    def __init__(self, labels: int, seen_neighbours: Iterable[Sequence[int]]) -> None:
        self.neighbour_costs = np.full((labels, labels), UNSEEN_NEIGHBOURS)
        for first, second in seen_neighbours:
            self.neighbour_costs[first, second] = 0
        self._steps = np.zeros((2 * labels + 1, 2 * labels + 1))  # [from tag, to tag]
        self._steps[1:, 1::2] = self.neighbour_costs.repeat(2, axis=0)
        self._steps[0, 2::2] = -np.inf
        self._steps[1:, 2::2] = np.where(np.eye(labels).repeat(2, axis=0), 0, -np.inf)

    def best(self, scores: np.ndarray) -> list[int]:
        tags = scores.argmax(axis=1).tolist()
        if any(map(self._steps.item, [OUTSIDE, *tags], tags)):
            return self.likeliest(scores, 1)[0][1]
        return tags

    def likeliest(self, scores: np.ndarray, count: int) -> list[tuple[float, list[int]]]:
        """The `count` best sequences with their log probabilities."""
        return _viterbi(scores, self._steps, count)

    def rivals(
        self, scores: np.ndarray, best: list[int], within: float, count: int
    ) -> list[tuple[float, list[int]]]:
        """`likeliest`, among the tags that come this close to `best`, if there are a few."""
        close = scores >= scores[range(len(best)), best][:, None] - within
        if not 0 < np.count_nonzero(close) - len(best) <= MAX_CLOSE_TAGS:
            return []
        close[0, OUTSIDE] = True
        tags = np.flatnonzero(close.any(axis=0))
        found = _viterbi(scores[:, tags], self._steps[np.ix_(tags, tags)], count)
        return [(score, tags[path].tolist()) for score, path in found]


def _viterbi(scores: np.ndarray, steps: np.ndarray, count: int) -> list[tuple[float, list[int]]]:
    # A path is known by its last tag and its rank among those that end so: tag * count + rank.
    steps = steps.T.repeat(count, axis=1)
    totals = np.full(steps.shape[1], -np.inf)
    totals[OUTSIDE] = 0.0
    choices = []
    for unit_scores in scores:
        options = steps + totals
        if count == 1:
            before = options.argmax(axis=1, keepdims=True)
        else:
            before = np.argpartition(options, -count, axis=1)[:, -count:]
        totals = (np.take_along_axis(options, before, axis=1) + unit_scores[:, None]).ravel()
        choices.append(before.ravel())

    found = []
    for path in np.argsort(-totals)[:count].tolist():
        if (total := float(totals[path])) > -np.inf:
            tags = []
            for chosen in reversed(choices):
                tags.append(path // count)
                path = int(chosen[path])
            found.append((total, tags[::-1]))
    return found

"""The one score of a frame's slots, which `parse`, `nbest`, `rerank` and `audit` share.

It is a log-linear model over taggings, with the terms of `Weights`. A beam search over spans
finds the best taggings. One more hypothesis stands for all the rest, and a softmax over these
gives P(slots | intent, text).
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter, mul
from typing import NamedTuple

import numpy as np

from framevec.data import Label
from framevec.runtime.slots.bio import OUTSIDE, TokenSpan, begin_tag
from framevec.runtime.slots.gazetteer import Match
from framevec.runtime.slots.priors import SlotPriors

BEAM = 6
MARGIN = 5.0
"""The search drops a tag or a tagging whose log probability is this far below the best."""

IMPOSSIBLE = -4 * MARGIN
"""The log probability of what the model rules out, or has no name for."""
_FLOAT32_EPSILON = 2.0**-23
_SCORE, _STOP = itemgetter(0), attrgetter("stop")

Tagging = tuple[TokenSpan, ...]
"""Spans that do not overlap, in order."""


class Weights(NamedTuple):
    """The weight of each term. Training starts from these, and fits them to held-out examples."""

    tagger: float = 0.5
    """Of the tagger's log probability. Below 1, it is a temperature."""
    known: float = 0.6
    """Of each value that the examples or the dictionary have. A new value costs nothing."""
    listed: float = 1.0
    """More for each that a lookup table, a regex, a synonym or the user's names have."""
    slot_set: float = 0.27
    """Of log P(set of slots | intent)."""
    adjacency: float = -1.4
    """Of each two spans that touch, where their labels never did in the examples."""
    expected: float = 2.0
    """Of each slot that the bot has just asked for, counted once."""
    rest: float = -0.8
    """Of the hypothesis that the search missed the right tagging."""


class Scorer:
    """A model's weights and priors."""

    def __init__(self, weights: Weights, priors: SlotPriors, labels: Sequence[Label]) -> None:
        self.weights, self.priors, self.labels = weights, priors, labels
        self.labels_by_name: dict[str, list[int]] = {}
        for at, label in enumerate(labels):
            self.labels_by_name.setdefault(label.name, []).append(at)


class Lattice:
    """The spans that one text may have, each with its terms of the score."""

    def __init__(
        self,
        scorer: Scorer,
        scores: np.ndarray,
        matches: Mapping[Match, bool],
        expected: Collection[int] = (),
    ) -> None:
        """`scores` are the tagger's [units, tags] log probabilities, and `expected` are labels."""
        self.scorer, self.scores, self._expected = scorer, scores, expected
        self._outside: list[float] = scores[:, OUTSIDE].tolist()
        self._all_outside = sum(self._outside)
        self.known = {
            TokenSpan(label, first, stop): is_listed
            for (name, first, stop), is_listed in matches.items()
            for label in scorer.labels_by_name.get(name, ())
        }
        self._terms: dict[TokenSpan, tuple[float, float, float]] = {}

    def span_terms(self, span: TokenSpan) -> tuple[float, float, float]:
        """The tagger's log odds of the span against no span, and its next two terms."""
        if (terms := self._terms.get(span)) is None:
            label, first, stop = span
            tag, score = begin_tag(label), self.scores.item
            gain = score(first, tag) - sum(self._outside[first:stop])
            for at in range(first + 1, stop):
                gain += score(at, tag + 1)
            terms = self._terms[span] = gain, span in self.known, self.known.get(span, False)
        return terms

    def terms(self, tagging: Tagging, intent: str | None) -> Weights:
        """What each weight multiplies in the score of a tagging."""
        priors, gain, known, listed = self.scorer.priors, self._all_outside, 0.0, 0.0
        labels, adjacency, before = [], 0, None
        for span in tagging:
            own = self.span_terms(span)
            gain, known, listed = gain + own[0], known + own[1], listed + own[2]
            adjacency += self._is_new_pair(before, span)
            labels.append((before := span).label)
        slot_set = priors.log_probability(intent, tuple(sorted(labels)))
        expected = len({*labels}.intersection(self._expected)) if self._expected else 0
        return Weights(gain, known, listed, slot_set, adjacency, expected, 0.0)

    def score(self, tagging: Tagging, intent: str | None) -> float:
        return sum(map(mul, self.scorer.weights, self.terms(tagging, intent)))

    def search(self, count: int = BEAM, margin: float = MARGIN) -> list[Tagging]:
        """Up to `count` taggings, best first by the terms of spans and of their neighbours."""
        weights = self.scorer.weights
        # A hypothesis is its score, its last span, and the hypothesis that it extends.
        beam: list[tuple] = [(0.0, None, None)]
        stops, beams = [0], [beam]  # Each beam covers the units before its stop.
        spans = sorted(
            {*self._likely_spans(count, margin + MARGIN * bool(self._expected))}, key=_STOP
        )
        for stop, ending in groupby(spans, _STOP):
            options = [*beam]
            for span in ending:
                own = sum(map(mul, weights, self.span_terms(span)))
                own += weights.expected * (span.label in self._expected)
                for before in beams[bisect(stops, span.first) - 1]:
                    penalty = weights.adjacency * self._is_new_pair(before[1], span)
                    options.append((before[0] + own + penalty, span, before))
            options.sort(key=_SCORE, reverse=True)
            floor = options[0][0] - weights.tagger * margin
            beam = [option for option in options[:count] if option[0] >= floor]
            stops.append(stop)
            beams.append(beam)
        return [*map(_spans_of, beam)]

    def _is_new_pair(self, one: TokenSpan | None, other: TokenSpan) -> bool:
        if one is None or one.stop != other.first:
            return False
        return (one.label, other.label) not in self.scorer.priors.adjacent

    def _likely_spans(self, count: int, margin: float) -> list[TokenSpan]:
        """Those whose tags are among the best of their units, and plausible known values."""
        scores, spans = self.scores, []
        floor = np.maximum.reduce(scores, axis=1, keepdims=True) - margin
        if np.count_nonzero(likely := scores >= floor) > count * len(scores) / 2 < scores.size:
            likely &= scores >= np.sort(scores, axis=1)[:, -(count // 2 or 1), None]
        for span, is_listed in self.known.items():
            tag, first = begin_tag(span.label), span.first
            opening = max(scores.item(first, tag), scores.item(first, tag + 1))
            if is_listed or opening >= floor.item(first) - margin / 2:
                spans.append(span)
        tags_at: list[list[int]] = [[] for _ in range(len(scores) + 1)]
        for place in likely.ravel().nonzero()[0].tolist():
            tags_at[place // scores.shape[1]].append(place % scores.shape[1])
        firsts: dict[int, list[int]] = {}  # Where the open spans of each label began.
        for at, tags in enumerate(tags_at):
            before, firsts = firsts, {}
            for label, begun in before.items():
                if tags != [begin_tag(label) + 1]:
                    spans += [TokenSpan(label, first, at) for first in begun]
            for tag in tags:
                if tag != OUTSIDE:
                    label = (tag - 1) // 2
                    begun = [at] if tag % 2 else before.get(label, [at])[:count]
                    firsts[label] = begun + firsts[label] if label in firsts else begun
        return spans


def _spans_of(hypothesis: tuple) -> Tagging:
    spans = []
    while hypothesis[1]:
        _, span, hypothesis = hypothesis
        spans.append(span)
    return tuple(reversed(spans))


class Posterior:
    """P(tagging | intent, text) for any tagging, and the marginal of any span."""

    def __init__(self, lattice: Lattice, intent: str | None) -> None:
        self._lattice, self._intent = lattice, intent
        self.terms = {tagging: lattice.terms(tagging, intent) for tagging in lattice.search()}
        """Those of each tagging that the search found."""
        found = sum([math.exp(terms.tagger) for terms in self.terms.values()])
        self._missed = max(1 - found, _FLOAT32_EPSILON)
        weights = lattice.scorer.weights
        scores = [sum(map(mul, weights, terms)) for terms in self.terms.values()]
        self.best: Tagging = [*self.terms][scores.index(max(scores))]
        self.rest_terms = Weights(math.log(self._missed), *self.terms[self.best][1:-1], rest=1.0)
        scores.append(sum(map(mul, weights, self.rest_terms)) if lattice.scorer.labels else -np.inf)
        top = max(scores)
        total = top + math.log(sum([math.exp(score - top) for score in scores]))
        *found_logs, self._log_rest = [score - total for score in scores]
        self._logs = dict(zip(self.terms, found_logs, strict=True))

    def log_probability(self, tagging: Tagging) -> float:
        """Taggings that the search missed divide the rest as the tagger does, less any priors."""
        if (known := self._logs.get(tagging)) is not None:
            return known
        weights = self._lattice.scorer.weights
        own, best = self._lattice.terms(tagging, self._intent), self.terms[self.best]
        priors = sum(w * (a - b) for w, a, b in zip(weights[1:], own[1:], best[1:], strict=True))
        share = min(own.tagger - self.rest_terms.tagger, 0) + min(priors, 0)
        return min(self._log_rest + share, self._logs[self.best])

    def choice(self, right: Tagging) -> tuple[list[Weights], int]:
        """The terms of each hypothesis, and the index of the one that holds this tagging."""
        found = [*self.terms]
        index = found.index(right) if right in found else len(found)
        return [*self.terms.values(), self.rest_terms], index

    def marginals(self) -> list[float]:
        """For each span of the best tagging, the probability of all taggings that have it."""
        scores = self._lattice.scores
        scored, by_tagger = dict.fromkeys(self.best, 0.0), dict.fromkeys(self.best, 0.0)
        for tagging, terms in self.terms.items():
            probability, own = math.exp(self._logs[tagging]), math.exp(terms.tagger)
            for span in scored.keys() & tagging:
                scored[span] += probability
                by_tagger[span] += own
        marginals, rest = [], math.exp(self._log_rest)
        for span in self.best:
            label, first, stop = span
            tag = begin_tag(label)
            spelled = sum([scores.item(at, tag + (at > first)) for at in range(first, stop)])
            goes_on = math.exp(scores.item(stop, tag + 1)) if stop < len(scores) else 0.0
            share = (math.exp(spelled) * (1 - goes_on) - by_tagger[span]) / self._missed
            marginals.append(min(scored[span] + rest * min(max(share, 0.0), 1.0), 1.0))
        return marginals

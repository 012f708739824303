"""The one score of a frame's slots, which `parse`, `nbest`, `rerank` and `audit` share.

It is a log-linear model over taggings, with the terms of `Weights`. A beam search over spans
finds the best taggings. One more hypothesis stands for all the rest, and a softmax over these
gives P(slots | intent, text).
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from operator import itemgetter, mul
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
            gain = self.scores.item(first, begin_tag(label)) - sum(self._outside[first:stop])
            for at in range(first + 1, stop):
                gain += self.scores.item(at, begin_tag(label) + 1)
            terms = self._terms[span] = gain, span in self.known, self.known.get(span, False)
        return terms

    def terms(self, tagging: Tagging, intent: str | None) -> Weights:
        """What each weight multiplies in the score of a tagging."""
        priors = self.scorer.priors
        gain, known, listed = map(sum, zip((0, 0, 0), *map(self.span_terms, tagging), strict=True))
        return Weights(
            tagger=self._all_outside + gain,
            known=known,
            listed=listed,
            slot_set=priors.log_probability(intent, tuple(sorted([s.label for s in tagging]))),
            adjacency=sum([self._is_new_pair(*pair) for pair in pairwise(tagging)]),
            expected=len({s.label for s in tagging if s.label in self._expected}),
            rest=0.0,
        )

    def score(self, tagging: Tagging, intent: str | None) -> float:
        return sum(map(mul, self.scorer.weights, self.terms(tagging, intent)))

    def search(self, count: int = BEAM, margin: float = MARGIN) -> list[Tagging]:
        """Up to `count` taggings, best first by the terms of spans and of their neighbours."""
        weights = self.scorer.weights
        # A hypothesis is its score, its last span, and the hypothesis that it extends.
        beam: list[tuple] = [(0.0, None, None)]
        beams = [beam]  # Those that cover the units before each place.
        ending: dict[int, list[TokenSpan]] = {}
        for span in {*self._likely_spans(count, margin + MARGIN * bool(self._expected))}:
            ending.setdefault(span.stop, []).append(span)
        for stop in range(1, len(self.scores) + 1):
            if stop in ending:
                options = [*beam]
                for span in ending[stop]:
                    own = sum(map(mul, weights, self.span_terms(span)))
                    own += weights.expected * (span.label in self._expected)
                    for before in beams[span.first]:
                        is_new = before[1] and self._is_new_pair(before[1], span)
                        score = before[0] + own + (weights.adjacency if is_new else 0)
                        options.append((score, span, before))
                options.sort(key=itemgetter(0), reverse=True)
                floor = options[0][0] - weights.tagger * margin
                beam = [option for option in options[:count] if option[0] >= floor]
            beams.append(beam)
        return [*map(_spans_of, beam)]

    def _is_new_pair(self, one: TokenSpan, other: TokenSpan) -> bool:
        touch = one.stop == other.first
        return touch and (one.label, other.label) not in self.scorer.priors.adjacent

    def _likely_spans(self, count: int, margin: float) -> Iterable[TokenSpan]:
        """Those whose tags are among the best of their units, and plausible known values."""
        scores = self.scores
        floor = scores.max(axis=1, keepdims=True) - margin
        if np.count_nonzero(likely := scores >= floor) > count * len(scores) / 2 < scores.size:
            likely &= scores >= np.sort(scores, axis=1)[:, -(count // 2 or 1), None]
        for span, is_listed in self.known.items():
            opening = scores[span.first, begin_tag(span.label) : begin_tag(span.label) + 2]
            if is_listed or max(opening.tolist()) >= floor.item(span.first) - margin / 2:
                yield span
        tags_at: list[list[int]] = [[] for _ in scores]
        for at, tag in zip(*(axis.tolist() for axis in likely.nonzero()), strict=True):
            tags_at[at].append(tag)
        firsts: dict[int, list[int]] = {}  # Where the open spans of each label began.
        for at, tags in enumerate([*tags_at, [OUTSIDE]]):
            for label, begun in firsts.items():
                if tags != [begin_tag(label) + 1]:
                    yield from (TokenSpan(label, first, at) for first in begun)
            before, firsts = firsts, {}
            for tag in filter(None, tags):
                label = (tag - 1) // 2
                begun = [at] if tag % 2 else before.get(label, [at])[:count]
                firsts[label] = [*begun, *firsts.get(label, ())]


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
        self.rest_terms = self.terms[self.best]._replace(tagger=math.log(self._missed), rest=1.0)
        scores.append(sum(map(mul, weights, self.rest_terms)) if lattice.scorer.labels else -np.inf)
        total = float(np.logaddexp.reduce(scores))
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

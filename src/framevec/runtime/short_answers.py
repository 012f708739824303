"""Messages that are a slot's value and little else, such as "Boston" in answer to "Where to?".

They resemble no example, so they are recognised by the gazetteer or by what the bot asked for.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from framevec.data.typed_values import Value
from framevec.runtime.analysis import Analysis
from framevec.runtime.counts import Counts
from framevec.runtime.intents import Intents, IntentScores
from framevec.runtime.slots.bio import OUTSIDE, TokenSpan
from framevec.runtime.slots.scorer import Lattice, Posterior, Tagging
from framevec.runtime.slots.types import SlotTypes

MAX_CARRIER_WORDS = 3
"""Around the value in an answer, as in "I'd like Boston"."""
MIN_LIKENESS = 0.003
"""The tagger's probability of any slot, below which common words such as "why" are no answer."""

Found = tuple[Tagging, float] | None
"""A tagging and the confidence in it."""


class Answer(NamedTuple):
    tagging: Tagging
    confidence: float
    intent_scores: IntentScores


class ShortAnswers:
    def __init__(
        self,
        intents: Intents,
        threshold: float,
        counts: Counts,
        types: SlotTypes,
        is_token: Callable[[str], bool],
    ) -> None:
        self._intents, self._counts, self._types = intents, counts, types
        self._is_token = is_token
        self._sure = (1 + threshold) / 2

    def __call__(self, analysis: Analysis, posterior: Posterior) -> Answer | None:
        """How to read the text as a short answer, or None if the usual reading stands."""
        lattice, expected = analysis.lattice, analysis.context.expected
        pieces = analysis.encoding.units.pieces
        if not (expected or any(2 * (s.stop - s.first + 1) > len(pieces) for s in lattice.known)):
            return None
        words = [at for at, piece in enumerate(pieces) if any(map(str.isalnum, piece))]
        if not words or not (found := self._tagging(analysis, posterior, words)):
            return None
        tagging, confidence = found
        if tagging == posterior.best and analysis.is_familiar:
            return None
        # "Goodbye" stays a goodbye, though it is also the title of a song.
        is_sure = analysis.is_familiar and analysis.intent_scores.familiarity > self._sure
        if is_sure and not posterior.best and analysis.intent is not None:
            return None
        probabilities = self._intent_probabilities(analysis, tagging)
        is_wanted = expected or lattice.known.get(tagging[0])
        if probabilities.max() * confidence <= (0 if is_wanted else 0.5):
            return None
        return Answer(tagging, confidence, IntentScores(probabilities, 1.0))

    def _tagging(self, analysis: Analysis, posterior: Posterior, words: list[int]) -> Found:
        """A known value that is the whole text, or else an answer to the question."""
        lattice, expected, best = analysis.lattice, analysis.context.expected, posterior.best
        whole = [TokenSpan(label, words[0], words[-1] + 1) for label in expected]
        known = [s for s in lattice.known if s.first <= words[0] and words[-1] < s.stop]
        if wanted := [span for span in known if span.label in expected]:
            return _likeliest(wanted, lattice)
        outside = [at for at in words if not any(s.first <= at < s.stop for s in best)]
        typed = [span for span in whole if self._resolved(span, analysis) is not None]
        if typed and len(best) <= 1 and len(outside) <= MAX_CARRIER_WORDS:
            return self._typed_value(typed, analysis, posterior)
        if known or not expected:
            return _likeliest(known, lattice) if known else None
        is_tagged_amid_words = best and (outside or len(best) > 1)
        if is_tagged_amid_words and analysis.is_familiar:
            return None
        labels, folded = lattice.scorer.labels, analysis.encoding.units.folded()
        new = [at for at in words if folded[at] not in self._counts.carrier_words]
        if is_tagged_amid_words and any(
            labels[s.label].name in analysis.context.asked for s in best
        ):
            confidence = math.exp(posterior.log_probability(best))
            if confidence > 0.5 or {*new}.isdisjoint(outside):
                return (best, confidence) if len(outside) <= MAX_CARRIER_WORDS else None
        if not new or len(words) - len(new) > MAX_CARRIER_WORDS:
            return None
        places = new if outside else words
        return self._new_value(places[0], places[-1] + 1, analysis)

    def _typed_value(
        self, whole: list[TokenSpan], analysis: Analysis, posterior: Posterior
    ) -> Found:
        """The text as a value of the type that was asked for, unless it is surely another slot."""
        [span], confidence = _likeliest(whole, analysis.lattice)
        for tagged in posterior.best:
            if tagged.label not in analysis.context.expected:
                of_other = math.exp(posterior.log_probability(posterior.best))
                if of_other > 0.5 and tagged.stop - tagged.first > 1:
                    return posterior.best, of_other
                confidence *= 1 - of_other / 2
            # Where the tagger's edges give the same value, they are the bot's own convention.
            own = tagged._replace(label=span.label)
            if self._resolved(own, analysis) == self._resolved(span, analysis):
                span = own
        return (span,), confidence

    def _new_value(self, first: int, stop: int, analysis: Analysis) -> Found:
        """These units as an untyped value that was asked for, unless the tagger rules that out."""
        lattice, labels = analysis.lattice, analysis.lattice.scorer.labels
        length = len(analysis.encoding.units.surface(first, stop).split())
        spans = [
            TokenSpan(label, first, stop)
            for label in analysis.context.expected
            if labels[label].name not in self._types.by_name
            and length <= self._counts.longest_values.get(labels[label].name, 0) + 1
        ]
        if not spans:
            return None
        tagging, confidence = _likeliest(spans, lattice)
        # With no context to go by, the tagger can only say whether these words are like values.
        likeness = 1 - float(np.exp(lattice.scores[first:stop, OUTSIDE]).mean())
        words = analysis.encoding.units.pieces[first:stop]
        if likeness <= MIN_LIKENESS and all(self._is_token(word.lstrip()) for word in words):
            return None
        return tagging, confidence * (1 + likeness) / 2

    def _resolved(self, span: TokenSpan, analysis: Analysis) -> Value | None:
        if (name := analysis.lattice.scorer.labels[span.label].name) not in self._types.by_name:
            return None
        surface = analysis.encoding.units.surface(span.first, span.stop)
        return self._types.resolve(name, surface, analysis.context.now)

    def _intent_probabilities(self, analysis: Analysis, tagging: Tagging) -> np.ndarray:
        """By the text, and by how often each intent has these slots."""
        priors, slots = analysis.lattice.scorer.priors, tuple(sorted(s.label for s in tagging))
        usual = np.exp([priors.log_probability(name, slots) for name in self._intents.names])
        examples = [priors.examples_with(name, slots) for name in self._intents.names]
        # Such a text is unlike the examples, so its embedding counts for half.
        odds = np.sqrt(analysis.intent_scores.probabilities) * usual * examples
        return odds / odds.sum() if odds.any() else odds


def _likeliest(spans: list[TokenSpan], lattice: Lattice) -> tuple[Tagging, float]:
    scores = np.array([lattice.score((span,), None) for span in spans])
    return (spans[scores.argmax()],), float(np.exp(scores.max() - np.logaddexp.reduce(scores)))

"""Messages that are a slot's value and little else, such as "Boston" in answer to "Where to?".

They resemble no example, so they are recognised by the gazetteer or by what the bot asked for.
"""

import math
from typing import NamedTuple

import numpy as np

from framevec.runtime.analysis import Analysis
from framevec.runtime.counts import Counts
from framevec.runtime.intents import Intents, IntentScores
from framevec.runtime.slots.bio import TokenSpan
from framevec.runtime.slots.scorer import Posterior, Tagging
from framevec.runtime.slots.types import SlotTypes

MAX_CARRIER_WORDS = 3
"""Around the value in an answer, as in "I'd like Boston"."""
UNKNOWN_VALUE = 0.6
"""The confidence in a value that only the bot's question speaks for."""


class Answer(NamedTuple):
    tagging: Tagging
    confidence: float
    intent_scores: IntentScores


class ShortAnswers:
    def __init__(self, intents: Intents, counts: Counts, types: SlotTypes) -> None:
        self._intents, self._counts, self._types = intents, counts, types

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
        halfway = (1 + self._intents.calibration.threshold) / 2
        is_sure = analysis.is_familiar and analysis.intent_scores.familiarity > halfway
        if is_sure and not posterior.best and analysis.intent is not None:
            return None
        probabilities = self._intent_probabilities(analysis, tagging)
        if not probabilities.any() or not (expected or probabilities.max() * confidence > 0.5):
            return None
        return Answer(tagging, confidence, IntentScores(probabilities, 1.0))

    def _tagging(
        self, analysis: Analysis, posterior: Posterior, words: list[int]
    ) -> tuple[Tagging, float] | None:
        """A known value that is the whole text, or else an answer to the question."""
        lattice, expected, best = analysis.lattice, analysis.context.expected, posterior.best
        if known := [s for s in lattice.known if s.first <= words[0] and words[-1] < s.stop]:
            return self._likeliest([s for s in known if s.label in expected] or known, analysis)
        outside = [at for at in words if not any(s.first <= at < s.stop for s in best)]
        if not expected or (analysis.is_familiar and best and (outside or len(best) > 1)):
            return None
        labels, folded = lattice.scorer.labels, analysis.encoding.units.folded()
        own = [at for at in words if folded[at] not in self._counts.carrier_words]
        asked = {labels[label].name for label in expected}
        if any(labels[s.label].name in asked for s in best) and (outside or len(best) > 1):
            confidence = math.exp(posterior.log_probability(best))
            if confidence > 0.5 or {*own}.isdisjoint(outside):
                return (best, confidence) if len(outside) <= MAX_CARRIER_WORDS else None
        # The tagger found no answer, so it is the text less the usual words around a value.
        for places in [own, words] if outside else [words]:
            if places and len(words) - len(places) <= MAX_CARRIER_WORDS:
                spans = [TokenSpan(label, places[0], places[-1] + 1) for label in expected]
                if spans := [s for s in spans if self._could_be(s, analysis, is_new=bool(own))]:
                    [span], confidence = self._likeliest(spans, analysis)
                    is_backed = span in best or span in lattice.known or self._is_typed(span)
                    return (span,), confidence * (1 if is_backed else UNKNOWN_VALUE)
        return None

    def _is_typed(self, span: TokenSpan) -> bool:
        return self._types.labels[span.label].name in self._types.by_name

    def _could_be(self, span: TokenSpan, analysis: Analysis, is_new: bool) -> bool:
        """A typed value must resolve. Any other must be no longer than the slot's longest."""
        name = self._types.labels[span.label].name
        surface = analysis.encoding.units.surface(span.first, span.stop)
        if self._is_typed(span):
            return self._types.resolve(name, surface, analysis.context.now) is not None
        return is_new and len(surface.split()) <= self._counts.longest_values.get(name, 0) + 1

    def _likeliest(self, spans: list[TokenSpan], analysis: Analysis) -> tuple[Tagging, float]:
        scores = np.array([analysis.lattice.score((span,), None) for span in spans])
        return (spans[scores.argmax()],), float(np.exp(scores.max() - np.logaddexp.reduce(scores)))

    def _intent_probabilities(self, analysis: Analysis, tagging: Tagging) -> np.ndarray:
        """By the text, and by how often each intent has these slots."""
        priors, slots = analysis.lattice.scorer.priors, tuple(sorted(s.label for s in tagging))
        usual = np.exp([priors.log_probability(name, slots) for name in self._intents.names])
        examples = [priors.examples_with(name, slots) for name in self._intents.names]
        # Such a text is unlike the examples, so its embedding counts for half.
        odds = np.sqrt(analysis.intent_scores.probabilities) * usual * examples
        return odds / odds.sum() if odds.any() else odds

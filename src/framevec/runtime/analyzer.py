"""From the encoding of one request to its intent and slots."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from framevec.data import Dictionary, Example, Span
from framevec.data.dataset import outermost
from framevec.data.text import fold
from framevec.runtime.analysis import Analysis
from framevec.runtime.compounds import Compounds
from framevec.runtime.config import ModelConfig
from framevec.runtime.context import NO_CONTEXT, Context
from framevec.runtime.counts import Counts
from framevec.runtime.encoder import Encoding, TextEncoder
from framevec.runtime.intents import Intents, IntentScores, means_out_of_scope
from framevec.runtime.preprocessor import Preprocessor
from framevec.runtime.requests import negating_phrases, negation_and_certainty, without_negation
from framevec.runtime.short_answers import ShortAnswers
from framevec.runtime.slots.bio import merged_tags, tags_of
from framevec.runtime.slots.constraints import constrained
from framevec.runtime.slots.gazetteer import Gazetteer, Match, shown_by
from framevec.runtime.slots.priors import SlotPriors
from framevec.runtime.slots.scorer import IMPOSSIBLE, Lattice, Posterior, Scorer, Tagging
from framevec.runtime.slots.types import SlotTypes
from framevec.runtime.teacher import Teacher
from framevec.runtime.units import Units


class Analyzer:
    def __init__(
        self,
        encoder: TextEncoder,
        config: ModelConfig,
        intents: Intents,
        dictionary: Dictionary,
        counts: Counts,
        added: Sequence[Example],
        teacher: Teacher | None,
    ) -> None:
        self.teacher = teacher
        self.encoder, self.config, self.intents = encoder, config, intents
        labels = list(dict.fromkeys(config.labels)) if config.finds_spans else []
        self._label_ids = {label: at for at, label in enumerate(labels)}
        dictionary += shown_by(added)
        self.gazetteer = Gazetteer(dictionary, counts.slots.values)
        self.scorer = Scorer(config.weights, SlotPriors(counts.slots, labels), labels)
        self.types = SlotTypes(
            dictionary.types if config.finds_spans else {}, labels, config.language
        )
        self.preprocess = Preprocessor(encoder.tokenizer, self.gazetteer, counts)
        trained = config.trained_threshold
        self.threshold = intents.calibration.threshold if trained is None else trained
        self._short_answer = ShortAnswers(
            intents, self.threshold, counts, self.types, encoder.tokenizer.is_token
        )
        self._merge_compounds = Compounds(counts.split_kinds, self.gazetteer.is_value, counts.words)
        self._bars_emoji = "emoji" not in counts.split_kinds
        self._negations = counts.negations
        self._added = {fold(example.text): example for example in added}
        self._refused = {name for name in intents.names if means_out_of_scope(name)}
        # In Rasa, a lookup or regex that is named after an intent is a hint, and no entity.
        listed = {*dictionary.lookups, *dictionary.regexes} - {*intents.names, ""}
        self.slot_names = {*self.scorer.labels_by_name, *self.types.by_name, *listed}
        self._unlabelled = (
            self.slot_names - {*self.scorer.labels_by_name} if config.finds_spans else ()
        )

    def interpret(self, encoding: Encoding, context: Context = NO_CONTEXT) -> Analysis:
        """Read these units as one request: the likeliest intent, and its best tagging."""
        analysis = self._interpret(encoding, context)
        if self.teacher and self.teacher.is_needed(analysis):
            return self._interpret(self.teacher.revised(encoding), context)
        return analysis

    def _interpret(self, encoding: Encoding, context: Context) -> Analysis:
        added = self.added_example(encoding.units)
        if added and (context.intents is None or added.intent in context.intents):
            certain = IntentScores(self.intents.certain_of(added.intent), 1.0)
            slots = self._spans_of(added, encoding.units)
            return self._as_given(encoding, context, certain, slots, 1.0)
        unmerged, encoding = encoding, self._merge_compounds(encoding)
        units, scores = encoding.units, encoding.tag_scores
        if 0 < len(self._label_ids) < len(self.config.labels):
            scores = merged_tags(scores, [self._label_ids[label] for label in self.config.labels])
        intent_scores = self.intents.classify(encoding.embedding, context.intents)
        if not units.offsets:
            return self._as_given(encoding, context, IntentScores(0 * intent_scores[0], 0.0), (), 0)
        best = int(intent_scores.probabilities.argmax())
        intent, matches = self.intents.names[best], self.gazetteer.matches(units)
        scores = constrained(scores, units, matches, self.scorer, self._bars_emoji)
        lattice = Lattice(self.scorer, scores, matches, context.expected)
        posterior = Posterior(lattice, intent)
        has_negation, certainty = negation_and_certainty(unmerged, self.config.negation_words)
        is_familiar, is_accepted = self._scope(intent, intent_scores)
        negated = has_negation and (is_familiar or is_accepted)
        negated = negated and not self._is_meant_by_negation(intent, unmerged)
        of_slots = math.exp(posterior.log_probability(posterior.best))
        slots = self.spans(units, posterior.best, posterior.marginals())
        if self._unlabelled:
            slots = self._with_unlabelled(slots, units, matches, context)
        analysis = Analysis(
            encoding=encoding,
            context=context,
            lattice=lattice,
            intent_scores=intent_scores,
            intent=intent,
            slots=slots,
            frame_confidence=intent_scores.probabilities.item(best) * of_slots * certainty,
            is_familiar=is_familiar,
            is_accepted=is_accepted,
            negated=negated,
            certainty=certainty,
            posterior=posterior,
        )
        if not has_negation and (answer := self._short_answer(analysis, posterior)):
            slots = self.spans(units, answer.tagging)
            return self._as_given(encoding, context, answer.intent_scores, slots, answer.confidence)
        return analysis

    def _is_meant_by_negation(self, intent: str | None, encoding: Encoding) -> bool:
        """Whether the bot has this intent for a negation, as `unsubscribe` for "no newsletter".

        That is so if its examples negate with the same words, or if many of them are negative and
        the text without its negation means another intent.
        """
        phrases = negating_phrases(encoding.units.folded(), self.config.negation_words)
        if phrases.issubset(self._negations.get(intent or "", ())):
            return True
        if intent not in self.config.negative_intents or encoding.request_scores is None:
            return False
        plain = self.encoder(without_negation(encoding.units, encoding.request_scores))
        return self.intents.names[self.intents.scores(plain.embedding).argmax()] != intent

    def spans(
        self, units: Units, tagging: Tagging, confidences: Sequence[float] = ()
    ) -> tuple[Span, ...]:
        """A tagging as slots of the text, with the values that synonyms and names stand for."""
        spans = []
        for at, (label, first, stop) in enumerate(tagging):
            name, role, group = self.scorer.labels[label]
            start, end = units.offsets[first][0], units.offsets[stop - 1][1]
            span = Span(
                name=name,
                value=self._value(name, units, start, end),
                role=role or None,
                group=group or None,
                start=start,
                end=end,
                confidence=confidences[at] if confidences else None,
            )
            spans.append(span)
        return tuple(spans)

    def _value(self, name: str, units: Units, start: int, end: int) -> str:
        own = units.names[start][0].get(name) if start in units.names else None
        return self.gazetteer.resolve(name, units.text[start:end]) if own is None else own

    def _with_unlabelled(
        self, slots: tuple[Span, ...], units: Units, matches: dict[Match, bool], context: Context
    ) -> tuple[Span, ...]:
        """Add the listed and typed values of slots that have no label, where no slot is yet.

        They also take the place of a typed slot that does not resolve, such as "$300" as a date.
        """

        def places() -> Iterator[tuple[str, int, int]]:
            for name, first, stop in matches:
                if name in self._unlabelled:
                    yield name, units.offsets[first][0], units.offsets[stop - 1][1]
            yield from self.types.unlabelled(units, context.now)

        typed = (self.types.resolved(span, units.text, context.now) for span in slots)
        firm = (span for span in typed if span.type is None or span.resolved is not None)
        taken = {at for span in firm for at in range(span.start, span.end)}
        found = [
            Span(name, self._value(name, units, start, end), start=start, end=end, confidence=1.0)
            for name, start, end in places()
            if taken.isdisjoint(range(start, end))
        ]
        kept = (s for s in slots if not any(f.start < s.end and s.start < f.end for f in found))
        return outermost((*kept, *found))

    def _scope(self, intent: str | None, scores: IntentScores) -> tuple[bool, bool]:
        """`Analysis.is_familiar` and `Analysis.is_accepted`."""
        familiarity = -math.inf if intent in self._refused else scores.familiarity
        return familiarity >= self.threshold, familiarity >= self.intents.calibration.threshold

    def added_example(self, units: Units) -> Example | None:
        """The network never trained on an added example, so its labels are taken as given."""
        if not (self._added and units.offsets):
            return None
        return self._added.get(fold(units.surface(0, len(units.offsets))))

    def _spans_of(self, added: Example, units: Units) -> tuple[Span, ...]:
        slots = added.slots if self.config.finds_spans else ()
        if units.text == added.text:
            return slots
        theirs = self.preprocess(added.text)
        return tuple(filter(None, (units.counterpart(theirs, span) for span in slots)))

    def _as_given(
        self,
        encoding: Encoding,
        context: Context,
        intent_scores: IntentScores,
        slots: tuple[Span, ...],
        confidence: float,
    ) -> Analysis:
        """An analysis whose slots do not come from the tagger."""
        labelled = (span for span in slots if span.label in self._label_ids)
        tags = tags_of(labelled, encoding.units.offsets, self._label_ids)
        scores = np.full((len(tags), 2 * len(self._label_ids) + 1), IMPOSSIBLE)
        scores[range(len(tags)), tags] = 0
        probabilities = intent_scores.probabilities
        intent = self.intents.names[probabilities.argmax()] if tags else None
        is_familiar, is_accepted = self._scope(intent, intent_scores) if tags else (False, False)
        return Analysis(
            encoding=encoding,
            context=context,
            lattice=Lattice(self.scorer, scores, {}),
            intent_scores=intent_scores,
            intent=intent,
            slots=tuple(replace(span, confidence=confidence) for span in slots),
            frame_confidence=float(probabilities.max()) * confidence,
            is_familiar=is_familiar,
            is_accepted=is_accepted,
            certainty=confidence,
        )

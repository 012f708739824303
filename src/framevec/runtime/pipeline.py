"""The pipeline from a text to its parse and its vector.

A pipeline never changes. An edit makes a new one, so no thread sees half of an edit.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from framevec._util.errors import unknown_name
from framevec.data import Dictionary, Example, Frame, Slot, Span
from framevec.data.text import fold
from framevec.runtime.config import ModelConfig
from framevec.runtime.counts import Counts
from framevec.runtime.encoder import Encoding, TextEncoder, unit
from framevec.runtime.intents import Intents, IntentScores, means_out_of_scope
from framevec.runtime.results import Guess, Parse, Request
from framevec.runtime.search.examples import ExampleStore, added_examples
from framevec.runtime.search.learned_space import LearnedSpace
from framevec.runtime.search.space import BoundSpace, Space
from framevec.runtime.slots.alignment import UNPLACED
from framevec.runtime.slots.bio import merged_tags, tags_of
from framevec.runtime.slots.gazetteer import Gazetteer, shown_by
from framevec.runtime.slots.priors import SlotPriors
from framevec.runtime.slots.scorer import Lattice, Posterior, Scorer, Tagging
from framevec.runtime.storage import ModelFiles
from framevec.runtime.units import Units

RANKING_LENGTH = 10

AnySlot = TypeVar("AnySlot", bound=Slot)


@dataclass(slots=True, kw_only=True)
class Analysis:
    """All that the model makes of one text."""

    encoding: Encoding
    lattice: Lattice
    intent_scores: IntentScores
    intent: str | None
    slots: tuple[Span, ...]
    frame_confidence: float


class Pipeline:
    def __init__(self, files: ModelFiles, encoder: TextEncoder) -> None:
        self.files, self.encoder = files, encoder
        self.config = ModelConfig.open(files)
        self.labels = list(dict.fromkeys(self.config.labels))
        self.label_ids = {label: at for at, label in enumerate(self.labels)}
        self.finds_spans = self.config.finds_spans
        self.intents = Intents.open(files)
        self.added = added_examples(files)
        self.dictionary = Dictionary(**files.record("dictionary"))
        counts, tagged = Counts.open(files), self.labels if self.finds_spans else []
        dictionary = self.dictionary + shown_by(self.added)
        self.gazetteer = Gazetteer(dictionary, counts.slots.values)
        self.scorer = Scorer(self.config.weights, SlotPriors(counts.slots, tagged), tagged)
        self._added_by_text = {fold(example.text): example for example in self.added}
        self._refused = {name for name in self.intents.names if means_out_of_scope(name)}

    @cached_property
    def examples(self) -> ExampleStore:
        return ExampleStore(self.files)

    @cached_property
    def space(self) -> Space:
        if self.config.frame_reader == "bound":
            return BoundSpace(self.intents, self.labels)
        return LearnedSpace(self.files, self.config)

    def embeddings(self) -> np.ndarray:
        """Those of the examples. In every space they are the first part of a vector."""
        return unit(self.examples.vectors[:, : self.intents.width])

    def analyze(self, text: str) -> Analysis:
        return self.interpret(self.encoder(self.encoder.tokenizer.split(text)))

    def analyze_many(self, texts: Iterable[str]) -> Iterator[Analysis]:
        """In order, in constant memory and on every core."""
        return map(self.interpret, self.encoder.many(map(self.encoder.tokenizer.split, texts)))

    def interpret(self, encoding: Encoding) -> Analysis:
        """The likeliest intent, and the tagging with the best score for that intent."""
        units, scores = encoding.units, encoding.tag_scores
        if self._added_by_text and (added := self._added_by_text.get(fold(units.text))):
            return self._as_added(encoding, added)
        if len(self.labels) < len(self.config.labels):
            scores = merged_tags(scores, [self.label_ids[label] for label in self.config.labels])
        intent_scores = self.intents.classify(encoding.embedding)
        if not units.offsets:
            intent_scores = IntentScores(np.zeros(len(self.intents.names)), 0.0)
        best = int(intent_scores.probabilities.argmax())
        lattice = Lattice(self.scorer, scores, self.gazetteer.matches(units))
        posterior = Posterior(lattice, self.intents.names[best])
        of_slots = math.exp(posterior.log_probability(posterior.best))
        return Analysis(
            encoding=encoding,
            lattice=lattice,
            intent_scores=intent_scores,
            intent=self.intents.names[best] if units.offsets else None,
            slots=self.spans(units, posterior.best, posterior.marginals()),
            frame_confidence=intent_scores.probabilities.item(best) * of_slots,
        )

    def spans(
        self, units: Units, tagging: Tagging, confidences: list[float] | None = None
    ) -> tuple[Span, ...]:
        """A tagging as slots of the text, with their synonyms resolved."""
        spans = []
        for at, (label, first, stop) in enumerate(tagging):
            name, role, group = self.labels[label]
            span = Span(
                name=name,
                value=self.gazetteer.resolve(name, units.surface(first, stop)),
                role=role or None,
                group=group or None,
                start=units.offsets[first][0],
                end=units.offsets[stop - 1][1],
                confidence=confidences[at] if confidences else None,
            )
            spans.append(span)
        return tuple(spans)

    def _as_added(self, encoding: Encoding, added: Example) -> Analysis:
        """The network never trained on an added example, so its labels are taken as given."""
        units, slots = encoding.units, added.slots if self.finds_spans else ()
        if units.text != added.text:
            theirs = self.encoder.tokenizer.split(added.text)
            slots = tuple(filter(None, (units.counterpart(theirs, span) for span in slots)))
        tags = tags_of(self.known(slots), units.offsets, self.label_ids)
        scores = np.full((len(tags), 2 * len(self.scorer.labels) + 1), UNPLACED)
        scores[range(len(tags)), tags] = 0
        return Analysis(
            encoding=encoding,
            lattice=Lattice(self.scorer, scores, {}),
            intent_scores=IntentScores(self.intents.certain_of(added.intent), 1.0),
            intent=added.intent,
            slots=tuple(replace(span, confidence=1.0) for span in slots),
            frame_confidence=1.0,
        )

    def known(self, slots: Iterable[AnySlot]) -> list[AnySlot]:
        """Those whose label the model was trained on."""
        return [slot for slot in slots if slot.label in self.label_ids]

    def parse(self, text: str) -> Parse:
        return self.parse_of(self.analyze(text))

    def parse_of(self, analysis: Analysis) -> Parse:
        units, (probabilities, familiarity) = analysis.encoding.units, analysis.intent_scores
        if not units.offsets:
            return Parse(text=units.text)
        order = np.argsort(-probabilities, kind="stable")[:RANKING_LENGTH]
        names = [self.intents.names[index] for index in order.tolist()]
        ranking = tuple(map(Guess, names, probabilities[order].tolist()))
        is_familiar = familiarity >= self.intents.calibration.threshold
        request = Request(
            start=units.offsets[0][0],
            end=units.offsets[-1][1],
            intent=analysis.intent,
            slots=analysis.slots,
            confidence=ranking[0].confidence,
            frame_confidence=analysis.frame_confidence,
            in_scope=is_familiar and analysis.intent not in self._refused,
            negated=False,
        )
        return Parse(
            text=units.text,
            intent=request.intent,
            confidence=request.confidence,
            in_scope=request.in_scope,
            slots=request.slots,
            ranking=() if request.intent is None else ranking,
            familiarity=familiarity,
            frame_confidence=request.frame_confidence,
            negated=request.negated,
            requests=(request,),
        )

    def vector(self, analysis: Analysis) -> np.ndarray:
        embedding, probabilities = analysis.encoding.embedding, analysis.intent_scores.probabilities
        return self.space.of_text(embedding, probabilities, self.known(analysis.slots))

    def example_vector(self, example: Example, encoding: Encoding) -> np.ndarray:
        """Halfway between how its text reads and how it is labelled, so that either finds it."""
        analysis = self.interpret(encoding)
        weights = analysis.intent_scores.probabilities
        if example.intent is not None:
            weights = self.intents.certain_of(example.intent)
        slots = map(self.gazetteer.resolved, self.known(example.slots))
        return unit(self.vector(analysis) + self.space.of_text(encoding.embedding, weights, slots))

    def encode(self, query: str | Frame) -> np.ndarray:
        """The unit vector of a text, or of a frame whose names the model has."""
        if not isinstance(query, Frame):
            return self.vector(self.analyze(query))
        if query.intent is not None and query.intent not in self.intents.names:
            raise unknown_name("intent", query.intent, filter(None, self.intents.names))
        for slot in query.slots:
            if slot.label not in self.label_ids:
                raise unknown_name("slot", str(slot.label), map(str, self.labels))
        return self.space.of_frame(Frame(query.intent, map(self.gazetteer.resolved, query.slots)))

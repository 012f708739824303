"""One unchanging state of a model. An edit makes a new one, so no reader sees half of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dictionary, Example, Frame, Label, Slot, Span
from framevec.data.text import fold
from framevec.runtime.encoder import Encoding, TextEncoder, unit
from framevec.runtime.intents import Intents, IntentScores, means_out_of_scope
from framevec.runtime.results import Guess, Parse
from framevec.runtime.search.examples import ExampleStore, example_from
from framevec.runtime.search.learned_space import LearnedSpace
from framevec.runtime.search.space import BoundSpace, Space
from framevec.runtime.slots.bio import Decoder, TokenSpan, tags_of
from framevec.runtime.slots.gazetteer import Gazetteer, Match, joined, shown_by
from framevec.runtime.slots.habits import Habits
from framevec.runtime.slots.patterns import Patterns
from framevec.runtime.slots.referee import refereed
from framevec.runtime.slots.values import Values
from framevec.runtime.storage import ModelFiles

RANKING_LENGTH = 10
TAUGHT_MARGIN = 10.0

AnySlot = TypeVar("AnySlot", bound=Slot)


@dataclass(slots=True)
class Analysis:
    """All that the model makes of one text."""

    encoding: Encoding
    intent_scores: IntentScores
    slots: tuple[Span, ...]


class Pipeline:
    def __init__(self, files: ModelFiles, reader: TextEncoder) -> None:
        self.files = files
        self.reader = reader
        self.record = files.record("model")
        self.labels = [Label(*label) for label in self.record["labels"]]
        self.label_ids = {label: at for at, label in enumerate(self.labels)}
        self.finds_spans: bool = self.record["finds_spans"]
        self.intents = Intents.open(files)
        self.added = [example_from(record) for record in files.record("added")]
        self.dictionary = Dictionary(**files.record("dictionary"))
        tagged = self.labels if self.finds_spans else []
        self.decoder = Decoder(len(tagged), self.record["neighbours"])
        self.gazetteer = Gazetteer(joined(self.dictionary, shown_by(self.added)), tagged)
        names = self.added, self.intents.names, self.label_ids
        self._habits = Habits(self.record.get("habits", {}), *names)
        self._patterns = Patterns(self.record.get("patterns", {}), *names)
        self._values = Values(files.record("values") if "values.json" in files else {})
        self._taught = {fold(example.text): example for example in self.added}
        self._refused = {name for name in self.intents.names if means_out_of_scope(name)}

    @cached_property
    def examples(self) -> ExampleStore:
        return ExampleStore(self.files)

    @cached_property
    def space(self) -> Space:
        if self.record["frame_reader"] == "bound":
            return BoundSpace(self.intents, self.labels)
        return LearnedSpace(self.files, self.labels)

    def embeddings(self) -> np.ndarray:
        """Those of the examples. In every space they are the first part of a vector."""
        return unit(self.examples.vectors[:, : self.intents.width])

    def analyze(self, text: str) -> Analysis:
        return self.interpret(self.reader(text))

    def analyze_many(self, texts: Iterable[str]) -> Iterator[Analysis]:
        """In order, in constant memory and on every core."""
        return map(self.interpret, self.reader.many(texts))

    def interpret(self, encoding: Encoding) -> Analysis:
        text, offsets = encoding.text, encoding.offsets
        if not offsets:
            return Analysis(encoding, IntentScores(np.zeros(len(self.intents.names)), 0.0), ())
        intent_scores = self.intents.believe(encoding.embedding)
        scores = self._habits.weigh(encoding.tag_scores, intent_scores.probabilities)
        listed = self.gazetteer.matches(text, offsets)
        tags, scores = refereed(
            self.decoder,
            self.gazetteer.favour(listed, scores),
            partial(self._patterns.cost, int(intent_scores.probabilities.argmax())),
            partial(self._value_cost, encoding, listed),
        )
        encoding = Encoding(text, encoding.embedding, offsets, scores)
        slots = encoding.spans(tags, self.labels, self.gazetteer)
        analysis = Analysis(encoding, intent_scores, slots)
        taught = self._taught.get(fold(text)) if self._taught else None
        return analysis if taught is None else self._as_taught(analysis, taught)

    def _value_cost(self, encoding: Encoding, listed: set[Match], run: TokenSpan) -> float:
        name, embedding = self.labels[run.label].name, encoding.covered(run)
        if (name, run.first, run.stop) in listed or self.gazetteer.resolve(
            name, embedding
        ) != embedding:
            return 0.0
        return self._values.cost(name, embedding)

    def _as_taught(self, analysis: Analysis, taught: Example) -> Analysis:
        """The network never trained on an added example, so its labels are taken as given."""
        encoding, slots = analysis.encoding, analysis.slots
        certain = self.intents.certain_of(taught.intent)
        if self.finds_spans and taught.text.lower() == encoding.text.lower():
            slots = tuple(replace(span, confidence=1.0) for span in taught.slots)
            tags = tags_of(self.known(slots), encoding.offsets, self.label_ids)
            scores = encoding.tag_scores - TAUGHT_MARGIN
            scores[range(len(tags)), tags] = 0
            encoding = replace(encoding, tag_scores=scores)
        return Analysis(encoding, IntentScores(certain, 1.0), slots)

    def known(self, slots: Iterable[AnySlot]) -> list[AnySlot]:
        """Those whose label the model was trained on."""
        return [slot for slot in slots if slot.label in self.label_ids]

    def parse(self, text: str) -> Parse:
        return self.parse_of(self.analyze(text))

    def parse_of(self, analysis: Analysis) -> Parse:
        text, (probabilities, familiarity) = analysis.encoding.text, analysis.intent_scores
        if not analysis.encoding.offsets:
            return Parse(text, None, 0.0, False, (), (), familiarity)
        order = np.argsort(-probabilities, kind="stable")[:RANKING_LENGTH]
        names = [self.intents.names[index] for index in order.tolist()]
        ranking = tuple(map(Guess, names, probabilities[order].tolist()))
        intent, confidence = ranking[0]
        in_scope = familiarity >= self.intents.calibration.threshold and intent not in self._refused
        ranking = () if intent is None else ranking
        return Parse(text, intent, confidence, in_scope, analysis.slots, ranking, familiarity)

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
        if not isinstance(query, Frame):
            return self.vector(self.analyze(query))
        if query.intent is not None and query.intent not in self.intents.names:
            raise unknown_name("intent", query.intent, filter(None, self.intents.names))
        for slot in query.slots:
            if slot.label not in self.label_ids:
                raise unknown_name("slot", str(slot.label), map(str, self.labels))
        return self.space.of_frame(Frame(query.intent, map(self.gazetteer.resolved, query.slots)))

    def shifted(self, query: str | Frame, plus: list[Slot], minus: list[Slot]) -> np.ndarray:
        """A query's vector, moved by as much as these slots move the vector of its frame."""
        if not plus and not minus:
            return self.encode(query)
        frame = query if isinstance(query, Frame) else self.parse(query).frame
        if not isinstance(query, Frame) and not self.finds_spans:
            frame = self.space.write(self.encode(query))
        frame = Frame(frame.intent, self.known(frame.slots))
        labels = [str(slot.label) for slot in frame.slots]
        for slot in minus:
            if str(slot.label) not in labels:
                raise DataError(f"The query reads as {frame}, so {slot.label} cannot be removed.")
        kept = [slot for slot in frame.slots if all(slot.label != gone.label for gone in minus)]
        changed = Frame(frame.intent, [*kept, *plus])
        return unit(self.encode(query) + self.encode(changed) - self.encode(frame))

"""One unchanging state of a model. An edit makes a new one, so no reader sees half of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from framevec.data import DataError, Dictionary, Example, Frame, Label, Slot, Span
from framevec.data.errors import unknown_name
from framevec.runtime.bank import Bank, example_from
from framevec.runtime.habits import Habits
from framevec.runtime.intents import Belief, Intents, means_out_of_scope
from framevec.runtime.learned_space import LearnedSpace
from framevec.runtime.lexicon import Lexicon, Match, fold, joined, shown_by
from framevec.runtime.parts import Parts
from framevec.runtime.patterns import Patterns
from framevec.runtime.reader import Reader, Reading, unit
from framevec.runtime.referee import refereed
from framevec.runtime.results import Guess, Parse
from framevec.runtime.space import BoundSpace, Space
from framevec.runtime.tags import Decoder, Run, tags_of
from framevec.runtime.values import Values

RANKING_LENGTH = 10
TAUGHT_MARGIN = 10.0

AnySlot = TypeVar("AnySlot", bound=Slot)


@dataclass(slots=True)
class Understanding:
    """All that the model makes of one text."""

    reading: Reading
    belief: Belief
    slots: tuple[Span, ...]


class Snapshot:
    def __init__(self, parts: Parts, reader: Reader) -> None:
        self.parts = parts
        self.reader = reader
        self.record = parts.record("model")
        self.labels = [Label(*label) for label in self.record["labels"]]
        self.label_ids = {label: at for at, label in enumerate(self.labels)}
        self.finds_spans: bool = self.record["finds_spans"]
        self.intents = Intents.open(parts)
        self.added = [example_from(record) for record in parts.record("added")]
        self.dictionary = Dictionary(**parts.record("dictionary"))
        tagged = self.labels if self.finds_spans else []
        self.decoder = Decoder(len(tagged), self.record["neighbours"])
        self.lexicon = Lexicon(joined(self.dictionary, shown_by(self.added)), tagged)
        names = self.added, self.intents.names, self.label_ids
        self._habits = Habits(self.record.get("habits", {}), *names)
        self._patterns = Patterns(self.record.get("patterns", {}), *names)
        self._values = Values(parts.record("values") if "values.json" in parts else {})
        self._taught = {fold(example.text): example for example in self.added}
        self._refused = {name for name in self.intents.names if means_out_of_scope(name)}

    @cached_property
    def bank(self) -> Bank:
        return Bank(self.parts)

    @cached_property
    def space(self) -> Space:
        if self.record["frame_reader"] == "bound":
            return BoundSpace(self.intents, self.labels)
        return LearnedSpace(self.parts, self.labels)

    def wordings(self) -> np.ndarray:
        """Those of the examples. In every space they are the first part of a vector."""
        return unit(self.bank.vectors[:, : self.intents.width])

    def understand(self, text: str) -> Understanding:
        return self.interpret(self.reader(text))

    def understand_many(self, texts: Iterable[str]) -> Iterator[Understanding]:
        """In order, in constant memory and on every core."""
        return map(self.interpret, self.reader.many(texts))

    def interpret(self, reading: Reading) -> Understanding:
        text, offsets = reading.text, reading.offsets
        if not offsets:
            return Understanding(reading, Belief(np.zeros(len(self.intents.names)), 0.0), ())
        belief = self.intents.believe(reading.wording)
        scores = self._habits.weigh(reading.tag_scores, belief.probabilities)
        listed = self.lexicon.matches(text, offsets)
        tags, scores = refereed(
            self.decoder,
            self.lexicon.favour(listed, scores),
            partial(self._patterns.cost, int(belief.probabilities.argmax())),
            partial(self._value_cost, reading, listed),
        )
        reading = Reading(text, reading.wording, offsets, scores)
        slots = reading.spans(tags, self.labels, self.lexicon)
        understood = Understanding(reading, belief, slots)
        taught = self._taught.get(fold(text)) if self._taught else None
        return understood if taught is None else self._as_taught(understood, taught)

    def _value_cost(self, reading: Reading, listed: set[Match], run: Run) -> float:
        name, wording = self.labels[run.label].name, reading.covered(run)
        if (name, run.first, run.stop) in listed or self.lexicon.resolve(name, wording) != wording:
            return 0.0
        return self._values.cost(name, wording)

    def _as_taught(self, understood: Understanding, taught: Example) -> Understanding:
        """The network never trained on an added example, so its labels are taken as given."""
        reading, slots = understood.reading, understood.slots
        certain = self.intents.certain_of(taught.intent)
        if self.finds_spans and taught.text.lower() == reading.text.lower():
            slots = tuple(replace(span, confidence=1.0) for span in taught.slots)
            tags = tags_of(self.known(slots), reading.offsets, self.label_ids)
            scores = reading.tag_scores - TAUGHT_MARGIN
            scores[range(len(tags)), tags] = 0
            reading = replace(reading, tag_scores=scores)
        return Understanding(reading, Belief(certain, 1.0), slots)

    def known(self, slots: Iterable[AnySlot]) -> list[AnySlot]:
        """Those whose label the model was trained on."""
        return [slot for slot in slots if slot.label in self.label_ids]

    def parse(self, text: str) -> Parse:
        return self.parse_of(self.understand(text))

    def parse_of(self, understood: Understanding) -> Parse:
        text, (probabilities, familiarity) = understood.reading.text, understood.belief
        if not understood.reading.offsets:
            return Parse(text, None, 0.0, False, (), (), familiarity)
        order = np.argsort(-probabilities, kind="stable")[:RANKING_LENGTH]
        names = [self.intents.names[index] for index in order.tolist()]
        ranking = tuple(map(Guess, names, probabilities[order].tolist()))
        intent, confidence = ranking[0]
        in_scope = familiarity >= self.intents.calibration.threshold and intent not in self._refused
        ranking = () if intent is None else ranking
        return Parse(text, intent, confidence, in_scope, understood.slots, ranking, familiarity)

    def vector(self, understood: Understanding) -> np.ndarray:
        wording, probabilities = understood.reading.wording, understood.belief.probabilities
        return self.space.of_text(wording, probabilities, self.known(understood.slots))

    def example_vector(self, example: Example, reading: Reading) -> np.ndarray:
        """Halfway between how its text reads and how it is labelled, so that either finds it."""
        understood = self.interpret(reading)
        weights = understood.belief.probabilities
        if example.intent is not None:
            weights = self.intents.certain_of(example.intent)
        slots = map(self.lexicon.resolved, self.known(example.slots))
        return unit(self.vector(understood) + self.space.of_text(reading.wording, weights, slots))

    def encode(self, query: str | Frame) -> np.ndarray:
        if not isinstance(query, Frame):
            return self.vector(self.understand(query))
        if query.intent is not None and query.intent not in self.intents.names:
            raise unknown_name("intent", query.intent, filter(None, self.intents.names))
        for slot in query.slots:
            if slot.label not in self.label_ids:
                raise unknown_name("slot", str(slot.label), map(str, self.labels))
        return self.space.of_frame(Frame(query.intent, map(self.lexicon.resolved, query.slots)))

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

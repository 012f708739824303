"""The pipeline from a text to its parse and its vector.

A pipeline never changes. An edit makes a new one, so no thread sees half of an edit.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from datetime import datetime
from functools import cached_property, partial
from itertools import chain, islice, starmap, tee
from typing import Any, TypeVar

import numpy as np

from framevec._util.errors import unknown_name
from framevec._util.parallel import in_chunks
from framevec._util.processes import Processes
from framevec.data import DataError, Dictionary, Example, Frame, Slot
from framevec.runtime import values
from framevec.runtime.analysis import Analysis
from framevec.runtime.analyzer import Analyzer
from framevec.runtime.config import ModelConfig
from framevec.runtime.context import (
    NO_CONTEXT,
    Context,
    Lookups,
    Names,
    expected_labels,
    names_of,
    user_names,
)
from framevec.runtime.counts import Counts
from framevec.runtime.encoder import Encoding, TextEncoder, unit
from framevec.runtime.intents import Intents
from framevec.runtime.results import Guess, Parse, Request
from framevec.runtime.routing.route import Route
from framevec.runtime.routing.router import Router
from framevec.runtime.routing.stored import Stored
from framevec.runtime.search.examples import ExampleStore, added_examples
from framevec.runtime.search.learned_space import LearnedSpace
from framevec.runtime.search.space import BoundSpace, Space
from framevec.runtime.splitter import analyze_requests
from framevec.runtime.storage import ModelFiles
from framevec.runtime.teacher import Teacher

RANKING_LENGTH = 10
MANY_TEXTS = 5000
"""From this size on, a job gains more from processes than it takes to start them."""
BATCHES_A_BLOCK = 16

AnySlot = TypeVar("AnySlot", bound=Slot)
Result = TypeVar("Result")
Describe = Callable[["Pipeline", Analysis], Result]
"""Turns the analysis of one text into a job's result for it."""


class Pipeline:
    def __init__(self, files: ModelFiles, encoder: TextEncoder) -> None:
        self.files, self.encoder = files, encoder
        self._processes = Processes()
        self.config = ModelConfig.open(files)
        self.labels = list(dict.fromkeys(self.config.labels))
        self.label_ids = {label: at for at, label in enumerate(self.labels)}
        self.finds_spans = self.config.finds_spans
        self.intents = Intents.open(files)
        self.added = added_examples(files)
        self.dictionary = Dictionary(**files.record("dictionary"))
        counts, teacher = Counts.open(files), Teacher.of(files)
        self.analyzer = Analyzer(
            encoder, self.config, self.intents, self.dictionary, counts, self.added, teacher
        )
        self.gazetteer = self.analyzer.gazetteer

    @classmethod
    def open(cls, files: ModelFiles, device: str = "cpu") -> "Pipeline":
        return cls(files, TextEncoder(files, "text", device))

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline.open, (self.files, self.encoder.device)

    @cached_property
    def examples(self) -> ExampleStore:
        return ExampleStore(self.files)

    @cached_property
    def space(self) -> Space:
        if self.config.frame_reader == "bound":
            return BoundSpace(self.intents, self.labels)
        return LearnedSpace(self.files, self.config)

    @cached_property
    def router(self) -> Router:
        """Raises `ModelError` unless the model was trained on tool calls."""
        return Router(self, Stored.open(self.files))

    def embeddings(self) -> np.ndarray:
        """Those of the examples. In every space they are the first part of a vector."""
        return unit(self.examples.vectors[:, : self.intents.width])

    def context(
        self,
        *,
        now: datetime | str | None = None,
        expect: Names | None = None,
        lookups: Lookups | None = None,
        intents: Names | None = None,
    ) -> Context:
        """The keywords of `Model.parse`, checked. Raises `DataError` for an unknown name."""
        if now is None and not expect and not lookups and intents is None:
            return NO_CONTEXT
        allowed = None if intents is None else frozenset(names_of(intents, "intents"))
        if allowed is not None and not allowed:
            raise DataError("`intents` is empty. Name at least one, or leave it out.")
        for name in sorted((allowed or set()).difference(self.intents.names)):
            raise unknown_name("intent", name, filter(None, self.intents.names))
        slots = self.analyzer.slot_names
        return Context(
            now=None if now is None else values.checked_now(now),
            expected=expected_labels(expect or (), self.analyzer.scorer.labels, slots),
            asked=frozenset(name.partition(":")[0] for name in names_of(expect or (), "expect")),
            intents=allowed,
            names=user_names(lookups or {}, slots),
        )

    def analyze(self, text: str, context: Context = NO_CONTEXT) -> Analysis:
        return self._analyze(self.encoder(self.analyzer.preprocess(text, context)), context)

    def _analyze(self, encoding: Encoding, context: Context) -> Analysis:
        return analyze_requests(self.analyzer, encoding, self.analyzer.interpret(encoding, context))

    def analyze_many(
        self, texts: Iterable[str], context: Context = NO_CONTEXT
    ) -> Iterator[Analysis]:
        """In order, in constant memory and on every core."""
        return self.analyze_each((text, context) for text in texts)

    def analyze_each(self, messages: Iterable[tuple[str, Context]]) -> Iterator[Analysis]:
        """`analyze_many`, where each text has its own context."""
        ahead, behind = tee(messages)
        encodings = self.encoder.many(starmap(self.analyzer.preprocess, ahead))
        return (self._analyze(each, next(behind)[1]) for each in encodings)

    def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        """`work(self, *arguments)`. Where many threads call this, processes take it over."""
        if self.encoder.device != "cpu":
            return work(self, *arguments)
        return self._processes.run(work, self, *arguments)

    def map(
        self, describe: Describe[Result], texts: Iterable[str], context: Context, count: int = 0
    ) -> Generator[Result | DataError, None, None]:
        """Each text's result or error, in order and on every core. `count` is their number."""
        remaining, done, size = iter(texts), 0, self.encoder.batch_size
        can_share = self.encoder.device == "cpu"
        while block := [*islice(remaining, BATCHES_A_BLOCK * size)]:
            is_large = can_share and (max(count, done) >= MANY_TEXTS or self._processes.has_free)
            is_shared = is_large and (can_share := self._processes.start(self, wait=True))
            if is_shared or self.analyzer.teacher:  # A teacher would hold up the one Python thread.
                work = partial(self.run, Pipeline.describe_all, describe, context)
                yield from in_chunks(work, chain(block, remaining), size=2 * size)
            else:
                yield from self.describe_all(describe, context, block, threads=None)
            done += len(block)

    def describe_all(
        self,
        describe: Describe[Result],
        context: Context,
        texts: list[str],
        threads: int | None = 1,
    ) -> list[Result | DataError]:
        """`map` in this process. Other `threads` may run the network, and this one all Python."""
        try:
            units = (self.analyzer.preprocess(text, context) for text in texts)
            encodings = self.encoder.many(units, threads)
            return [describe(self, self._analyze(each, context)) for each in encodings]
        except DataError as error:
            if len(texts) == 1:
                return [error]
            return [self.describe_all(describe, context, [text])[0] for text in texts]

    def analyze_whole(self, texts: Iterable[str]) -> Iterator[Analysis]:
        """`analyze_many`, where each text is one request, as an example's labels take it to be."""
        return map(self.analyzer.interpret, self.encoder.many(map(self.analyzer.preprocess, texts)))

    def known(self, slots: Iterable[AnySlot]) -> list[AnySlot]:
        """Those whose label the model was trained on."""
        return [slot for slot in slots if slot.label in self.label_ids]

    def parse(self, text: str, context: Context = NO_CONTEXT) -> Parse:
        return self.parse_of(self.analyze(text, context))

    def route(self, text: str, now: datetime | str | None, threshold: float | None) -> Route:
        return self.router.route(text, values.checked_now(now), threshold)

    def parse_of(self, analysis: Analysis) -> Parse:
        units, (probabilities, familiarity) = analysis.encoding.units, analysis.intent_scores
        if not units.offsets:
            return Parse(text=units.text)
        order = np.argsort(-probabilities, kind="stable")[:RANKING_LENGTH]
        names = [self.intents.names[index] for index in order.tolist()]
        ranking = tuple(map(Guess, names, probabilities[order].tolist()))
        if (allowed := analysis.context.intents) is not None:
            ranking = tuple(guess for guess in ranking if guess.intent in allowed)
        requests = tuple(map(self._request, analysis.requests or [analysis]))
        main = next(request for request in requests if request.start == units.offsets[0][0])
        return Parse(
            text=units.text,
            intent=main.intent,
            confidence=main.confidence,
            in_scope=main.in_scope,
            slots=main.slots,
            ranking=() if main.intent is None else ranking,
            familiarity=familiarity,
            frame_confidence=main.frame_confidence,
            negated=main.negated,
            requests=requests,
        )

    def _request(self, analysis: Analysis) -> Request:
        (text, offsets, *_), now = analysis.encoding.units, analysis.context.now
        return Request(
            start=offsets[0][0],
            end=offsets[-1][1],
            intent=analysis.intent,
            slots=tuple([self.analyzer.types.resolved(span, text, now) for span in analysis.slots]),
            confidence=max(analysis.intent_scores.probabilities.tolist()),
            frame_confidence=analysis.frame_confidence,
            in_scope=analysis.in_scope,
            negated=analysis.negated,
        )

    def vector(self, analysis: Analysis) -> np.ndarray:
        embedding, probabilities = analysis.encoding.embedding, analysis.intent_scores.probabilities
        return self.space.of_text(embedding, probabilities, self.known(analysis.slots))

    def example_vector(self, example: Example, encoding: Encoding) -> np.ndarray:
        """Halfway between how its text reads and how it is labelled, so that either finds it."""
        analysis = self.analyzer.interpret(encoding)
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

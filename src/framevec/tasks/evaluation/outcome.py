"""What a model made of one labelled example."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from framevec._util.progress import Progress
from framevec.data import DataError, Example, Frame, Label, Span
from framevec.data.renaming import joined_intents
from framevec.runtime.context import Context
from framevec.runtime.intents import means_out_of_scope
from framevec.runtime.model import Model
from framevec.runtime.results import Parse, Request
from framevec.runtime.search.examples import top
from framevec.tasks.evaluation.metrics import Items

NEIGHBOURS = 40
_QUERIES_AT_ONCE = 256

Meaning = tuple[str | None, tuple[Label, ...]]
"""An intent and a slot pattern: what the paper's search has to match."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A test example, the parse of its text, and the nearest training examples."""

    example: Example
    parse: Parse
    has_spans: bool
    """Whether the model looks for spans at all."""
    is_probe: bool
    """Whether this is an out-of-scope example that the model has no intent for."""
    near_text: list[Meaning]
    near_frame: list[Meaning]
    """The training examples nearest to its text, and to its frame, the nearest first."""
    in_training: tuple[bool, bool, bool]
    """Whether any training example has its intent, its pattern, and both."""

    def __repr__(self) -> str:
        return f"<Outcome {self.example.text!r}: expected {self.example.frame}, got {self.answer}>"

    @property
    def _scored(self) -> Sequence[Parse | Request]:
        """The parse, or its requests if the example joins intents and the parse does not."""
        parse, intent = self.parse, self.example.intent
        is_split = parse.requests[1:] and parse.intent != intent and joined_intents(intent)[1:]
        return parse.requests if is_split else [parse]

    @property
    def found_intent(self) -> str | None:
        """The best guess. Several requests make one joined intent, in whatever order they come."""
        if len(names := [each.intent for each in self._scored]) == 1:
            return names[0]
        is_right = set(names) == set(joined_intents(self.example.intent))
        return self.example.intent if is_right else "+".join(sorted(set(map(str, names))))

    @property
    def frame_confidence(self) -> float:
        """The model's probability that all which is scored is right."""
        return math.prod(each.frame_confidence for each in self._scored)

    @property
    def intent_right(self) -> bool:
        """Whether the intent is right, in scope or not."""
        return self.example.intent in (None, self.found_intent)

    @property
    def spans(self) -> tuple[Items, Items]:
        """The expected spans and the found ones."""
        text, found = self.example.text, [span for each in self._scored for span in each.slots]
        return placed(text, self.example.slots), placed(text, found)

    @property
    def exact(self) -> bool:
        """Whether the best guess has the right intent and spans, in scope or not."""
        expected, found = self.spans
        return self.intent_right and (expected == found or not self.has_spans)

    @property
    def wrongly_refused(self) -> bool:
        """Whether a text that is in scope was refused."""
        is_refused = not all(each.in_scope for each in self._scored)
        return is_refused and not means_out_of_scope(self.example.intent)

    @property
    def right(self) -> bool:
        """Whether a bot would do right: refuse an out-of-scope text, and act exactly on another."""
        if means_out_of_scope(self.example.intent):
            return not self.parse.in_scope
        asked = {*joined_intents(self.example.intent), self.parse.intent}
        has_surplus = any(r.in_scope and r.intent not in asked for r in self.requests)
        return self.exact and not self.wrongly_refused and not has_surplus

    @property
    def answer(self) -> str:
        """The parse in words: each request's frame, and whether it is negated or refused."""
        return "; ".join(f"{each.frame}{remark_on(each)}" for each in self.requests)

    @property
    def requests(self) -> Sequence[Parse | Request]:
        """The parse's requests if it has several, or else the parse itself."""
        return self.parse.requests if self.parse.requests[1:] else [self.parse]

    @property
    def key(self) -> str:
        """Names the example across runs."""
        return key_of(self.example.text, self.example.frame)

    def to_json(self) -> dict[str, Any]:
        """A record in plain JSON types."""
        source = self.example.source
        return {
            "text": self.example.text,
            "expected": str(self.example.frame),
            "found": str(self.parse.frame),
            "confidence": self.parse.confidence,
            "in_scope": self.parse.in_scope,
            "negated": self.parse.negated,
            "requests": [request.to_json() for request in self.parse.requests],
            "source": source and source._asdict(),
        }


def remark_on(answer: Parse | Request) -> str:
    """Why a bot would not act on it, to follow its frame."""
    return ", negated" if answer.negated else "" if answer.in_scope else ", refused"


def key_of(text: str, frame: Frame) -> str:
    """The name of a test example in a baseline. Stored baselines depend on this exact form."""
    return hashlib.sha256(f"{text}\n{frame}".encode(errors="replace")).hexdigest()[:12]


def placed(text: str, spans: Sequence[Span]) -> Items:
    """Spans as labels and offsets. White space at their edges does not count."""
    items: Items = set()
    for span in spans:
        covered = text[span.start : span.end]
        start = span.end - len(covered.lstrip())
        items.add((str(span.label), (start, start + len(covered.strip()))))
    return items


def outcomes_of(model: Model, examples: Sequence[Example], progress: Progress) -> Iterator[Outcome]:
    """Parse each example, and search the model's own examples by its text and by its frame."""
    pipeline, store = model.pipeline, model.pipeline.examples
    meanings = [(example.intent, example.frame.pattern) for example in store]
    joint, (intents, patterns) = set(meanings), map(set, zip(*meanings, strict=True))

    # Lookups, regexes and types find entities that nobody need have labelled.
    labelled = {label.name for label in model.slots}
    labelled |= {span.name for example in examples for span in example.slots}

    def frame_vector(frame: Frame) -> np.ndarray:
        # A name that the model lacks is left out, so that the rest of the frame can still match.
        slots = pipeline.known(frame.slots)
        try:
            return pipeline.encode(Frame(frame.intent if frame.intent in intents else None, slots))
        except DataError:
            return np.zeros_like(store.vectors[0])

    def nearest(cosines: np.ndarray, text: str | None = None) -> list[Meaning]:
        return [meanings[row] for row in top(store.lifted(cosines, text), NEIGHBOURS)]

    @cache
    def context(expect: tuple[str, ...]) -> Context:
        """A slot that the model lacks cannot be expected, and is simply not found."""
        known = {*pipeline.analyzer.slot_names, *map(str, model.slots)}
        return pipeline.context(expect=[name for name in expect if name in known])

    analyses = pipeline.analyze_each((each.text, context(each.expect)) for each in examples)
    numbered = enumerate(zip(examples, analyses, strict=True), 1)
    while chunk := list(islice(numbered, _QUERIES_AT_ONCE)):
        queries = [(pipeline.vector(a), frame_vector(example.frame)) for _, (example, a) in chunk]
        cosines = np.tensordot(queries, store.vectors.T, 1)  # [examples, 2, training examples]
        for (done, (example, analysis)), (to_text, to_frame) in zip(chunk, cosines, strict=True):
            intent, pattern = example.intent, example.frame.pattern
            yield Outcome(
                example=example,
                parse=_with_slots_named(pipeline.parse_of(analysis), labelled),
                has_spans=model.finds_spans,
                is_probe=means_out_of_scope(intent) and intent not in intents,
                near_text=nearest(to_text, example.text),
                near_frame=nearest(to_frame),
                in_training=(intent in intents, pattern in patterns, (intent, pattern) in joint),
            )
            progress("Evaluating", done, len(examples))


def _with_slots_named(parse: Parse, names: set[str]) -> Parse:
    def kept(answer: Parse | Request) -> tuple[Span, ...]:
        return tuple(span for span in answer.slots if span.name in names)

    requests = tuple(replace(request, slots=kept(request)) for request in parse.requests)
    return replace(parse, slots=kept(parse), requests=requests)

"""What a model made of one labelled example."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Any

import numpy as np

from framevec._util.progress import Progress
from framevec.data import DataError, Example, Frame, Label, Span
from framevec.runtime.intents import means_out_of_scope
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Analysis
from framevec.runtime.results import Parse
from framevec.runtime.search.examples import top
from framevec.tasks.evaluation.metrics import Items

NEIGHBOURS = 40
_QUERIES_AT_ONCE = 256

Meaning = tuple[str | None, tuple[Label, ...]]
"""An intent and a slot pattern: what the paper's search has to match."""


@dataclass(frozen=True, slots=True)
class Outcome:
    example: Example
    parse: Parse
    has_spans: bool
    """Whether the model looks for spans at all."""
    is_probe: bool
    """Whether this is an out-of-scope example that the model has no intent for."""
    near_text: list[Meaning]
    near_frame: list[Meaning]
    in_training: tuple[bool, bool, bool]
    """Whether any training example has its intent, its pattern, and both."""

    @property
    def intent_right(self) -> bool:
        return self.example.intent in (None, self.parse.intent)

    @property
    def spans(self) -> tuple[Items, Items]:
        """The expected spans and the found ones."""
        text = self.example.text
        return placed(text, self.example.slots), placed(text, self.parse.slots)

    @property
    def exact(self) -> bool:
        """Whether the best guess has the right intent and spans, in scope or not."""
        expected, found = self.spans
        return self.intent_right and (expected == found or not self.has_spans)

    @property
    def wrongly_refused(self) -> bool:
        return not self.parse.in_scope and not means_out_of_scope(self.example.intent)

    @property
    def right(self) -> bool:
        """Whether a bot would do right: refuse an out-of-scope text, and act exactly on another."""
        if means_out_of_scope(self.example.intent):
            return not self.parse.in_scope
        return self.exact and not self.wrongly_refused

    @property
    def answer(self) -> str:
        """The parse in words: its frame, and whether it was refused."""
        return f"{self.parse.frame}{'' if self.parse.in_scope else ', refused'}"

    @property
    def key(self) -> str:
        """Names the example across runs."""
        return key_of(self.example.text, self.example.frame)

    def to_json(self) -> dict[str, Any]:
        source = self.example.source
        return {
            "text": self.example.text,
            "expected": str(self.example.frame),
            "found": str(self.parse.frame),
            "confidence": self.parse.confidence,
            "in_scope": self.parse.in_scope,
            "source": source and source._asdict(),
        }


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
    pipeline = model.pipeline
    meanings = [(example.intent, example.frame.pattern) for example in pipeline.examples]
    joint, (intents, patterns) = set(meanings), map(set, zip(*meanings, strict=True))

    def read(example: Example, analysis: Analysis) -> tuple[Example, Parse, np.ndarray, np.ndarray]:
        of_text = pipeline.vector(analysis)
        return example, pipeline.parse_of(analysis), of_text, of_frame(example.frame, of_text)

    def of_frame(frame: Frame, like: np.ndarray) -> np.ndarray:
        # A name that the model lacks is left out, so that the rest of the frame can still match.
        slots = pipeline.known(frame.slots)
        try:
            return pipeline.encode(Frame(frame.intent if frame.intent in intents else None, slots))
        except DataError:
            return np.zeros_like(like)

    def nearest(
        queries: Sequence[np.ndarray], texts: Iterable[str | None]
    ) -> Iterator[list[Meaning]]:
        for cosines, text in zip(
            np.stack(queries) @ pipeline.examples.vectors.T, texts, strict=False
        ):
            yield [
                meanings[row] for row in top(pipeline.examples.lifted(cosines, text), NEIGHBOURS)
            ]

    results, done = map(read, examples, pipeline.analyze_many(e.text for e in examples)), 0
    while chunk := list(islice(results, _QUERIES_AT_ONCE)):
        _, parses, of_texts, of_frames = zip(*chunk, strict=True)
        by_texts = nearest(of_texts, (parse.text for parse in parses))
        for (example, parse, *_), by_text, by_frame in zip(
            chunk, by_texts, nearest(of_frames, repeat(None)), strict=True
        ):
            intent, pattern = example.intent, example.frame.pattern
            is_probe = means_out_of_scope(intent) and intent not in intents
            known = intent in intents, pattern in patterns, (intent, pattern) in joint
            yield Outcome(example, parse, model.finds_spans, is_probe, by_text, by_frame, known)
        done += len(chunk)
        progress("Evaluating", done, len(examples))

"""A model's examples, and unlabelled log lines, as points on a map."""

import logging
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from framevec._util.progress import Progress, silent
from framevec.data import Example, Source
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Parse
from framevec.runtime.search.index.index import Index
from framevec.tasks.discovery.tsne import Layout, lay_out

MAX_LOG_LINES = 100_000
LANDMARKS = 2500
_PLACED_AT_ONCE = 2048

log = logging.getLogger(__name__)

Line = TypeVar("Line")
Parsed = Iterator[tuple[Parse, Source | None, np.ndarray]]


@dataclass(frozen=True)
class Map:
    """Texts with their positions on a plane, as `draw_map` gives them."""

    points: list[Example]
    """The examples, then the log lines. A line has the model's labels, or none if out of scope."""
    examples: int
    """How many of the points are examples."""
    positions: np.ndarray
    layout: Layout

    def locate(self, vector: np.ndarray) -> tuple[float, float]:
        """The position of a query's vector from the same model."""
        place = complex(self.layout.place(vector[None])[0])
        return place.real, place.imag

    def to_json(self) -> dict[str, Any]:
        """The points in columns, which are quicker to send and to draw than records."""
        positions = self.positions.astype(np.complex128).round(3)
        return {
            "examples": self.examples,
            "x": positions.real.tolist(),
            "y": positions.imag.tolist(),
            "texts": [point.text for point in self.points],
            "intents": [point.intent for point in self.points],
            "slots": [[span.to_json() for span in point.slots] for point in self.points],
            "sources": [point.source and str(point.source) for point in self.points],
        }


def draw_map(
    model: Model, logs: Iterable[Example] | Index = (), progress: Progress = silent
) -> Map:
    """Lay out the examples and each distinct log line. Labels in the logs are ignored."""
    pipeline, examples = model.pipeline, model.examples
    points, held = list(examples), pipeline.examples.vectors
    lines, parsed = (
        _stored(logs.checked(pipeline)) if isinstance(logs, Index) else _read(pipeline, logs)
    )

    def next_vectors(count: int) -> np.ndarray:
        vectors = [held[:0]]
        for parse, source, vector in islice(parsed, count):
            points.append(_point(pipeline, parse, source))
            vectors.append(vector)
            progress("Reading the logs", len(points) - len(examples), lines)
        return np.vstack(vectors)

    # Log lines are landmarks too, so that a topic that no example has gets a place of its own.
    from_logs = min(lines, max(LANDMARKS // 2, LANDMARKS - len(examples)))
    chosen = _stratified_sample(examples, LANDMARKS - from_logs)
    layout = lay_out(np.vstack([held[chosen], next_vectors(from_logs)]), progress)
    positions = [layout.place(held), layout.positions[len(chosen) :]]
    positions[0][chosen] = layout.positions[: len(chosen)]
    while len(vectors := next_vectors(_PLACED_AT_ONCE)):
        positions.append(layout.place(vectors))
    return Map(points, len(examples), np.concatenate(positions), layout)


def _point(pipeline: Pipeline, parse: Parse, source: Source | None) -> Example:
    if not parse.in_scope:
        return Example(parse.text, source=source)
    spans = pipeline.known(span for part in parse.requests or [parse] for span in part.slots)
    slots = tuple(replace(span, confidence=None, type=None, resolved=None) for span in spans)
    return Example(parse.text, parse.intent, slots, source)


def _read(pipeline: Pipeline, logs: Iterable[Example]) -> tuple[int, Parsed]:
    sources: dict[str, Source | None] = {}
    for line in logs:
        sources.setdefault(line.text, line.source)
    texts = _sample(list(sources))
    parsed = (
        (pipeline.parse_of(each), sources[each.encoding.text], pipeline.vector(each))
        for each in pipeline.analyze_many(texts)
    )
    return len(texts), parsed


def _stored(index: Index) -> tuple[int, Parsed]:
    rows = _sample(range(len(index)))
    return len(rows), ((e.parse, e.source, vector) for e, vector in index.with_vectors(rows))


def _sample(lines: Sequence[Line]) -> list[Line]:
    """At most `MAX_LOG_LINES`, shuffled so that the first ones are a fair sample too."""
    if len(lines) > MAX_LOG_LINES:
        log.warning(f"The map shows a sample: {MAX_LOG_LINES:,} of {len(lines):,} log lines.")
    return random.Random(0).sample(lines, min(len(lines), MAX_LOG_LINES))


def _stratified_sample(examples: Sequence[Example], count: int) -> list[int]:
    """The rows of a sample that favours small intents, so that none is left off the map."""
    sizes, taken = Counter(example.intent for example in examples), Counter[str | None]()
    turns = {}
    for row in random.Random(0).sample(range(len(examples)), len(examples)):
        intent = examples[row].intent
        turns[row] = taken[intent] / sizes[intent] ** 0.5
        taken[intent] += 1
    return sorted(turns, key=turns.__getitem__)[:count]

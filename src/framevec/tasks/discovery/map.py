"""A model's examples, and unlabelled log lines, as points on a map."""

import logging
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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
Readings = Iterator[tuple[Parse, Source | None, np.ndarray]]


@dataclass(frozen=True)
class Map:
    points: list[Example]
    """The examples, then the log lines. A line has the model's intent, or none if out of scope."""
    examples: int
    places: np.ndarray
    layout: Layout

    def locate(self, vector: np.ndarray) -> tuple[float, float]:
        """Where a query's vector, from the same model, falls."""
        place = complex(self.layout.place(vector[None])[0])
        return place.real, place.imag

    def to_json(self) -> dict[str, Any]:
        """In columns, which are quicker to send and to draw than records."""
        places = self.places.astype(np.complex128).round(3)
        return {
            "examples": self.examples,
            "x": places.real.tolist(),
            "y": places.imag.tolist(),
            "texts": [point.text for point in self.points],
            "intents": [point.intent for point in self.points],
            "sources": [point.source and str(point.source) for point in self.points],
        }


def draw_map(
    model: Model, logs: Iterable[Example] | Index = (), progress: Progress = silent
) -> Map:
    """Lay out the examples and each distinct log line. Labels in the logs are ignored."""
    pipeline, examples = model.pipeline, model.examples
    points, held = list(examples), pipeline.examples.vectors
    lines, readings = (
        _stored(logs.checked(pipeline)) if isinstance(logs, Index) else _read(pipeline, logs)
    )

    def next_vectors(count: int) -> np.ndarray:
        vectors = [held[:0]]
        for parse, source, vector in islice(readings, count):
            points.append(Example(parse.text, parse.intent if parse.in_scope else None, (), source))
            vectors.append(vector)
            progress("Reading the logs", len(points) - len(examples), lines)
        return np.vstack(vectors)

    # Log lines are landmarks too, so that a topic that no example has gets a place of its own.
    from_logs = min(lines, max(LANDMARKS // 2, LANDMARKS - len(examples)))
    chosen = _from_each_intent(examples, LANDMARKS - from_logs)
    layout = lay_out(np.vstack([held[chosen], next_vectors(from_logs)]), progress)
    places = [layout.place(held), layout.places[len(chosen) :]]
    places[0][chosen] = layout.places[: len(chosen)]
    while len(vectors := next_vectors(_PLACED_AT_ONCE)):
        places.append(layout.place(vectors))
    return Map(points, len(examples), np.concatenate(places), layout)


def _read(pipeline: Pipeline, logs: Iterable[Example]) -> tuple[int, Readings]:
    sources: dict[str, Source | None] = {}
    for line in logs:
        sources.setdefault(line.text, line.source)
    texts = _sample(list(sources))
    readings = (
        (pipeline.parse_of(each), sources[each.encoding.text], pipeline.vector(each))
        for each in pipeline.analyze_many(texts)
    )
    return len(texts), readings


def _stored(index: Index) -> tuple[int, Readings]:
    rows = _sample(range(len(index)))
    entries = (entry for row in rows for entry in index.store.entries([row]))
    vectors = (index.vectors[row].astype(np.float32) for row in rows)
    return len(rows), ((e.parse, e.source, v) for e, v in zip(entries, vectors, strict=True))


def _sample(lines: Sequence[Line]) -> list[Line]:
    """In random order, so that the first ones are a fair sample."""
    if len(lines) > MAX_LOG_LINES:
        log.warning(f"The map shows a sample: {MAX_LOG_LINES:,} of {len(lines):,} log lines.")
    return random.Random(0).sample(lines, min(len(lines), MAX_LOG_LINES))


def _from_each_intent(examples: Sequence[Example], count: int) -> list[int]:
    """The rows of a sample that favours small intents, so that none is left off the map."""
    sizes, taken = Counter(example.intent for example in examples), Counter[str | None]()
    turns = {}
    for row in random.Random(0).sample(range(len(examples)), len(examples)):
        intent = examples[row].intent
        turns[row] = taken[intent] / sizes[intent] ** 0.5
        taken[intent] += 1
    return sorted(turns, key=turns.__getitem__)[:count]

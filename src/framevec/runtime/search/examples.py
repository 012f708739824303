"""The examples that a model holds, their vectors, and exact search over them."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from framevec.data import Example, Source, Span
from framevec.runtime.encoder import unit
from framevec.runtime.results import Hit
from framevec.runtime.storage import ModelFiles


def example_record(example: Example) -> dict[str, Any]:
    return Example.to_json(example) | {"source": example.source}


def example_from(record: dict[str, Any]) -> Example:
    slots = tuple(Span.from_json(span) for span in record["slots"])
    source = Source(*record["source"]) if record["source"] else None
    given: dict[str, Any] = record | {"slots": slots, "source": source}
    return Example(**given)


def added_examples(files: ModelFiles) -> list[Example]:
    """Those that came from `add`, the latest last."""
    return [example_from(record) for record in files.record("added")]


class ExampleStore:
    def __init__(self, files: ModelFiles) -> None:
        # A search builds only the examples that it returns.
        self._lines = files["examples.jsonl"].splitlines()
        self.vectors = unit(files.array("vectors").astype(np.float32))

    @staticmethod
    def store(files: ModelFiles, examples: Iterable[Example], vectors: np.ndarray) -> None:
        lines = (json.dumps(example_record(example)) + "\n" for example in examples)
        files["examples.jsonl"] = "".join(lines).encode()
        files.put_array("vectors", vectors.astype(np.float16))

    def __getitem__(self, row: int) -> Example:
        return example_from(json.loads(self._lines[row]))

    def __iter__(self) -> Iterator[Example]:
        return (self[row] for row in range(len(self._lines)))

    def nearest(self, query: np.ndarray, count: int, text: str | None = None) -> list[Hit]:
        scores = self.lifted(self.vectors @ query, text)
        return [Hit.of(self[row], min(float(scores[row]), 1.0)) for row in top(scores, count)]

    def lifted(self, cosines: np.ndarray, text: str | None) -> np.ndarray:
        """Examples with the query's very text come first, however they are labelled."""
        if text is not None:
            cosines[self._rows_by_text.get(text, [])] += 2
        return cosines

    @cached_property
    def _rows_by_text(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, line in enumerate(self._lines):
            rows.setdefault(json.loads(line)["text"], []).append(row)
        return rows


def top(scores: np.ndarray, count: int) -> list[int]:
    """The places of the highest scores, best first. Of equals, the earlier wins."""
    if not (count := min(count, len(scores))):
        return []
    rows = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return rows[np.argsort(-scores[rows], kind="stable")[:count]].tolist()

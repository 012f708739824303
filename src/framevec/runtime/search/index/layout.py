"""The columns of an index's vectors, which stay as they are when the model's intents change."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from framevec.runtime.pipeline import Pipeline
from framevec.runtime.search.space import BoundSpace


class Layout(NamedTuple):
    """The width of the stored vectors, and the intents of their last columns."""

    dimensions: int
    intents: list[str | None] | None = None
    """Format 1 did not record them."""

    @staticmethod
    def of(pipeline: Pipeline) -> Layout:
        """The layout of a model's own vectors."""
        return Layout(dimensions=len(pipeline.encode("a")), intents=pipeline.intents.names)

    def fit(self, vector: np.ndarray, pipeline: Pipeline) -> np.ndarray:
        """The pipeline's vector in this layout. Intents that have no column lose their weight."""
        names = pipeline.intents.names
        if self.intents is None and len(vector) != self.dimensions:
            return self.without_intent(vector, pipeline)
        if self.intents in (None, names) or not isinstance(pipeline.space, BoundSpace):
            return vector
        weights = dict(zip(names, vector[-len(names) :], strict=True))
        fitted = vector[: -len(names)], [weights.get(name, 0) for name in self.intents or ()]
        return np.concatenate(fitted, dtype=np.float32)

    def without_intent(self, vector: np.ndarray, pipeline: Pipeline) -> np.ndarray:
        """The pipeline's vector in this layout, with its intent weights spread over all columns."""
        first = min(len(vector) - len(pipeline.intents.names), self.dimensions - 1)
        columns = self.dimensions - first
        spread = np.full(columns, np.linalg.norm(vector[first:]) / np.sqrt(columns))
        return np.concatenate([vector[:first], spread], dtype=np.float32)

"""What a search of examples and a search of logs both do first."""

from collections.abc import Iterable

import numpy as np

from framevec.data import DataError, Frame, Slot
from framevec.runtime.pipeline import Pipeline


def query_vector(
    pipeline: Pipeline, query: str | Frame, k: int, plus: Iterable[Slot], minus: Iterable[Slot]
) -> np.ndarray:
    if k < 1:
        raise DataError(f"Ask for at least 1 hit, not {k}.")
    if not isinstance(query, str | Frame):
        raise DataError(f"A query must be a string or a Frame, not {type(query).__name__}.")
    if isinstance(query, str) and not query.strip():
        raise DataError("The query is empty. Give a text or a frame.")
    return pipeline.shifted(query, list(plus), list(minus))

"""What a search of examples and a search of logs both do first."""

from collections.abc import Iterable

import numpy as np

from framevec.data import DataError, Frame, Slot
from framevec.runtime.encoder import unit
from framevec.runtime.pipeline import Pipeline


def query_vector(
    pipeline: Pipeline, query: str | Frame, k: int, plus: Iterable[Slot], minus: Iterable[Slot]
) -> np.ndarray:
    """A query's vector, moved by as much as `plus` and `minus` move the vector of its frame."""
    if k < 1:
        raise DataError(f"Ask for at least 1 hit, not {k}.")
    if not isinstance(query, str | Frame):
        raise DataError(f"A query must be a string or a Frame, not {type(query).__name__}.")
    if isinstance(query, str) and not query.strip():
        raise DataError("The query is empty. Give a text or a frame.")
    plus, minus = list(plus), list(minus)
    vector = pipeline.encode(query)
    if not plus and not minus:
        return vector
    if isinstance(query, Frame):
        frame = query
    else:
        frame = (
            pipeline.parse(query).frame if pipeline.finds_spans else pipeline.space.write(vector)
        )
    frame = Frame(frame.intent, pipeline.known(frame.slots))
    for slot in minus:
        if slot.label not in frame.pattern:
            raise DataError(f"The query reads as {frame}, so {slot.label} cannot be removed.")
    kept = [slot for slot in frame.slots if all(slot.label != gone.label for gone in minus)]
    changed = Frame(frame.intent, [*kept, *plus])
    return unit(vector + pipeline.encode(changed) - pipeline.encode(frame))

"""The work of the busiest routes, as functions that a worker process can run."""

from datetime import datetime

import numpy as np
import pydantic_core

from framevec.data import Frame
from framevec.runtime.context import Context
from framevec.runtime.pipeline import Pipeline
from framevec.server.rasa import duckling_entities, reply_to
from framevec.server.serialization import dumps

_FLOAT32_PLACES = 8


def parse(pipeline: Pipeline, text: str, context: Context) -> tuple[bytes, bool]:
    """The parse as JSON, and whether it is in scope."""
    parsed = pipeline.parse(text, context)
    return dumps(parsed.to_json()), parsed.in_scope


def parse_as_rasa(pipeline: Pipeline, text: str) -> tuple[bytes, bool]:
    """The same in Rasa's shape."""
    parsed, threshold = pipeline.parse(text), pipeline.intents.calibration.threshold
    return dumps(reply_to(parsed, threshold, duckling_entities(pipeline, text))), parsed.in_scope


def route(
    pipeline: Pipeline, text: str, now: datetime | str | None, threshold: float | None
) -> bytes:
    return dumps(pipeline.route(text, now, threshold).to_json())


def encode(pipeline: Pipeline, item: str | Frame) -> bytes:
    numbers = pipeline.encode(item).astype(np.float64).round(_FLOAT32_PLACES).tolist()
    # Python's own encoder takes longer over these numbers than a compact model does.
    return pydantic_core.to_json(numbers)

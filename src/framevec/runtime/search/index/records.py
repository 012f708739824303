"""How an index stores one line's parse and vector."""

from __future__ import annotations

import json
import math
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from framevec.data import Span
from framevec.runtime.analysis import Analysis
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Guess, Parse, Request
from framevec.runtime.search.index.layout import Layout

VECTOR = np.dtype("<f2")

_KEPT_GUESSES = 2
_FORMAT_1_FIELDS = "text", "intent", "confidence", "in_scope", "familiarity", "slots", "ranking"
_FORMAT_1_SLOT = "name", "value", "role", "group", "start", "end", "confidence"
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Encoded(NamedTuple):
    """The stored form of a line."""

    parse: bytes
    vector: bytes

    @staticmethod
    def of(layout: Layout, pipeline: Pipeline, analysis: Analysis) -> Encoded:
        """Encode a line for an index whose vectors have this layout."""
        parse = pipeline.parse_of(analysis).to_json()
        parse["ranking"] = parse["ranking"][:_KEPT_GUESSES]
        # A request is stored as far as it differs from the parse, which is mostly by its offsets.
        parse["requests"] = [
            {
                key: value
                for key, value in request.items()
                if key not in parse or parse[key] != value
            }
            for request in parse["requests"]
        ]
        record = _ENCODER.encode(parse)
        vector = layout.fit(pipeline.vector(analysis), pipeline)
        return Encoded(record.encode(errors="backslashreplace"), vector.astype(VECTOR).tobytes())


def parse_from(stored: bytes) -> Parse:
    """The parse that `Encoded.parse` holds, in this format or in format 1."""
    record = json.loads(stored)
    record = _upgraded(*record) if isinstance(record, list) else record
    for each in [record, *record["requests"]]:
        if "slots" in each:
            each["slots"] = tuple(Span.from_json(slot) for slot in each["slots"])
    shared = {field.name: record.get(field.name) for field in fields(Request)}
    record["requests"] = tuple(Request(**shared | request) for request in record["requests"])
    record["ranking"] = tuple(Guess(**guess) for guess in record["ranking"])
    return Parse(**record)


def _upgraded(*values: Any) -> dict[str, Any]:
    """A record of format 1 as one request, as sure as the product of its confidences."""
    record = dict(zip(_FORMAT_1_FIELDS, values, strict=True))
    slots = [dict(zip(_FORMAT_1_SLOT, slot, strict=True)) for slot in record["slots"]]
    return record | {
        "slots": slots,
        "ranking": [Guess(*guess)._asdict() for guess in record["ranking"]],
        "frame_confidence": math.prod(each["confidence"] for each in [record, *slots]),
        "negated": False,
        "requests": [{"start": 0, "end": len(record["text"])}],
    }

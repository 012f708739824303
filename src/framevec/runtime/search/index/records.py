"""How an index stores one line's parse and vector."""

from __future__ import annotations

import json
from typing import NamedTuple

import numpy as np

from framevec.data import Span
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.results import Guess, Parse
from framevec.runtime.search.index.layout import Layout

VECTOR = np.dtype("<f2")

_KEPT_GUESSES = 2
_PLACES = 4
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Encoded(NamedTuple):
    """The stored form of a line."""

    parse: bytes
    vector: bytes

    @staticmethod
    def of(layout: Layout, pipeline: Pipeline, analysis: Analysis) -> Encoded:
        """Encode a line for an index whose vectors have this layout."""
        parse = pipeline.parse_of(analysis)
        slots = [
            (s.name, s.value, s.role, s.group, s.start, s.end, round(s.confidence or 0, _PLACES))
            for s in parse.slots
        ]
        ranking = [(name, round(odds, _PLACES)) for name, odds in parse.ranking[:_KEPT_GUESSES]]
        scope = round(parse.confidence, _PLACES), parse.in_scope, round(parse.familiarity, _PLACES)
        record = _ENCODER.encode((parse.text, parse.intent, *scope, slots, ranking))
        vector = layout.fit(pipeline.vector(analysis), pipeline)
        return Encoded(record.encode(errors="backslashreplace"), vector.astype(VECTOR).tobytes())


def parse_from(record: bytes) -> Parse:
    """The parse that `Encoded.parse` holds."""
    text, intent, confidence, in_scope, familiarity, slots, ranking = json.loads(record)
    spans = tuple(
        Span(*slot, start=start, end=end, confidence=sure) for *slot, start, end, sure in slots
    )
    guesses = tuple(Guess(*guess) for guess in ranking)
    return Parse(text, intent, confidence, in_scope, spans, guesses, familiarity)

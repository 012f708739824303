"""A parse with its likeliest frames and nearest examples, all from one reading of the text."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from framevec.data import DataError, Frame
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.results import Hit, Parse, Ranked

EXPLAINING_EXAMPLES = 3
MAX_NBEST = 100


class Extras(NamedTuple):
    explain: bool = False
    nbest: int | None = None

    @property
    def names(self) -> list[str]:
        """The fields that they add to a record."""
        return ["nbest"] * (self.nbest is not None) + ["neighbours"] * self.explain


class Explained(NamedTuple):
    parse: Parse
    nbest: list[Ranked] | None
    neighbours: list[Hit] | None

    @staticmethod
    def of(extras: Extras, pipeline: Pipeline, analysis: Analysis) -> Explained:
        parse, frames, hits = pipeline.parse_of(analysis), None, None
        if extras.nbest is not None:
            frames = likeliest_frames(pipeline, analysis, extras.nbest)
        if extras.explain:
            vector, text = pipeline.vector(analysis), parse.text
            hits = (
                pipeline.examples.nearest(vector, EXPLAINING_EXAMPLES, text) if text.strip() else []
            )
        return Explained(parse, frames, hits)

    def to_json(self) -> dict[str, Any]:
        record = self.parse.to_json()
        for name, found in (("nbest", self.nbest), ("neighbours", self.neighbours)):
            if found is not None:
                record[name] = [each.to_json() for each in found]
        return record


def likeliest_frames(pipeline: Pipeline, analysis: Analysis, count: int) -> list[Ranked]:
    if not 1 <= count <= MAX_NBEST:
        raise DataError(f"Ask for 1 to {MAX_NBEST} frames, not {count}.")
    encoding, probabilities = analysis.encoding, analysis.intent_scores.probabilities
    taggings = {
        encoding.spans(tags, pipeline.labels, pipeline.gazetteer): math.exp(score)
        for score, tags in pipeline.decoder.likeliest(encoding.tag_scores, count)
    }
    frames: dict[Frame, float] = {}
    for index in np.argsort(-probabilities)[:count]:
        for spans, probability in taggings.items():
            frame = Frame(pipeline.intents.names[index], spans)
            frames.setdefault(frame, probability * float(probabilities[index]))
    best = sorted(frames.items(), key=lambda pair: -pair[1])[:count]
    return [Ranked(index, frame, score) for index, (frame, score) in enumerate(best)]

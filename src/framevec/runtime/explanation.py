"""A parse with its likeliest frames and nearest examples, all from one reading of the text."""

from __future__ import annotations

from typing import Any, NamedTuple

from framevec.runtime.analysis import Analysis
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.ranking import likeliest_frames
from framevec.runtime.results import Hit, Parse, Ranked

EXPLAINING_EXAMPLES = 3


class Extras(NamedTuple):
    """What a caller wants besides the parse."""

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

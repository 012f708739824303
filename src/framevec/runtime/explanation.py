"""A parse with its likeliest frames and nearest examples, all from one reading of the text."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from framevec.data import DataError, Frame
from framevec.runtime.results import Hit, Parse, Ranked
from framevec.runtime.snapshot import Snapshot, Understanding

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
    def of(extras: Extras, snapshot: Snapshot, understood: Understanding) -> Explained:
        parse, frames, hits = snapshot.parse_of(understood), None, None
        if extras.nbest is not None:
            frames = likeliest_frames(snapshot, understood, extras.nbest)
        if extras.explain:
            vector, text = snapshot.vector(understood), parse.text
            hits = snapshot.bank.nearest(vector, EXPLAINING_EXAMPLES, text) if text.strip() else []
        return Explained(parse, frames, hits)

    def to_json(self) -> dict[str, Any]:
        record = self.parse.to_json()
        for name, found in (("nbest", self.nbest), ("neighbours", self.neighbours)):
            if found is not None:
                record[name] = [each.to_json() for each in found]
        return record


def likeliest_frames(snapshot: Snapshot, understood: Understanding, count: int) -> list[Ranked]:
    if not 1 <= count <= MAX_NBEST:
        raise DataError(f"Ask for 1 to {MAX_NBEST} frames, not {count}.")
    reading, probabilities = understood.reading, understood.belief.probabilities
    taggings = {
        reading.spans(tags, snapshot.labels, snapshot.lexicon): math.exp(score)
        for score, tags in snapshot.decoder.likeliest(reading.tag_scores, count)
    }
    frames: dict[Frame, float] = {}
    for index in np.argsort(-probabilities)[:count]:
        for spans, probability in taggings.items():
            frame = Frame(snapshot.intents.names[index], spans)
            frames.setdefault(frame, probability * float(probabilities[index]))
    best = sorted(frames.items(), key=lambda pair: -pair[1])[:count]
    return [Ranked(index, frame, score) for index, (frame, score) in enumerate(best)]

"""Frames in the order of their probability: a text's likeliest ones, or given candidates."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from framevec.data import DataError, Frame
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.results import Ranked
from framevec.runtime.slots.alignment import UNPLACED, Aligner, differences
from framevec.runtime.slots.scorer import Posterior

MAX_NBEST = 100


def likeliest_frames(pipeline: Pipeline, analysis: Analysis, count: int) -> list[Ranked]:
    """The parse's frame, and then the likeliest others, up to `count` in all."""
    if not 1 <= count <= MAX_NBEST:
        raise DataError(f"Ask for 1 to {MAX_NBEST} frames, not {count}.")
    lattice, probabilities = analysis.lattice, analysis.intent_scores.probabilities
    taggings = [*lattice.search(), *lattice.search(2 * count, -UNPLACED)]
    slots = {tagging: pipeline.spans(analysis.encoding.units, tagging) for tagging in taggings}
    frames: dict[Frame, float] = {}
    for index in np.argsort(-probabilities, kind="stable")[:count].tolist():
        intent = pipeline.intents.names[index]
        posterior = Posterior(lattice, intent)
        for tagging, spans in slots.items():
            frame = Frame(intent, spans)
            probability = probabilities.item(index) * math.exp(posterior.log_probability(tagging))
            frames[frame] = max(probability, frames.get(frame, 0.0))
    frames.pop(parsed := Frame(analysis.intent, analysis.slots), None)
    others = sorted(frames.items(), key=lambda pair: -pair[1])[: count - 1]
    return [
        Ranked(index=index, frame=frame, score=min(score, analysis.frame_confidence))
        for index, (frame, score) in enumerate([(parsed, 1.0), *others])
    ]


def scored_frames(
    pipeline: Pipeline, analysis: Analysis, frames: Sequence[Frame]
) -> Iterator[tuple[float, tuple[str, ...]]]:
    """For each frame, the probability that the text means it, and how it differs from the parse.

    A model without spans gives the cosine instead, and no reasons.
    """
    if not pipeline.finds_spans:
        vector = pipeline.vector(analysis)
        yield from ((float(vector @ pipeline.encode(frame)), ()) for frame in frames)
        return
    aligner = Aligner(analysis.encoding.units, analysis.lattice, pipeline.gazetteer)
    probabilities = analysis.intent_scores.probabilities.tolist()
    intents = dict(zip(pipeline.intents.names, probabilities, strict=True))
    parsed = Frame(analysis.intent, analysis.slots)
    for frame in frames:
        if frame.intent is None or None in intents:  # That leaves the intent open.
            score = sum(probabilities) * aligner.probability(parsed.intent, frame.slots)
        else:
            of_intent = intents.get(frame.intent, min(probabilities) * math.exp(UNPLACED))
            score = of_intent * aligner.probability(frame.intent, frame.slots)
        resolved = Frame(frame.intent, map(pipeline.gazetteer.resolved, frame.slots))
        yield score, differences(resolved, parsed)

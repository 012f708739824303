"""Frames in the order of their probability: a text's likeliest ones, or given candidates."""

import math
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from framevec.data import DataError, Frame
from framevec.runtime.analysis import Analysis
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Ranked
from framevec.runtime.slots.alignment import Aligner, differences
from framevec.runtime.slots.scorer import IMPOSSIBLE, Posterior

MAX_NBEST = 100

Scored = tuple[float, tuple[str, ...]]


def likeliest_frames(pipeline: Pipeline, analysis: Analysis, count: int) -> list[Ranked]:
    """The parse's frame, and then the likeliest others, up to `count` in all."""
    if not 1 <= count <= MAX_NBEST:
        raise DataError(f"Ask for 1 to {MAX_NBEST} frames, not {count}.")
    lattice, probabilities = analysis.lattice, analysis.intent_scores.probabilities
    taggings = [*lattice.search(), *lattice.search(2 * count, -IMPOSSIBLE)]
    slots = {
        tagging: pipeline.analyzer.spans(analysis.encoding.units, tagging) for tagging in taggings
    }
    frames: dict[Frame, float] = {}
    for index in np.argsort(-probabilities, kind="stable")[:count].tolist():
        intent = pipeline.intents.names[index]
        posterior = Posterior(lattice, intent)
        for tagging, spans in slots.items():
            frame = Frame(intent, spans)
            probability = analysis.certainty * math.exp(posterior.log_probability(tagging))
            probability *= probabilities.item(index)
            frames[frame] = max(probability, frames.get(frame, 0.0))
    frames.pop(Frame(analysis.intent, pipeline.known(analysis.slots)), None)
    parsed = Frame(analysis.intent, analysis.slots)
    others = sorted(frames.items(), key=lambda pair: -pair[1])[: count - 1]
    return [
        Ranked(index=index, frame=frame, score=min(score, analysis.frame_confidence))
        for index, (frame, score) in enumerate([(parsed, 1.0), *others])
    ]


def scored_frames(pipeline: Pipeline, analysis: Analysis, frames: Sequence[Frame]) -> list[Scored]:
    """For each frame, the probability that the text means it, and how it differs from the parse.

    A frame is judged by the request that it fits best. A model without spans gives the cosine
    instead, and no reasons.
    """
    if not pipeline.finds_spans:
        vector = pipeline.vector(analysis)
        return [(float(vector @ pipeline.encode(frame)), ()) for frame in frames]
    by_request = ([*_scored(pipeline, each, frames)] for each in analysis.requests or [analysis])
    return [max(scored, key=itemgetter(0)) for scored in zip(*by_request, strict=True)]


def _scored(pipeline: Pipeline, request: Analysis, frames: Sequence[Frame]) -> Iterator[Scored]:
    aligner = Aligner(request.encoding.units, request.lattice, pipeline.gazetteer)
    probabilities = request.intent_scores.probabilities.tolist()
    intents = dict(zip(pipeline.intents.names, probabilities, strict=True))
    parsed = Frame(request.intent, request.slots)
    # Slots without a label are found by their values, so the tagger has no say in them.
    unlabelled = {slot.label for slot in parsed.slots}.difference(pipeline.labels)
    wanted = 0.0 if request.negated else request.certainty
    for frame in frames:
        resolved = Frame(frame.intent, map(pipeline.gazetteer.resolved, frame.slots))
        reasons = differences(resolved, parsed) + ("the text says not to",) * request.negated
        slots = tuple(
            s for s in resolved.slots if not (s.label in unlabelled and s in parsed.slots)
        )
        if frame.intent is None or None in intents:  # That leaves the intent open.
            score = sum(probabilities) * aligner.probability(parsed.intent, slots)
        else:
            of_intent = intents.get(frame.intent, min(probabilities) * math.exp(IMPOSSIBLE))
            score = of_intent * aligner.probability(frame.intent, slots)
        yield wanted * score, reasons

"""Ranking frames when a speech recogniser is not sure what was said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from framevec.data import DataError
from framevec.runtime.model import Model
from framevec.runtime.results import Ranked
from framevec.runtime.search.candidates import Candidate, checked_priors
from framevec.words.ngrams import NgramModel

MAX_TRANSCRIPTS = 100


class Transcript(NamedTuple):
    """One of a speech recogniser's alternatives."""

    text: str
    weight: float
    """The probability that this is the one that was said."""


@dataclass(frozen=True)
class Heard:
    """What `rerank_transcripts` gives: the weighted transcripts, and the frames in order."""

    transcripts: list[Transcript]
    """Likeliest first."""
    ranking: list[Ranked]

    def __repr__(self) -> str:
        return f"<Heard {self.transcripts[0].text!r}, {len(self.ranking)} frames>"

    def to_json(self) -> dict[str, Any]:
        """A record with the likeliest `text`, the `transcripts` and the `ranking`."""
        return {
            "text": self.transcripts[0].text,
            "transcripts": [transcript._asdict() for transcript in self.transcripts],
            "ranking": [ranked.to_json() for ranked in self.ranking],
        }


def rerank_transcripts(
    model: Model,
    transcripts: Sequence[str],
    candidates: Iterable[Candidate] = (),
    priors: Sequence[float] | None = None,
    *,
    confidences: Sequence[float] | None = None,
    lm: NgramModel | None = None,
    lm_weight: float = 1.0,
) -> Heard:
    """A frame's score is the weighted mean of its scores for the transcripts.

    A transcript weighs its confidence times its probability in `lm` to the power of `lm_weight`.
    Without candidates, the transcripts' own parses are ranked.
    """
    if not 1 <= len(transcripts) <= MAX_TRANSCRIPTS:
        raise DataError(f"Give 1 to {MAX_TRANSCRIPTS} transcripts, not {len(transcripts)}.")
    weights = _weights(transcripts, confidences, lm, lm_weight)
    heard = sorted(map(Transcript, transcripts, weights), key=lambda each: -each.weight)
    frames = list(candidates) or list(
        {str(frame): frame for text in transcripts if (frame := model.parse(text).frame)}.values()
    )
    rankings = [model.rerank(text, frames, priors) for text, _ in heard]
    scores = [0.0] * len(frames)
    for (_, weight), ranking in zip(heard, rankings, strict=True):
        for ranked in ranking:
            scores[ranked.index] += weight * ranked.score
    mixed = [replace(ranked, score=scores[ranked.index]) for ranked in rankings[0]]
    return Heard(heard, sorted(mixed, key=lambda ranked: -ranked.score))


def _weights(
    texts: Sequence[str], confidences: Sequence[float] | None, lm: NgramModel | None, power: float
) -> list[float]:
    if not 0 <= power <= 100:
        raise DataError(f"The language model's weight must be from 0 to 100, not {power}.")
    if confidences is not None and len(confidences) != len(texts):
        raise DataError(f"Give a confidence for each of the {len(texts)} transcripts, or for none.")
    given = checked_priors(list(confidences or [1.0] * len(texts)), len(texts))
    with np.errstate(divide="ignore"):
        logs = np.log10(np.array(given, float))
    if lm and power:
        logs += [power * likelihood.log10 for likelihood in lm.score_many(texts)]
    if np.isinf(logs.max()):
        raise DataError("Every transcript has a confidence or a probability of 0.")
    weights = 10 ** (logs - logs.max())
    return (weights / weights.sum()).tolist()

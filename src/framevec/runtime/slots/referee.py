"""Where the tagger is torn, the tagging that is more like the examples wins."""

from collections.abc import Callable
from functools import cache

import numpy as np

from framevec.runtime.slots.bio import Decoder, TokenSpan, token_spans

RIVALS = 8
MAX_LEAD = 6.0
"""In log odds. A tagger that is surer than this has its way."""
MAX_BETWEEN_NEW_VALUES = 2.0
WINNING_MARGIN = 0.1
MAX_UNITS = 100
"""A longer text holds several requests, and is like no example."""


def refereed(
    decoder: Decoder,
    scores: np.ndarray,
    pattern_cost: Callable[[list[TokenSpan]], float],
    value_cost: Callable[[TokenSpan], float],
) -> tuple[list[int], np.ndarray]:
    """The winning tags, and tag log probabilities by which they are the best."""
    tags = decoder.best(scores)
    if len(tags) > MAX_UNITS:
        return tags, scores
    found = token_spans(tags)
    lead = min(pattern_cost(found) + sum(map(value_cost, found)), MAX_LEAD)
    if not lead or not (rivals := decoder.rivals(scores, tags, lead, RIVALS)):
        return tags, scores
    value_cost = cache(value_cost)  # Rivals mostly share their spans.

    def merit(rival: tuple[float, list[int]]) -> float:
        score, runs = rival[0], token_spans(rival[1])
        return score - pattern_cost(runs) + _value_gain(found, runs, value_cost)

    score, winner = max(rivals, key=merit)
    if winner != tags:
        scores = scores.copy()
        scores[range(len(winner)), winner] += rivals[0][0] - score + WINNING_MARGIN
        scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return winner, scores


def _value_gain(
    found: list[TokenSpan], rival: list[TokenSpan], cost: Callable[[TokenSpan], float]
) -> float:
    """What a rival saves in new values. It saves little unless it reads known ones in their place.

    Otherwise a slot would lose each new value, to no slot or to one that is used to new values.
    """
    gain = -sum(min(cost(run), MAX_BETWEEN_NEW_VALUES) for run in rival)
    for run in found:
        instead = [cost(other) for other in rival if other.overlaps(run)]
        if instead:
            gain += cost(run) if min(instead) == 0 else min(cost(run), MAX_BETWEEN_NEW_VALUES)
    return gain

"""Where the tagger is torn, the tagging that is more like the examples wins."""

from collections.abc import Callable
from functools import cache

import numpy as np

from framevec.runtime.tags import Decoder, Run, runs_of

RIVALS = 8
MOST_LEAD = 6.0
"""In log odds. A tagger that is surer than this has its way."""
MOST_BETWEEN_NEW_VALUES = 2.0
WINNING_MARGIN = 0.1
MOST_UNITS = 100
"""A longer text holds several requests, and is like no example."""


def refereed(
    decoder: Decoder,
    scores: np.ndarray,
    pattern_cost: Callable[[list[Run]], float],
    value_cost: Callable[[Run], float],
) -> tuple[list[int], np.ndarray]:
    """The winning tags, and tag log probabilities by which they are the best."""
    tags = decoder.best(scores)
    if len(tags) > MOST_UNITS:
        return tags, scores
    found = runs_of(tags)
    lead = min(pattern_cost(found) + sum(map(value_cost, found)), MOST_LEAD)
    if not lead or not (rivals := decoder.rivals(scores, tags, lead, RIVALS)):
        return tags, scores
    value_cost = cache(value_cost)  # Rivals mostly share their spans.

    def merit(rival: tuple[float, list[int]]) -> float:
        score, runs = rival[0], runs_of(rival[1])
        return score - pattern_cost(runs) + _value_gain(found, runs, value_cost)

    score, winner = max(rivals, key=merit)
    if winner != tags:
        scores = scores.copy()
        scores[range(len(winner)), winner] += rivals[0][0] - score + WINNING_MARGIN
        scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return winner, scores


def _value_gain(found: list[Run], rival: list[Run], cost: Callable[[Run], float]) -> float:
    """What a rival saves in new values. It saves little unless it reads known ones in their place.

    Otherwise a slot would lose each new value, to no slot or to one that is used to new values.
    """
    gain = -sum(min(cost(run), MOST_BETWEEN_NEW_VALUES) for run in rival)
    for run in found:
        instead = [cost(other) for other in rival if other.overlaps(run)]
        if instead:
            gain += cost(run) if min(instead) == 0 else min(cost(run), MOST_BETWEEN_NEW_VALUES)
    return gain

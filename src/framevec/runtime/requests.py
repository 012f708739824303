"""Where a text's requests lie, and whether they are negated, by the network's request tags.

These are BIO tags with two labels. "Outside" is chat and the words that join requests. The first
label is a request's own words, and the second is those that negate it, such as "don't".
"""

from itertools import compress, pairwise

import numpy as np

from framevec.data import Label
from framevec.runtime.slots.bio import OUTSIDE
from framevec.runtime.units import Units

REQUEST_LABELS = Label("request"), Label("negation")
CHAT, BEGIN, INSIDE, BEGIN_NEGATION, INSIDE_NEGATION = range(5)


def request_ranges(
    units: Units, request_scores: np.ndarray, tag_scores: np.ndarray
) -> list[tuple[int, int]]:
    """The first unit of each request and the one after its last. There is always one request.

    The slot tagger has a say: chat holds no slot, and no request begins inside one.
    """
    whole, best = [(0, len(request_scores))], request_scores.argmax(axis=1).tolist()
    if best[0] != CHAT and {INSIDE, INSIDE_NEGATION}.issuperset(best[1:]):
        return whole
    tags, slots = np.exp(request_scores), np.exp(tag_scores)
    is_chat = (tags[:, CHAT] * slots[:, OUTSIDE] > 0.5).tolist()
    begins = (tags[:, BEGIN] + tags[:, BEGIN_NEGATION]) * (1 - slots[:, 2::2].sum(axis=1))
    is_word = [any(map(str.isalnum, piece)) for piece in units.pieces]
    ranges, words = [], 0
    for first, stop in pairwise([0, *(np.flatnonzero(begins[1:] > 0.5) + 1).tolist(), len(best)]):
        own = [at for at in range(first, stop) if not is_chat[at] or units.is_name(at)]
        if own and any(inner := is_word[own[0] : own[-1] + 1]):
            ranges.append((own[0], own[-1] + 1))
            words += sum(inner)
    return ranges if len(ranges) > 1 or 0 < words < sum(is_word) else whole


def negation_and_certainty(request_scores: np.ndarray | None) -> tuple[bool, float]:
    """Whether a request is negated, and the probability that this is so and that it is one."""
    if request_scores is None:
        return False, 1.0
    tags = np.exp(request_scores).tolist()
    negation = min(max([unit[BEGIN_NEGATION] + unit[INSIDE_NEGATION] for unit in tags]), 1.0)
    another = max([unit[BEGIN] + unit[BEGIN_NEGATION] for unit in tags[1:]], default=0.0)
    return negation > 0.5, max(negation, 1 - negation) * max(1 - another, 0.5)


def without_negation(units: Units, request_scores: np.ndarray) -> Units:
    """A request less the words that negate it."""
    kept = (request_scores.argmax(axis=1) < BEGIN_NEGATION).tolist()
    offsets, pieces = [*compress(units.offsets, kept)], [*compress(units.pieces, kept)]
    return units._replace(offsets=offsets, pieces=pieces)

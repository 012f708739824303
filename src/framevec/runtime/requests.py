"""Where a text's requests lie, and whether they are negated, by the network's request tags.

These are BIO tags with two labels. "Outside" is chat and the words that join requests. The first
label is a request's own words, and the second is those that negate it, such as "don't".
"""

import math
from collections.abc import Collection, Sequence
from heapq import nlargest
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from framevec.data import Label
from framevec.runtime.encoder import Encoding
from framevec.runtime.slots.bio import OUTSIDE
from framevec.runtime.units import Units

REQUEST_LABELS = Label("request"), Label("negation")
CHAT, BEGIN, INSIDE, BEGIN_NEGATION, INSIDE_NEGATION = range(5)
MAX_REQUESTS = 16
NEGATED = 0.3
"""It is worse to act on a negated order than to ask again about a plain one."""
MAY_BEGIN = 0.05
"""From this probability on, it is worth reading both sides of a place on their own."""


class Segment(NamedTuple):
    """The units of what may be one request."""

    first: int
    stop: int
    begins: float
    """The probability that a request begins here."""
    is_joined: bool
    """Whether a word such as "and" stands before it, and not just a sign or nothing."""


def segments(units: Units, request_scores: np.ndarray, tag_scores: np.ndarray) -> list[Segment]:
    """The stretches between the places where a request may begin, less any chat at their ends.

    It is empty if the text is plainly one request. The slot tagger has a say: chat holds no
    slot, and no request begins inside one.
    """
    tags = np.exp(request_scores)
    inside = tags[1:, INSIDE] + tags[1:, INSIDE_NEGATION]
    if tags[0, CHAT] < MAY_BEGIN and inside.min(initial=1) > 1 - MAY_BEGIN:
        return []
    slots = np.exp(tag_scores)
    chat = (tags[:, CHAT] * slots[:, OUTSIDE]).tolist()
    chat = [0.0 if units.is_name(at) else each for at, each in enumerate(chat)]
    unbroken = (1 - slots[:, 2::2].sum(axis=1)).tolist()
    tagged = (tags[:, BEGIN] + tags[:, BEGIN_NEGATION]).tolist()
    # A joining word is a sign of a request after it, as much as that one's own tag is.
    joined = [0.0, *(before * (1 - own) for before, own in pairwise(chat))]
    begins = [max(both) * free for *both, free in zip(tagged, joined, unbroken, strict=True)]
    cuts = [
        at
        for at, each in enumerate(begins)
        if at and each > MAY_BEGIN and each == max(begins[max(at - 2, 1) : at + 3])
    ]
    cuts = sorted(nlargest(MAX_REQUESTS - 1, cuts, key=begins.__getitem__))
    is_word = [any(map(str.isalnum, piece)) for piece in units.pieces]
    found: list[Segment] = []
    for first, stop in pairwise([0, *cuts, len(chat)]):
        own = [at for at in range(first, stop) if chat[at] < 0.5]
        if len(own) > 1 and own[-1] + 1 == stop < len(chat) and chat[stop - 1] > MAY_BEGIN:
            own.pop()
        if own and any(is_word[own[0] : own[-1] + 1]):
            is_joined = bool(found) and any(is_word[found[-1].stop : own[0]])
            probability = max(tagged[first], begins[first] / 2)
            found.append(Segment(own[0], own[-1] + 1, probability, is_joined))
    is_trimmed = found and any(is_word[: found[0].first] + is_word[found[-1].stop :])
    return found if len(found) > 1 or is_trimmed else []


def negation_and_certainty(
    encoding: Encoding, negation_words: Collection[str]
) -> tuple[bool, float]:
    """Whether a request is negated, and the probability that this is so and that it is one.

    Only the tags at and beside a word such as "not" count, each as a cause in a noisy or.
    """
    if encoding.request_scores is None:
        return False, 1.0
    tags = np.exp(encoding.request_scores).tolist()
    negating = [unit[BEGIN_NEGATION] + unit[INSIDE_NEGATION] for unit in tags]
    negation = 0.0
    for at, word in enumerate(encoding.units.folded() if max(negating) > MAY_BEGIN else ()):
        if word in negation_words:
            plain = math.prod(1 - each for each in negating[max(at - 1, 0) : at + 2])
            negation = max(negation, min(1 - plain, 1.0))
    another = max([unit[BEGIN] + unit[BEGIN_NEGATION] for unit in tags[1:]], default=0.0)
    negated = negation > NEGATED
    return negated, (negation if negated else 1 - negation) * max(1 - another, 0.5)


def without_negation(units: Units, request_scores: np.ndarray) -> Units:
    """A request less the words that negate it."""
    kept = (request_scores.argmax(axis=1) < BEGIN_NEGATION).tolist()
    offsets, pieces = [*compress(units.offsets, kept)], [*compress(units.pieces, kept)]
    return units._replace(offsets=offsets, pieces=pieces)


def negating_phrases(words: Sequence[str], negation_words: Collection[str]) -> set[str]:
    """Each negating word with the three after it, which mostly tell what is negated."""
    return {" ".join(words[at : at + 4]) for at, word in enumerate(words) if word in negation_words}

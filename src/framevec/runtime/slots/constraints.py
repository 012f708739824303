"""Changes to the tagger's log probabilities, where the text shows what the tagger cannot know."""

import math
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from framevec.runtime.slots.bio import OUTSIDE, begin_tag
from framevec.runtime.slots.gazetteer import Match
from framevec.runtime.slots.scorer import IMPOSSIBLE, MARGIN, Scorer
from framevec.runtime.units import EMOJI, Units


def constrained(
    scores: np.ndarray, units: Units, matches: Iterable[Match], scorer: Scorer, bar_emoji: bool
) -> np.ndarray:
    """No span takes in an emoji, a user's name is a whole span, and a list splits into items.

    Nor does a span begin at the hyphen of "5-minute".
    """
    allowed: dict[int, list[int]] = {}
    if "-" in units.pieces:
        inner = [*range(OUTSIDE, scores.shape[1], 2)]
        allowed = {at: inner for at, piece in enumerate(units.pieces) if piece == "-"}
    if bar_emoji and not units.text.isascii():
        emoji = (at for at, piece in enumerate(units.pieces) if EMOJI.match(piece.lstrip()))
        allowed |= {at: [OUTSIDE] for at in emoji}
    for at, (start, _) in enumerate(units.offsets if units.names else ()):
        slots, is_certain = units.names.get(start, ({}, False))
        labels = [label for slot in slots for label in scorer.labels_by_name.get(slot, ())]
        if is_certain and labels:
            allowed[at] = [*map(begin_tag, labels)]
            if at + 1 < len(scores):
                allowed.setdefault(at + 1, [OUTSIDE, *range(1, scores.shape[1], 2)])
    edges = _list_edges(matches, scorer.labels_by_name, scorer.priors.lists)
    if not (allowed or edges):
        return scores
    scores = scores.copy()
    for at, tag, begins in edges:
        either = np.logaddexp(*scores[at, tag : tag + 2])
        scores[at, tag : tag + 2] = either + np.log([begins, 1 - begins])
    for at, tags in allowed.items():
        kept = scores[at, tags]
        scores[at] = IMPOSSIBLE
        scores[at, tags] = kept - np.logaddexp.reduce(kept)
    return scores


def _list_edges(
    matches: Iterable[Match], labels: Mapping[str, list[int]], lists: Collection[int]
) -> list[tuple[int, int, float]]:
    """In known values of a repeating slot: a unit, its begin tag, and that tag's share of B and I.

    Where one such value follows another, both are as likely. Inside one, no other begins.
    """
    stops = {(name, stop) for name, _, stop in matches} if lists else ()
    return [
        (at, begin_tag(label), 0.5 if at == first else math.exp(-MARGIN))
        for name, first, stop in (matches if lists else ())
        for label in labels.get(name, ())
        if label in lists
        for at in range(first + ((name, first) not in stops), stop)
    ]

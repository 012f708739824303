"""Changes to the tagger's log probabilities, where the text shows what the tagger cannot know."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from framevec.runtime.slots.bio import OUTSIDE, begin_tag
from framevec.runtime.slots.gazetteer import Match
from framevec.runtime.slots.scorer import IMPOSSIBLE, Scorer
from framevec.runtime.units import EMOJI, Units


def constrained(
    scores: np.ndarray, units: Units, matches: Iterable[Match], scorer: Scorer, bar_emoji: bool
) -> np.ndarray:
    """No span takes in an emoji, a user's name is a whole span, and a list splits into items."""
    allowed: dict[int, list[int]] = {}
    if bar_emoji and not units.text.isascii():
        emoji = (at for at, piece in enumerate(units.pieces) if EMOJI.match(piece.lstrip()))
        allowed = {at: [OUTSIDE] for at in emoji}
    for at, (start, _) in enumerate(units.offsets if units.names else ()):
        slots, is_certain = units.names.get(start, ({}, False))
        labels = [label for slot in slots for label in scorer.labels_by_name.get(slot, ())]
        if is_certain and labels:
            allowed[at] = [*map(begin_tag, labels)]
            if at + 1 < len(scores):
                allowed.setdefault(at + 1, [OUTSIDE, *range(1, scores.shape[1], 2)])
    junctions = _junctions(matches, scorer.labels_by_name, scorer.priors.lists)
    if not (allowed or junctions):
        return scores
    scores = scores.copy()
    for at, tag in junctions:
        scores[at, tag : tag + 2] = np.logaddexp(*scores[at, tag : tag + 2]) - np.log(2)
    for at, tags in allowed.items():
        kept = scores[at, tags]
        scores[at] = IMPOSSIBLE
        scores[at, tags] = kept - np.logaddexp.reduce(kept)
    return scores


def _junctions(
    matches: Iterable[Match], labels: Mapping[str, list[int]], lists: Collection[int]
) -> list[tuple[int, int]]:
    """Where one known value of a repeating slot follows another: the unit, and the begin tag."""
    stops = {(name, stop) for name, _, stop in matches} if lists else ()
    return [
        (first, begin_tag(label))
        for name, first, _ in matches
        if (name, first) in stops
        for label in labels.get(name, ())
        if label in lists
    ]

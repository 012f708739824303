"""BIO tags: spans as one tag for each unit, and back.

Tag 0 is outside any span. The label with index `n` begins at tag `2n + 1` and continues at
`2n + 2`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from framevec.data import Label, Span
from framevec.data.text import Offsets

OUTSIDE = 0


class TokenSpan(NamedTuple):
    """A label's index over the units from `first` up to, but not including, `stop`."""

    label: int
    first: int
    stop: int

    def overlaps(self, other: "TokenSpan") -> bool:
        return self.first < other.stop and other.first < self.stop


def begin_tag(label: int) -> int:
    return 2 * label + 1


def tags_of(spans: Iterable[Span], offsets: Offsets, labels: Mapping[Label, int]) -> list[int]:
    """The tag of each unit. A unit belongs to a span that touches it."""
    tags = [OUTSIDE] * len(offsets)
    for span in spans:
        touched = [
            at for at, (start, end) in enumerate(offsets) if start < span.end and span.start < end
        ]
        for at in touched:
            tags[at] = begin_tag(labels[span.label]) + (at != touched[0])
    return tags


def token_spans(tags: Sequence[int]) -> tuple[TokenSpan, ...]:
    """The spans that well-formed tags spell."""
    spans: list[TokenSpan] = []
    for at, tag in enumerate(tags):
        if tag % 2:
            spans.append(TokenSpan(tag // 2, at, at + 1))
        elif tag:
            spans[-1] = spans[-1]._replace(stop=at + 1)
    return tuple(spans)


def merged_tags(scores: np.ndarray, labels: Sequence[int]) -> np.ndarray:
    """Log probabilities of shape [units, tags], after label `n` has become `labels[n]`."""
    tags = [OUTSIDE, *(begin_tag(label) + inside for label in labels for inside in (0, 1))]
    merged = np.full((max(tags) + 1, len(scores)), -np.inf, scores.dtype)
    np.logaddexp.at(merged, tags, scores.T)
    return merged.T

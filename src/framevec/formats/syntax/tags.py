"""Spans as a tag for each token: BIO, BIOES or BILOU."""

import re
from collections.abc import Sequence
from itertools import pairwise

from framevec.data import Source, Span
from framevec.formats.collector import Collector

TAG = re.compile(r"[OBI]|[BIESLU][-_]\S.*")
UNNAMED_SLOT = "slot"
"""The slot of the tags `B` and `I`, which name none."""

Extent = tuple[int, int]


def extents(tokens: Sequence[str], text: str) -> list[Extent] | None:
    """Where each token lies in the text, or None if they are not all there, in order."""
    found, end = [], 0
    for token in tokens:
        if (start := text.find(token, end)) < 0:
            return None
        end = start + len(token)
        found.append((start, end))
    return found


def aligned_text(tokens: Sequence[str], text: str | None, source: Source, into: Collector) -> str:
    """The text if it holds the tokens in order, and else the tokens joined by spaces."""
    if text and extents(tokens, text) is not None:
        return text
    if text:
        into.warn(source, "the tokens are not all in the text; they are joined by spaces instead")
    return " ".join(tokens)


def as_bio(names: Sequence[str]) -> list[str]:
    """BIO tags from a slot's name or `O` for each token. A run of one name is one span."""
    return [
        name if name == "O" else f"{'I' if name == before else 'B'}-{name}"
        for before, name in pairwise(["O", *names])
    ]


def tagged_spans(
    text: str, tokens: Sequence[str], tags: Sequence[str], source: Source, into: Collector
) -> list[Span]:
    """Decode one tag for each token into spans of `text`. A bad tag is a warning."""
    if len(tokens) != len(tags):
        into.warn(source, f"{len(tokens)} words have {len(tags)} tags; kept without spans")
        return []
    runs: list[tuple[str, int, int]] = []
    open_name = None
    for tag, (start, end) in zip(tags, extents(tokens, text) or (), strict=True):
        if tag == "O" or not TAG.fullmatch(tag):
            if tag != "O":
                into.warn(source, f"{tag!r} is not a BIO or BIOES tag; read as O")
            open_name = None
            continue
        position, name = tag[0], tag[2:] or UNNAMED_SLOT
        if position in "IEL":
            if name == open_name:
                start = runs.pop()[1]
            else:
                into.warn(source, f"{tag} follows no B-{name}; a span starts there")
        runs.append((name, start, end))
        open_name = name if position in "BI" else None
    return [Span(name, text[start:end], start=start, end=end) for name, start, end in runs]

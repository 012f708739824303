"""Spans from the ways that files count characters."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from framevec.data import Source, Span
from framevec.formats.collector import Collector

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Utf16:
    """A text as JavaScript and .NET count it, where an emoji takes two places."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._pairs = [pair.start() + n for n, pair in enumerate(_TWO_UNITS.finditer(text))]

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in UTF-16 units as offsets in code points."""
        return start - bisect_left(self._pairs, start), end - bisect_left(self._pairs, end)

    def span_in_either_unit(
        self, name: str, start: int, end: int, words: str | None, source: Source, into: Collector
    ) -> Span:
        """A span from a tool whose versions differ in how they count. Its words decide."""
        first, last = self.extent(start, end)
        if words is None:
            if end > len(self.text):
                start, end = first, last
            elif (first, last) != (start, end):
                into.warn(
                    source,
                    f"{name!r} is read as {self.text[start:end]!r}; if the tool counted an emoji "
                    f"as two characters, it meant {self.text[first:last]!r}",
                )
        elif self.text[start:end].strip() != words.strip():
            if self.text[first:last].strip() == words.strip():
                start, end = first, last
            else:
                into.warn(source, mismatch(name, self.text[start:end], words))
        return Span(name, start=start, end=end)


def mismatch(name: str, covered: str, words: str) -> str:
    return f"the offsets of {name!r} cover {covered!r}, not {words!r}; the offsets are kept"


def joined(chunks: Iterable[tuple[str, str | None]]) -> tuple[str, list[Span]]:
    """The text and spans of pieces that each have words, and a slot name or None."""
    text, spans = "", []
    for words, name in chunks:
        if name:
            spans.append(Span(name, words, start=len(text), end=len(text) + len(words)))
        text += words
    return text, spans

"""Spans from offsets in other units than code points, and from chunks of text."""

from collections.abc import Iterable, Sequence
from typing import Literal

import regex

from framevec.data import Source, Span
from framevec.formats.collector import Collector

Unit = Literal["utf-8", "utf-16-le", "utf-32-le", "grapheme"]

# \X rescans a run of flags from its start, so a pair of them is taken first.
_GRAPHEME = regex.compile(r"\p{RI}{1,2}|\X")


class CountedText:
    """A text whose offsets a file counts in some unit: by default UTF-16, as JavaScript does."""

    def __init__(self, text: str, unit: Unit = "utf-16-le") -> None:
        self.text = text
        self._starts: Sequence[int] = range(len(text))
        if unit == "grapheme":
            self._starts = [grapheme.start() for grapheme in _GRAPHEME.finditer(text)]
        elif len(text.encode(unit)) != len(text) * (size := len("a".encode(unit))):
            self._starts = [at for at, sign in enumerate(text) for _ in sign.encode(unit)[::size]]

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in the file's unit as offsets in code points."""
        return self._offset(start), self._offset(end)

    def _offset(self, offset: int) -> int:
        if offset >= len(self._starts):
            return len(self.text) + offset - len(self._starts)
        return offset if offset < 0 else self._starts[offset]

    def span_in_either_unit(
        self, name: str, start: int, end: int, words: str | None, source: Source, into: Collector
    ) -> Span:
        """A span whose offsets are code points or UTF-16 units: whichever covers its `words`."""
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
    """Concatenate `(words, slot name or None)` chunks into a text and its spans."""
    text, spans = "", []
    for words, name in chunks:
        if name:
            spans.append(Span(name, words, start=len(text), end=len(text) + len(words)))
        text += words
    return text, spans

"""Units: the words, numbers and signs of a text, which are what the tagger labels."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import regex

from framevec.data import DataError, Span
from framevec.data.text import Offsets, find_units, normalize

MAX_CHARACTERS = 1_000_000

EMOJI = regex.compile(r"[\p{ExtPict}\p{RI}]")
_SKIN_TONES = dict.fromkeys(range(0x1F3FB, 0x1F400))


class Units(NamedTuple):
    """A text, or a stretch of it, cut into units."""

    text: str
    """The whole text as it was given."""
    offsets: Offsets
    """Where each unit lies in it."""
    pieces: list[str]
    """What the encoder reads in each unit's place, after a space where the text has any."""
    names: Mapping[int, tuple[Mapping[str, str | None], bool]] = {}
    """By its start, each unit that is a user's name: its value by slot, and if it surely is."""

    def surface(self, first: int, stop: int) -> str:
        """The text from the unit `first` up to the unit `stop`, as it was written."""
        return self.text[self.offsets[first][0] : self.offsets[stop - 1][1]]

    def part(self, first: int, stop: int) -> Units:
        return Units(self.text, self.offsets[first:stop], self.pieces[first:stop], self.names)

    def is_name(self, at: int) -> bool:
        return self.offsets[at][0] in self.names

    def replaced(self, pieces: Mapping[tuple[int, int], str]) -> Units:
        """With each of these ranges, which are in order, as one unit that reads as given."""
        if not pieces:
            return self
        units = self.part(0, 0)
        copied = 0
        for (first, stop), piece in pieces.items():
            place = self.offsets[first][0], self.offsets[stop - 1][1]
            space = " " * self.pieces[first].startswith(" ")
            units.offsets.extend([*self.offsets[copied:first], place])
            units.pieces.extend([*self.pieces[copied:first], space + piece])
            copied = stop
        units.offsets.extend(self.offsets[copied:])
        units.pieces.extend(self.pieces[copied:])
        return units

    def matches(
        self, pattern: regex.Pattern[str], seconds: float | None = None
    ) -> Iterator[tuple[int, int, regex.Match[str]]]:
        """A regex's matches in the pieces that begin and end where units do, with those units."""
        text = "".join(self.pieces)
        if found := [*pattern.finditer(text.lstrip(), timeout=seconds)]:
            ends = [*accumulate(map(len, self.pieces), initial=len(text.lstrip()) - len(text))][1:]
            firsts = {ends[at] - len(piece.lstrip()): at for at, piece in enumerate(self.pieces)}
            stops = {end: at + 1 for at, end in enumerate(ends)}
            for match in found:
                if match[0] and match.start() in firsts and match.end() in stops:
                    yield firsts[match.start()], stops[match.end()], match

    def counterpart(self, other: Units, span: Span) -> Span | None:
        """A span of a text that differs only in form, moved to the same units of this one."""
        touched = [
            own
            for own, (start, end) in zip(self.offsets, other.offsets, strict=False)
            if start < span.end and span.start < end
        ]
        return replace(span, start=touched[0][0], end=touched[-1][1]) if touched else None

    def folded(self) -> list[str]:
        """Each piece without spaces and letter case."""
        return "\n".join(self.pieces).casefold().replace(" ", "").split("\n") if self.pieces else []


def split_units(text: str, inside_words: bool = False) -> Units:
    """Cut a text into units. Texts that look alike give the same pieces."""
    if len(text) > MAX_CHARACTERS:
        raise DataError(
            f"A text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Split it into utterances."
        )
    normal = normalize(text)
    found = find_units(normal.text, inside_words)
    offsets: Offsets = []
    pieces: list[str] = []
    joins_at = -1
    for (start, end), place in zip(found, normal.original(found), strict=True):
        piece = normal.text[start:end]
        if offsets and place[0] < offsets[-1][1]:  # One character, such as ½, is one unit.
            offsets[-1], pieces[-1] = (offsets[-1][0], place[1]), pieces[-1] + piece
            continue
        # WordPiece would read an emoji and the word that it touches as one unknown token.
        is_emoji = not piece.isascii() and EMOJI.match(piece)
        piece = piece.translate(_SKIN_TONES) if is_emoji else piece
        offsets.append(place)
        pieces.append(piece if start == joins_at and not is_emoji else f" {piece}")
        joins_at = -1 if is_emoji else end
    return Units(text, offsets, pieces)

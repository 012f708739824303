"""From a text's units to the tokens that a network reads.

Units find their tokens by character offsets. So a span's edges do not depend on the vocabulary,
and a word that gives no token still has a place.
"""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np
import regex
import tokenizers

from framevec.runtime.units import Units, split_units

WINDOW = 256
CHARACTER_BUCKETS = 1021
PLACES = 3
"""A unit has a token of its own, is the first to share one, or is a later one."""
SHARED_TOKEN_GAIN = 3.0
"""Of a tagger's vectors for places and characters. They start at zero, and must catch up."""

# A capital inside a sentence marks a name, and an uncased encoder cannot see it.
_INNER_CAPITAL = regex.compile(r"(?<=[\w,] )\p{Lu}\p{Ll}")


class Window(NamedTuple):
    """A stretch of text that is short enough for the network."""

    ids: list[int]
    units: np.ndarray
    """[3, units]: each unit's token and, if it shares that token, its place and its character.

    `PLACES` is added to the place of a word that is capitalised inside a sentence.
    """

    @property
    def size(self) -> int:
        """The number of its units."""
        return self.units.shape[1]


class Tokenizer:
    """A Hugging Face tokenizer, for texts of any length."""

    def __init__(
        self,
        backend: tokenizers.Tokenizer,
        inside_words: bool = False,
        window: int = WINDOW,
        marks_capitals: bool = False,
    ) -> None:
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True  # A typed "[SEP]" is text like any other.
        self.backend = backend
        self.inside_words = inside_words
        self.window = window
        self.marks_capitals = marks_capitals
        sample = backend.encode("a")
        inner = [at for at, sequence in enumerate(sample.sequence_ids) if sequence is not None]
        self._opening, self._closing = sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]

    def ids(self, text: str) -> list[int]:
        """The text's own tokens, with no marks around them."""
        return self._encode(text).ids

    def is_token(self, word: str) -> bool:
        """Whether the vocabulary has this word whole."""
        return len(self.ids(f" {word}")) == 1

    def split(self, text: str) -> Units:
        return split_units(text, self.inside_words)

    def windows(self, units: Units) -> list[Window]:
        """Overlapping windows of tokens, which hold each unit once."""
        shown = "".join(units.pieces).lstrip()
        encoding = self._encode(shown)
        ids, token_starts = encoding.ids, [start for start, _ in encoding.offsets]
        starts, end = [], len(shown) - sum(map(len, units.pieces))
        for piece in units.pieces:
            end += len(piece)
            starts.append(end - len(piece.lstrip()))
        tokens = [(bisect_right(token_starts, start) or 1) - 1 for start in starts]
        described = _describe_units(shown, starts, tokens)
        if self.marks_capitals and not shown.islower() and not shown.istitle():
            capitals = {found.start() for found in _INNER_CAPITAL.finditer(shown)}
            described[1, [at for at, start in enumerate(starts) if start in capitals]] += PLACES

        room = self.window - len(self._opening) - len(self._closing)
        margin = 0 if len(ids) <= room else room // 16  # Context for the units at a window's edge.
        stride = room - 2 * margin
        windows = []
        for first in range(0, len(ids) or 1, stride):
            opening = max(first - margin, 0)
            own = described[:, bisect_left(tokens, first) : bisect_left(tokens, first + stride)]
            own[0] += len(self._opening) - opening
            inner = ids[opening : first + stride + margin]
            windows.append(Window(self._opening + inner + self._closing, own))
        return windows

    def _encode(self, text: str) -> tokenizers.Encoding:
        # Half an emoji (a lone surrogate) becomes one "?", which keeps the offsets.
        return self.backend.encode(text.encode(errors="replace").decode(), add_special_tokens=False)


def _describe_units(text: str, starts: list[int], tokens: list[int]) -> np.ndarray:
    units = np.zeros((3, len(tokens)), np.int64)
    units[0] = tokens
    for at in range(1, len(tokens)):
        if tokens[at] == tokens[at - 1]:
            units[1, at - 1] = units[1, at - 1] or 1
            units[1, at] = 2
            for shared in (at - 1, at):
                units[2, shared] = 1 + ord(text[starts[shared]]) % (CHARACTER_BUCKETS - 1)
    return units

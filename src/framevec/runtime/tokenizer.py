"""From a text to what a network reads (tokens) and what it tags (units).

Units are cut from the text itself and find their tokens by character offsets. So a span's edges
do not depend on the vocabulary, and a word that gives no token still has a place.
"""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np
import tokenizers

from framevec.data import DataError
from framevec.data.text import Offsets, find_units

MAX_CHARACTERS = 1_000_000
WINDOW = 256
CHARACTER_BUCKETS = 1021


class Window(NamedTuple):
    """A stretch of text that is short enough for the network."""

    ids: list[int]
    units: np.ndarray
    """[3, units]: each unit's token and, if it shares that token, its place and its character."""


class Tokenizer:
    def __init__(
        self, backend: tokenizers.Tokenizer, inside_words: bool = False, window: int = WINDOW
    ) -> None:
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True  # A typed "[SEP]" is text like any other.
        self.backend = backend
        self.inside_words = inside_words
        self.window = window
        sample = backend.encode("a")
        inner = [at for at, sequence in enumerate(sample.sequence_ids) if sequence is not None]
        self._opening, self._closing = sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]

    def ids(self, text: str) -> list[int]:
        """The text's own tokens, with no marks around them."""
        return self._encode(text).ids

    def cut(self, text: str) -> tuple[Offsets, list[Window]]:
        """The text's units, and windows that hold each unit once."""
        encoding = self._encode(text)
        ids, token_starts = encoding.ids, [start for start, _ in encoding.offsets]
        offsets = find_units(text, self.inside_words)
        tokens = [max(bisect_right(token_starts, start) - 1, 0) for start, _ in offsets]
        units = _describe_units(text, offsets, tokens)

        room = self.window - len(self._opening) - len(self._closing)
        margin = 0 if len(ids) <= room else room // 16  # Context for the units at a window's edge.
        stride = room - 2 * margin
        windows = []
        for first in range(0, len(ids) or 1, stride):
            shown = max(first - margin, 0)
            own = units[:, bisect_left(tokens, first) : bisect_left(tokens, first + stride)]
            own[0] += len(self._opening) - shown
            inner = ids[shown : first + stride + margin]
            windows.append(Window(self._opening + inner + self._closing, own))
        return offsets, windows

    def _encode(self, text: str) -> tokenizers.Encoding:
        if len(text) > MAX_CHARACTERS:
            raise DataError(
                f"A text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
                "Split it into utterances."
            )
        # Half an emoji (a lone surrogate) becomes one "?", which keeps the offsets.
        return self.backend.encode(text.encode(errors="replace").decode(), add_special_tokens=False)


def _describe_units(text: str, offsets: Offsets, tokens: list[int]) -> np.ndarray:
    units = np.zeros((3, len(tokens)), np.int64)
    units[0] = tokens
    for at in range(1, len(tokens)):
        if tokens[at] == tokens[at - 1]:
            units[1, at - 1] = units[1, at - 1] or 1
            units[1, at] = 2
            for shared in (at - 1, at):
                units[2, shared] = 1 + ord(text[offsets[shared][0]]) % (CHARACTER_BUCKETS - 1)
    return units

"""fastText's character n-grams, which give a vector to a word that was never seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Saved vectors depend on these four numbers.
SHORTEST, LONGEST = 3, 6
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


def ngram_keys(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """A 64-bit hash of each n-gram of each `<word>`, and the place of the word that it is from."""
    marked = "".join(f"<{word}>" for word in words).encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(marked, "<u4")
    owner = np.repeat(np.arange(len(words), dtype=np.int32), [len(word) + 2 for word in words])
    hashes = np.full(len(characters), _FNV_START)
    keys, owners = [], []
    for length in range(1, LONGEST + 1):
        last = characters[length - 1 :]
        hashes = (hashes[: len(last)] ^ last) * _FNV_PRIME
        if length >= SHORTEST:
            within_word = np.flatnonzero(owner[: len(last)] == owner[length - 1 :])
            keys.append(hashes[within_word])
            owners.append(owner[within_word])
    return np.concatenate(keys), np.concatenate(owners)


def find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted key among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


@dataclass(frozen=True)
class Subwords:
    """A vector for each character n-gram."""

    keys: np.ndarray
    """The hashes of the n-grams that were trained, in rising order."""
    matrix: np.ndarray

    def compose(self, word: str) -> np.ndarray | None:
        """The mean vector of a word's known n-grams, if it has any."""
        rows = find(self.keys, ngram_keys([word])[0])
        return self.matrix[rows[rows >= 0]].mean(axis=0) if (rows >= 0).any() else None

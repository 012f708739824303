"""A corpus as sentences on disk, and as batches of them for BERT."""

import math
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from framevec.learn.lm.masked import Batch
from framevec.words.disk_array import DiskArray
from framevec.words.io.text import sentences
from framevec.words.settings import Settings

BATCH = 32
_LONGEST = 250
"""Characters. A longer sentence is read in parts."""
_SORTED_BATCHES = 32


class Sentences:
    """A text's sentences in order, kept on disk."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.content = DiskArray(np.uint8)
        self._starts = array("q", [0])
        for line in lines:
            parts = [p.encode(errors="replace") for each in sentences(line) for p in _parts(each)]
            self.content.append(np.frombuffer(b"".join(parts), np.uint8))
            for part in parts:
                self._starts.append(self._starts[-1] + len(part))
        self.sizes = np.diff(self._starts)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, place: int) -> str:
        return self.content[self._starts[place] : self._starts[place + 1]].tobytes().decode()

    def sample(self, size: int) -> list[str]:
        """Up to `size` sentences, evenly spaced."""
        return [self[place] for place in range(0, len(self), len(self) // size + 1)]


def _parts(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > _LONGEST:
        space = sentence.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
        stop = space if space > 0 else start + _LONGEST
        yield sentence[start:stop]
        start = stop
    yield sentence[start:]


class Batches:
    """The batch of any step. Sentences of like length go together, to save padding."""

    def __init__(self, text: Sentences, settings: Settings, head_start: float) -> None:
        self._text, self._settings = text, settings
        self._per_epoch = math.ceil(len(text) / BATCH)
        self.steps = settings.epochs * self._per_epoch
        self._body_from = head_start * self.steps
        self._epoch = lru_cache(1)(self._shuffled)

    def __call__(self, step: int) -> Batch:
        epoch, place = divmod(step, self._per_epoch)
        firsts, heads_only = self._epoch(epoch)[place], step < self._body_from
        if not self._settings.next_sentence:
            return Batch([self._text[first] for first in firsts], None, heads_only)
        rng = np.random.default_rng([self._settings.seed, epoch, place])
        others = rng.integers(len(self._text), size=len(firsts))
        follow = (rng.random(len(firsts)) < 0.5) & (firsts + 1 < len(self._text))
        seconds = np.where(follow, firsts + 1, others)
        pairs = [(self._text[a], self._text[b]) for a, b in zip(firsts, seconds, strict=True)]
        return Batch(pairs, (seconds == firsts + 1).tolist(), heads_only)

    def _shuffled(self, epoch: int) -> list[np.ndarray]:
        rng = np.random.default_rng([self._settings.seed, epoch])
        order = rng.permutation(len(self._text))
        pools = np.arange(len(order)) // (BATCH * _SORTED_BATCHES)
        order = order[np.lexsort((self._text.sizes[order], pools))]
        return [order[at * BATCH :][:BATCH] for at in rng.permutation(self._per_epoch)]

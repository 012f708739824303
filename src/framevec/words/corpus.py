"""Raw text, tokenised and encoded to integers once, for every method to train on."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.words.disk_array import DiskArray
from framevec.words.encoding import LINE_END, encode
from framevec.words.settings import AnyPath
from framevec.words.tokens import UNSPACED, Tokenizer

log = logging.getLogger(__name__)

RARE = -2
"""Stands for any word under the minimum count."""

BLOCK = 1 << 18


@dataclass(frozen=True)
class Corpus:
    """A vocabulary in memory, and the text as its ids on disk."""

    words: list[str]
    """The vocabulary, commonest word first. A word's id is its place here."""
    counts: np.ndarray
    ids: DiskArray
    """The whole text as word ids, RARE and LINE_END. Lines without a word are left out."""
    tokenizer: Tokenizer

    @classmethod
    def read(
        cls,
        paths: Sequence[AnyPath],
        min_count: int = 5,
        tokenizer: Tokenizer | None = None,
        progress: Progress = silent,
    ) -> "Corpus":
        """Tokenise text files. A word that occurs under `min_count` times becomes RARE."""
        tokenizer = tokenizer or Tokenizer()
        seen, ids = encode([*map(Path, paths)], tokenizer, progress)
        counts = np.zeros(len(seen) + 1, np.int64)
        for block in ids.blocks(BLOCK):
            np.add.at(counts, block, 1)
        counts = counts[:-1]  # LINE_END was counted in the last place.
        _check_counts(counts, min_count, ", ".join(map(str, paths)))

        kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
        ranks = np.full(len(counts) + 1, RARE, np.int32)
        ranks[kept] = np.arange(len(kept))
        ranks[LINE_END] = LINE_END
        for span in ids.spans(BLOCK):
            ids.overwrite(span.start, ranks[ids[span]])

        # Scattered among the rare words, these strings would keep all their memory from the system.
        packed = " ".join(seen[place] for place in kept)
        del seen
        corpus = cls(packed.split(" "), counts[kept], ids, tokenizer)
        corpus._warn_of_unspaced_text()
        return corpus

    def whole_lines(self, size: int = BLOCK) -> Iterator[np.ndarray]:
        """The ids in blocks of about `size` that each close with a LINE_END."""
        unfinished: list[np.ndarray] = []
        for block in self.ids.blocks(size):
            if len(ends := np.flatnonzero(block == LINE_END)):
                yield np.concatenate([*unfinished, block[: ends[-1] + 1]])
                unfinished = [block[ends[-1] + 1 :]]
            else:
                unfinished.append(block)

    def _warn_of_unspaced_text(self) -> None:
        commonest = self.words[:100]
        unspaced = sum(bool(UNSPACED.match(word)) for word in commonest)
        if not self.tokenizer.pretokenized and unspaced > len(commonest) / 10:
            log.warning(
                "This script has no spaces between words, so each character is taken as a word. "
                "For real words, segment the text first and pass --pretokenized."
            )


def _check_counts(counts: np.ndarray, min_count: int, name: str) -> None:
    if not len(counts):
        raise DataError(f"{name} holds no words.")
    if counts.max() < min_count:
        raise DataError(
            f"No word in {name} occurs {min_count} times; the commonest occurs {counts.max()}. "
            "Lower --min-count, or use more text."
        )
    rare = counts[counts < min_count]
    if not len(rare):
        log.info(f"Read {counts.sum():,} words, {len(counts):,} of them distinct.")
        return
    log.info(
        f"Read {counts.sum():,} words. Kept {len(counts) - len(rare):,} distinct ones; left out "
        f"{len(rare):,} that occur under {min_count} times ({rare.sum() / counts.sum():.1%} of "
        "the text)."
    )

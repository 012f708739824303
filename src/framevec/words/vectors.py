"""The one type that every method gives and every file is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from framevec._util.errors import unknown_name
from framevec.data import DataError
from framevec.words.settings import ANALOGY_WORDS
from framevec.words.subwords import Subwords
from framevec.words.tokens import Tokenizer, folded

if TYPE_CHECKING:
    from framevec.words.context import ContextReader
    from framevec.words.evaluation import Evaluation


class Neighbour(NamedTuple):
    word: str
    score: float
    """The cosine of its vector with the query."""


class Use(NamedTuple):
    """A word in a text, by its offsets."""

    text: str
    start: int
    end: int


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors scaled to length 1. One of length 0 stays as it is."""
    return vectors / _lengths(vectors)[..., None]


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors)).clip(min=np.finfo(np.float32).tiny)


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    words: list[str]
    """Commonest first."""
    matrix: np.ndarray
    """A float32 row for each word."""
    subwords: Subwords | None = None
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    training: dict[str, Any] = field(default_factory=dict)
    """The settings, the `losses` by epoch and the `seconds`. Empty for vectors from elsewhere."""
    context: "ContextReader | None" = None
    """The network of a contextual model. The matrix is then its input layer."""

    @staticmethod
    def load(path: str | PathLike[str]) -> "WordVectors":
        """Map a saved folder, or read a file in word2vec's or GloVe's formats."""
        from framevec.words.io import exchange, store

        return store.load(Path(path)) if Path(path).is_dir() else exchange.read(Path(path))

    def save(self, path: str | PathLike[str]) -> None:
        from framevec.words.io import store

        store.save(self, Path(path))

    def export(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write word2vec's text format to a `.txt` or `.vec`, or its binary one to a `.bin`."""
        from framevec.words.io import exchange

        exchange.write(self, Path(path), force)

    def eval(
        self,
        analogies: str | PathLike[str] | None = None,
        pairs: Iterable[str | PathLike[str]] = (),
        top: int = ANALOGY_WORDS,
        wic: str | PathLike[str] | None = None,
    ) -> "Evaluation":
        """Score on analogies, over the `top` commonest words, on word pairs and on WiC."""
        from framevec.words import evaluation
        from framevec.words.io import wordsets

        return evaluation.evaluate(self, wordsets.WordSets.read(analogies, pairs, wic), top)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<WordVectors of {len(self):,} words, {self.dim} dimensions>"

    def __contains__(self, word: str) -> bool:
        """Whether the word is in the vocabulary. With subwords, others have vectors too."""
        return self.row(word) is not None

    def __getitem__(self, word: str) -> np.ndarray:
        if (vector := self.get(word)) is None:
            raise unknown_name("word", word, self._spelled_like(word))
        return vector

    @property
    def dim(self) -> int:
        return self.matrix.shape[1]

    @property
    def method(self) -> str | None:
        method = self.training.get("method")
        return f"{method}-cbow" if self.training.get("cbow") else method

    @property
    def nbytes(self) -> int:
        further = self.subwords.matrix if self.subwords else self.context
        return self.matrix.nbytes + (0 if further is None else further.nbytes)

    def row(self, word: str) -> int | None:
        """The place of a word as it is spelled, or else of its commonest form in any case."""
        row = self._rows.get(word)
        return self.folded_rows.get(folded(word)) if row is None else row

    def get(self, word: str) -> np.ndarray | None:
        if (row := self.row(word)) is not None:
            return self.matrix[row]
        composer = self.subwords or self.context
        return composer.compose(self.tokenizer.spelling(word)) if composer else None

    def in_context(self, uses: Sequence[Use]) -> np.ndarray:
        """A vector for each use of a word. Static vectors can only give the mean of its text."""
        if self.context:
            return np.array(list(self.context.read(uses)))
        means = np.zeros((len(uses), self.dim), np.float32)
        for mean, use in zip(means, uses, strict=True):
            if found := [
                v for word in self.tokenizer(use.text) if (v := self.get(word)) is not None
            ]:
                mean[:] = unit(np.array(found)).mean(axis=0)
        return means

    def similar(self, word: str, k: int = 10) -> list[Neighbour]:
        return self.nearest(self[word], k, without=[word])

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> list[Neighbour]:
        """The words that are to `c` as `b` is to `a`: man, king, woman gives queen."""
        return self.nearest(unit(self[b]) - unit(self[a]) + unit(self[c]), k, without=[a, b, c])

    def nearest(self, vector: np.ndarray, k: int, without: Sequence[str] = ()) -> list[Neighbour]:
        """The `k` words with the highest cosine to a vector, best first."""
        if k < 1:
            raise DataError(f"Ask for at least one neighbour, not {k}.")
        cosines = self.matrix @ unit(np.asarray(vector, np.float32)) / self._norms
        excluded = {self.row(word) for word in without}
        count = min(k + len(excluded), len(self))
        best = np.argpartition(-cosines, count - 1)[:count]
        rows = [row for row in best[np.lexsort((best, -cosines[best]))] if row not in excluded]
        return [Neighbour(self.words[row], float(cosines[row])) for row in rows[:k]]

    @cached_property
    def folded_rows(self) -> dict[str, int]:
        """The row of the commonest word with each folded spelling."""
        return {folded(self.words[row]): row for row in reversed(range(len(self)))}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _norms(self) -> np.ndarray:
        return _lengths(self.matrix)

    def _spelled_like(self, word: str) -> list[str]:
        """A few words to look for a suggestion among, because comparing with all takes seconds."""
        start, end = folded(word)[:2], folded(word)[-2:]
        alike = [known for known in self.words if known.startswith(start) or known.endswith(end)]
        return alike[:10_000] or self.words[:20]

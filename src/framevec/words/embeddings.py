"""Words and their vectors in memory: look-up, nearest neighbours and analogies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from framevec._util.errors import unknown_name
from framevec.data import DataError
from framevec.words.subwords import Subwords
from framevec.words.tokens import Tokenizer, folded

if TYPE_CHECKING:
    from framevec.words.context import ContextReader


class Neighbour(NamedTuple):
    """A word, and the cosine of its vector with the query."""

    word: str
    score: float


class Use(NamedTuple):
    """One occurrence of a word: `text[start:end]`."""

    text: str
    start: int
    end: int


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors scaled to length 1. One of length 0 stays as it is."""
    return vectors / _lengths(vectors)[..., None]


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors)).clip(min=np.finfo(np.float32).tiny)


@dataclass(frozen=True, eq=False, repr=False)
class Embeddings:
    """What every method trains and every file is read into. `WordVectors` adds the files."""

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

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} words, {self.dim} dimensions>"

    def __contains__(self, word: str) -> bool:
        """Whether the word is in the vocabulary. With subwords, others have vectors too."""
        return self.row(word) is not None

    def __getitem__(self, word: str) -> np.ndarray:
        if (vector := self.get(word)) is None:
            raise unknown_name("word", word, self._spelled_like(word))
        return vector

    @property
    def dim(self) -> int:
        """The length of a vector."""
        return self.matrix.shape[1]

    @property
    def method(self) -> str | None:
        """Such as "glove" or "word2vec-cbow". None for vectors from another tool."""
        method = self.training.get("method")
        return f"{method}-cbow" if self.training.get("cbow") else method

    @property
    def nbytes(self) -> int:
        """The size of the vectors, with their n-grams or their network."""
        further = self.subwords.matrix if self.subwords else self.context
        return self.matrix.nbytes + (0 if further is None else further.nbytes)

    def row(self, word: str) -> int | None:
        """The place of a word as it is spelled, or else of its commonest form in any case."""
        row = self._rows.get(word)
        return self.folded_rows.get(folded(word)) if row is None else row

    def get(self, word: str) -> np.ndarray | None:
        """A word's row, or else a vector composed of its subwords, or else None."""
        if (row := self.row(word)) is not None:
            return self.matrix[row]
        composer = self.subwords or self.context
        return composer.compose(self.tokenizer.spelling(word)) if composer else None

    def in_context(self, uses: Sequence[Use]) -> np.ndarray:
        """A row for each use of a word. Static vectors give the mean of the text's words."""
        if self.context:
            return np.array(list(self.context.read(uses)))
        means = np.zeros((len(uses), self.dim), np.float32)
        for mean, use in zip(means, uses, strict=True):
            found = [self.get(word) for word in self.tokenizer(use.text)]
            if known := [vector for vector in found if vector is not None]:
                mean[:] = unit(np.array(known)).mean(axis=0)
        return means

    def similar(self, word: str, k: int = 10) -> list[Neighbour]:
        """The `k` other words with the highest cosine to a word, best first."""
        return self.nearest(self[word], k, without=[word])

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> list[Neighbour]:
        """The words that are to `c` as `b` is to `a`: man, king, woman gives queen.

        This is 3CosAdd (Mikolov et al. 2013): the neighbours of b - a + c.
        """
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

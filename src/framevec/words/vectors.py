"""Word vectors as users call them: `Embeddings`, with their files and their benchmarks."""

from collections.abc import Iterable
from pathlib import Path

from framevec.words.embeddings import Embeddings
from framevec.words.evaluation import Evaluation, evaluate
from framevec.words.io import exchange, store
from framevec.words.io.wordsets import WordSets
from framevec.words.settings import ANALOGY_WORDS, AnyPath


class WordVectors(Embeddings):
    """The vectors of any method, from `train`, `load` or `framevec.open_vectors`.

    >>> vectors = WordVectors.load("wiki")
    >>> vectors.similar("violin", k=1)
    [Neighbour(word='cello', score=0.89)]
    """

    @classmethod
    def load(cls, path: AnyPath) -> "WordVectors":
        """Memory-map a saved folder, or read a file in word2vec's or GloVe's formats."""
        read = store.load if Path(path).is_dir() else exchange.read
        return cls(**vars(read(Path(path))))

    def save(self, path: AnyPath) -> None:
        """Write a folder for `load`. It replaces earlier vectors atomically, and nothing else."""
        store.save(self, Path(path))

    def export(self, path: AnyPath, *, force: bool = False) -> None:
        """Write word2vec's text format to a `.txt` or `.vec`, or its binary one to a `.bin`.

        Only with `force` does it replace a file that is not an earlier export.
        """
        exchange.write(self, Path(path), force)

    def eval(
        self,
        analogies: AnyPath | None = None,
        pairs: Iterable[AnyPath] = (),
        top: int = ANALOGY_WORDS,
        wic: AnyPath | None = None,
    ) -> Evaluation:
        """Score on a file of analogies, files of word pairs and WiC's folder, each if given.

        The analogies use only the `top` commonest words.
        """
        return evaluate(self, WordSets.read(analogies, pairs, wic), top)

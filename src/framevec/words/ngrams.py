"""An n-gram language model as users call it: a `BackoffModel`, with its files."""

from pathlib import Path

from framevec._util.errors import require_extra
from framevec.words.backoff import BackoffModel
from framevec.words.io import arpa, store
from framevec.words.settings import AnyPath


class NgramModel(BackoffModel):
    """An n-gram language model, from `train_ngrams` or `load`.

    >>> lm = NgramModel.load("lm.arpa")
    >>> lm.score("fly to boston").log10 > lm.score("fry two austin").log10
    True
    """

    @classmethod
    def load(cls, path: AnyPath) -> "NgramModel":
        """Memory-map a saved folder, or read an ARPA file."""
        read = store.load_ngrams if Path(path).is_dir() else arpa.read
        return cls(**vars(read(Path(path))))

    def save(self, path: AnyPath, *, force: bool = False) -> None:
        """Write an ARPA file if the name ends in `.arpa`, and otherwise a folder.

        Only with `force` does it replace a file that is not an earlier output.
        """
        if store.is_arpa(Path(path)):
            require_extra("words", "numba")
            from framevec.words.io import arpa_writer

            arpa_writer.write(self, Path(path), force)
        else:
            store.save_ngrams(self, Path(path))

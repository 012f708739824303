"""Word vectors and n-gram language models. Only training needs numba."""

from typing import TYPE_CHECKING

from framevec._util.lazy import lazy_names

if TYPE_CHECKING:
    from framevec.words.expansion import expand
    from framevec.words.ngrams import NgramModel
    from framevec.words.senses import similar_uses
    from framevec.words.smoothing import train_ngrams
    from framevec.words.tokens import Tokenizer
    from framevec.words.training import train
    from framevec.words.vectors import Use, WordVectors

__all__ = [
    "NgramModel",
    "Tokenizer",
    "Use",
    "WordVectors",
    "expand",
    "similar_uses",
    "train",
    "train_ngrams",
]

# Loaded on first use: the command line reads `settings` from this package whenever it starts.
_HOMES = {
    "NgramModel": "ngrams",
    "Tokenizer": "tokens",
    "Use": "vectors",
    "WordVectors": "vectors",
    "expand": "expansion",
    "similar_uses": "senses",
    "train": "training",
    "train_ngrams": "smoothing",
}


__getattr__ = lazy_names(__name__, _HOMES)

"""From text files to word vectors."""

import logging
from dataclasses import asdict
from importlib import import_module
from os import PathLike
from pathlib import Path

import numpy as np

from framevec._util.errors import require_extra
from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.words.runs import Stopwatch, diverged
from framevec.words.settings import CONTEXTUAL, Method, Settings
from framevec.words.tokens import Tokenizer
from framevec.words.vectors import WordVectors

log = logging.getLogger(__name__)

_LITTLE_TEXT = 500_000


def train(
    *paths: str | PathLike[str],
    method: str = Method.WORD2VEC,
    cbow: bool = False,
    tokenizer: Tokenizer | None = None,
    progress: Progress = silent,
    **options: float | None,
) -> WordVectors:
    """Train on text files. The options are the fields of `Settings`."""
    require_extra("words", "numba", "scipy")
    from framevec.words.corpus import Corpus

    settings = Settings.for_method(method, cbow, None, False, **options)
    if settings.method in CONTEXTUAL:
        raise DataError(f"{method} is a neural network: use framevec.train_vectors.")
    stopwatch = Stopwatch()
    corpus = Corpus.read([Path(path) for path in paths], settings.min_count, tokenizer, progress)
    trainer = import_module(f"framevec.words.{settings.method}")
    matrix, losses, subwords = trainer.train(corpus, settings, progress)
    if not np.isfinite(matrix.sum(dtype=np.float64)):
        raise diverged(settings)
    if corpus.counts.sum() < _LITTLE_TEXT:
        log.warning("Good vectors take millions of words. With so little text, try more --epochs.")
    training = asdict(settings) | {"losses": losses} | stopwatch.read()
    return WordVectors(corpus.words, matrix, subwords, corpus.tokenizer, training)

"""Training static word vectors on text files, by any of the four methods."""

import logging
from dataclasses import asdict
from typing import Unpack

import numpy as np

from framevec._util.errors import require_extra
from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.words.epochs import Stopwatch, diverged
from framevec.words.settings import CONTEXTUAL, AnyPath, Options, Settings, StaticMethod
from framevec.words.tokens import Tokenizer
from framevec.words.vectors import WordVectors

log = logging.getLogger(__name__)

_LITTLE_TEXT = 500_000


def train(
    *paths: AnyPath,
    method: StaticMethod = "word2vec",
    cbow: bool = False,
    tokenizer: Tokenizer | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> WordVectors:
    """Train static word vectors on UTF-8 text files, plain or compressed.

    `cbow` replaces skip-gram in word2vec and fastText. `options` are those of `framevec words
    train`. For ELMo and BERT there is `framevec.train_vectors`.

    >>> vectors = train("wiki.txt.xz", method="fasttext", dim=200, min_count=3)
    """
    require_extra("words", "numba", "scipy")
    from framevec.words import fasttext, glove, lsa, word2vec
    from framevec.words.corpus import Corpus

    settings = Settings.for_method(method, cbow, None, False, **options)
    if settings.method in CONTEXTUAL:
        raise DataError(f"{method} is a neural network: use framevec.train_vectors.")
    stopwatch = Stopwatch()
    corpus = Corpus.read(paths, settings.min_count, tokenizer, progress)
    trainer = {"lsa": lsa, "word2vec": word2vec, "glove": glove, "fasttext": fasttext}[method]
    matrix, losses, subwords = trainer.train(corpus, settings, progress)
    if not np.isfinite(matrix.sum(dtype=np.float64)):
        raise diverged(settings)
    if corpus.counts.sum() < _LITTLE_TEXT:
        log.warning("Good vectors take millions of words. With so little text, try more --epochs.")
    training = asdict(settings) | {"losses": losses} | stopwatch.read()
    return WordVectors(
        corpus.words, matrix, subwords, tokenizer=corpus.tokenizer, training=training
    )

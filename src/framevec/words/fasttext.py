"""fastText (Bojanowski et al. 2017): word2vec over words that are made of character n-grams."""

import logging

import numpy as np
from scipy import sparse

from framevec._util.progress import Progress
from framevec.words import word2vec
from framevec.words.corpus import Corpus
from framevec.words.epochs import Trained
from framevec.words.settings import Settings
from framevec.words.simd import floats
from framevec.words.subwords import Subwords, find, ngram_keys

log = logging.getLogger(__name__)

MAX_NGRAMS = 2_000_000
_NOISE_POWER = 0.5


def train(corpus: Corpus, settings: Settings, progress: Progress) -> Trained:
    """Train the words and their n-grams. A word's vector is the mean of its parts."""
    keys, parts, starts = decompose(corpus.words)
    model = word2vec.new_model(parts, starts, settings)
    losses = word2vec.fit(model, corpus, _NOISE_POWER, settings, progress)
    inputs, sizes = floats(model.inputs), np.diff(starts)
    means = sparse.csr_array((np.repeat(1 / sizes, sizes).astype(np.float32), parts, starts))
    inputs -= word2vec.shared_direction(means @ inputs)
    subwords = Subwords(keys, inputs[len(corpus.words) :, : settings.dim])
    return Trained((means @ inputs)[:, : settings.dim], losses, subwords)


def decompose(words: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys of the n-grams, and the parts of each word as `word2vec.Model` has them.

    Each n-gram has a row of its own, after those of the words. Unlike in a table of hash buckets,
    none is shared and none is wasted.
    """
    keys, owners = ngram_keys(words)
    known, uses = np.unique(keys, return_counts=True)
    if len(known) > MAX_NGRAMS:
        log.info(f"Kept the {MAX_NGRAMS:,} most widely used of {len(known):,} n-grams.")
        known = np.sort(known[np.argsort(-uses, kind="stable")[:MAX_NGRAMS]])
    places = find(known, keys)
    themselves = np.arange(len(words), dtype=np.int32)
    owners = np.concatenate([themselves, owners[places >= 0]])
    parts = np.concatenate([themselves, len(words) + places[places >= 0]], dtype=np.int32)
    starts = np.append(0, np.cumsum(np.bincount(owners)))
    return known, parts[np.argsort(owners, kind="stable")], starts

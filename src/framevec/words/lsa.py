"""LSA (Deerwester et al. 1990): the truncated SVD of a tf-idf word-document matrix A.

A line is a document. Subspace iteration (Halko et al. 2011) needs only the product A Aᵀ Q, which is
a sum over documents. So A streams from disk, and memory does not grow with their number.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from framevec._util.parallel import in_threads
from framevec._util.progress import Progress
from framevec.data import DataError
from framevec.words.corpus import LINE_END, Corpus
from framevec.words.disk_array import DiskArray
from framevec.words.epochs import Trained, report_loss
from framevec.words.settings import Settings
from framevec.words.simd import (
    floats,
    kernel,
    load,
    new_table,
    padded,
    prefetch,
    random_table,
    store,
    zeros,
)

ENTRY = np.dtype([("word", "<i4"), ("count", "<f4")])
"""A cell of the matrix. The cells of a document are followed by one whose word is LINE_END."""

_EXTRA_DIRECTIONS = 10  # Beyond those asked for, to make the last ones converge.
_MAX_THREADS = 8  # Each needs a table of its own.
_AHEAD = 8  # How many cells before their use rows are prefetched.
_NEGLIGIBLE = 1e-5  # Of the largest eigenvalue. Anything smaller is rounding error.


class Documents(NamedTuple):
    entries: DiskArray
    spans: list[slice]
    """Blocks of whole documents."""
    total: int
    idf: np.ndarray


def train(corpus: Corpus, settings: Settings, progress: Progress) -> Trained:
    """The word vectors U √S, after one subspace iteration for each epoch."""
    documents = count_documents(corpus, settings.threads)
    if (most := min(documents.total, len(corpus.words))) < settings.dim:
        raise DataError(
            f"LSA takes a line as a document, and --dim can be at most {most}: the number of lines "
            f"({documents.total:,}) or of distinct words ({len(corpus.words):,}), if that is less."
        )
    width = padded(settings.dim + _EXTRA_DIRECTIONS)
    basis = random_table(len(corpus.words), width, 1, settings.seed)
    sums = [new_table(len(basis), width) for _ in range(min(settings.threads, _MAX_THREADS))]
    product, losses = floats(sums[0]), []
    product[:] = floats(basis)
    for epoch in range(1, settings.epochs + 1):
        np.matmul(product, _orthonormaliser(product), out=floats(basis))
        _multiply(documents, basis, sums)
        rising, axes = np.linalg.eigh(_inner(floats(basis), product))
        eigenvalues, directions = rising[::-1][: settings.dim], axes[:, ::-1][:, : settings.dim]
        # Documents have length 1, so this is the share of the matrix that the vectors miss.
        losses.append(max(1 - float(eigenvalues.sum()) / documents.total, 0))
        report_loss(losses, settings)
        progress("Training", epoch, settings.epochs)
    # The product is U S² in these directions, one iteration ahead of the basis. Keep U √S.
    scales = np.where(eigenvalues > _NEGLIGIBLE * eigenvalues[0], eigenvalues, np.inf) ** -0.75
    return Trained(product @ (directions * scales).astype(np.float32), losses)


def count_documents(corpus: Corpus, threads: int) -> Documents:
    """The sparse matrix of 1 + log count on disk, and each word's squared idf."""
    entries, spans = DiskArray(ENTRY), []
    frequencies = np.zeros(len(corpus.words) + 1, np.int64)
    tally = partial(_tally, vocabulary=len(corpus.words))
    for block in in_threads(tally, corpus.whole_lines(), threads):
        np.add.at(frequencies, block["word"], 1)
        block["count"] = 1 + np.log(block["count"])
        spans.append(entries.append(block))
    total = int(frequencies[LINE_END])
    # Squared, because a short document holds a common word about as often as a telling one.
    idf = (1 + np.log((1 + total) / (1 + frequencies[:-1]))) ** 2
    return Documents(entries, spans, total, idf.astype(np.float32))


def _multiply(documents: Documents, basis: np.ndarray, sums: list[np.ndarray]) -> None:
    """Leave A Aᵀ basis in the first of `sums`. Each thread adds up its share in its own."""

    def add_share(thread: int) -> np.ndarray:
        floats(sums[thread])[:] = 0
        for span in documents.spans[thread :: len(sums)]:
            add_products(documents.entries[span], documents.idf, basis, sums[thread])
        return floats(sums[thread])

    product, *shares = in_threads(add_share, range(len(sums)), len(sums))
    for share in shares:
        product += share


def _orthonormaliser(matrix: np.ndarray) -> np.ndarray:
    """The square matrix by which to multiply a tall one to make its columns orthonormal."""
    squares, directions = np.linalg.eigh(_inner(matrix, matrix))
    squares[squares < _NEGLIGIBLE**2 * squares[-1]] = np.inf
    return (directions / np.sqrt(squares)).astype(np.float32)


def _inner(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """leftᵀ right in double precision, without a double-precision copy of either."""
    slabs = [slice(at, at + 4096) for at in range(0, len(left), 4096)]
    return np.sum([left[s].astype(np.float64).T @ right[s].astype(np.float64) for s in slabs], 0)


@kernel
def _tally(ids: np.ndarray, vocabulary: int) -> np.ndarray:
    """The entries of whole lines. A line with only rare words is no document."""
    entries: Any = np.empty(len(ids), ENTRY)
    places = np.full(vocabulary, -1, np.int64)
    start = size = 0
    for word in ids:
        if word >= 0 and places[word] >= start:
            entries[places[word]].count += 1
        elif word >= 0:
            entries[size].word, entries[size].count, places[word] = word, 1, size
            size += 1
        elif word == LINE_END and size > start:
            entries[size].word, entries[size].count = LINE_END, 1
            start = size = size + 1
    return entries[:size]


@kernel
def add_products(entries: np.ndarray, idf: np.ndarray, basis: np.ndarray, sums: np.ndarray) -> None:
    """Add a aᵀ basis to `sums` for each document a, weighted by tf-idf and scaled to length 1."""
    start, squares, projection = 0, np.float32(0), zeros(basis)
    for end in range(len(entries)):
        prefetch(basis, max(entries[min(end + _AHEAD, len(entries) - 1)].word, 0))
        word = entries[end].word
        if word != LINE_END:
            prefetch(sums, word)
            weight = entries[end].count * idf[word]
            projection += weight * load(basis, word)
            squares += weight * weight
        else:
            for place in range(start, end):
                word = entries[place].word
                weight = entries[place].count * idf[word] / squares
                store(sums, word, load(sums, word) + weight * projection)
            start, squares, projection = end + 1, np.float32(0), zeros(basis)

"""The approximate index: a faiss file for each range of rows, made from those rows alone.

A shard is an inverted file (IVF) of vectors quantised to one bit a dimension with RaBitQ (Gao and
Long, 2024), which is enough for a shortlist. A graph index would need stored vectors that resemble
the query, and none resemble a frame's.
"""

import logging
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from framevec._util.errors import require_extra
from framevec._util.files import replacing
from framevec._util.parallel import usable_cores
from framevec._util.progress import Progress
from framevec.data import FramevecError
from framevec.runtime.search.index.store import Store, pieces_of

EXACT_ROWS = 20_000
"""This many are quick enough to search exactly, and are left out of the shards."""
SHARD_ROWS = 2**21
PROBED_CELLS = 32

_TRAINING_ROWS_A_CELL = 48
_TRAINING_ROUNDS = 8
_ROWS_A_THREAD = 50_000

log = logging.getLogger(__name__)


class Shard(NamedTuple):
    """The faiss index of the rows from `first` to `stop`."""

    first: int
    cells: Any

    @property
    def stop(self) -> int:
        return self.first + self.cells.ntotal

    def shortlist(self, query: np.ndarray, count: int) -> np.ndarray:
        """The rows of up to `count` vectors that seem nearest to the query."""
        with _threads(1):
            found = self.cells.search(query[None], count)[1][0]
        return self.first + found[found >= 0]


def open_shards(store: Store) -> list[Shard]:
    """The shards, which cover the first rows without a gap. None if faiss is not installed."""
    shards: list[Shard] = []
    first = 0
    while (path := _path(store, first)).exists() and _has_faiss():
        import faiss

        # Older faiss cannot map a file on macOS, and Windows cannot replace a mapped one.
        flags = faiss.IO_FLAG_MMAP_IFC if sys.platform == "linux" else 0
        try:
            shard = Shard(first, faiss.read_index(str(path), flags))
        except (RuntimeError, MemoryError):
            raise store.folder.damaged(f"{path.name} is not readable") from None
        if shard.cells.d != store.dimensions or shard.stop > store.count():
            raise store.folder.damaged(f"{path.name} belongs to another index")
        shards.append(shard)
        if (first := first + SHARD_ROWS) != shard.stop:
            break
    return shards


def update_shards(store: Store, progress: Progress) -> None:
    """Make the last shard anew, and any after it, if too many rows are not covered."""
    count = store.count()
    if count <= EXACT_ROWS or not _has_faiss():
        return
    covered = max((shard.stop for shard in open_shards(store)), default=0)
    while count - covered > EXACT_ROWS:
        first = covered - covered % SHARD_ROWS
        covered = min(first + SHARD_ROWS, count)
        with _threads(1 + (covered - first) // _ROWS_A_THREAD):
            _build(store, range(first, covered), progress)


def _build(store: Store, rows: range, progress: Progress) -> None:
    import faiss

    def report(done: int) -> None:
        progress("Preparing search", done, store.count())

    report(rows.start)
    cell_count = min(math.isqrt(len(rows)), len(rows) // _TRAINING_ROWS_A_CELL) or 1
    # The rotation spreads the few large dimensions of a vector over all its bits.
    cells = faiss.index_factory(store.dimensions, f"RR,IVF{cell_count},RaBitQ")
    inner = faiss.extract_index_ivf(cells)
    inner.nprobe, inner.cp.niter = PROBED_CELLS, _TRAINING_ROUNDS
    stride = len(rows) // (cell_count * _TRAINING_ROWS_A_CELL) or 1
    cells.train(np.vstack([store.read_vectors(piece[::stride]) for piece in pieces_of(rows)]))
    for piece in pieces_of(rows):
        cells.add(store.read_vectors(piece))
        report(piece.stop)
    with replacing(_path(store, rows.start), like=store.folder.most_private_file()) as file:
        file.write(faiss.serialize_index(cells).data)


@contextmanager
def _threads(most: int) -> Iterator[None]:
    """faiss's threads spin while they wait, which on a busy machine slows a small job tenfold."""
    import faiss

    usual = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(min(most, usual, usable_cores()))
    try:
        yield
    finally:
        faiss.omp_set_num_threads(usual)


def _path(store: Store, first: int) -> Path:
    return store.path / f"shard-{first}.faiss"


def _has_faiss() -> bool:
    try:
        require_extra("logs", "faiss")
    except FramevecError as error:
        log.warning(f"Search stays exact, and slows as the index grows. To speed it up: {error}")
        return False
    return True

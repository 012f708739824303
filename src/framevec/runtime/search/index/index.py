"""Search over the lines of an index."""

import logging
import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from framevec.data import Frame, Slot
from framevec.runtime.encoder import unit
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import LogHit
from framevec.runtime.search.examples import top
from framevec.runtime.search.index import shards
from framevec.runtime.search.index.store import Entry, Store, pieces_of
from framevec.runtime.search.queries import query_vector

SHORTLIST = 200
"""From each shard, besides a few for each hit that is asked for."""
_SHORTLISTED_A_HIT = 4
REANALYSED = 50
"""After an edit, how many lines beyond `k` each query vector shortlists to be analysed again."""

log = logging.getLogger(__name__)


def open_index(path: str | Path, model: Model) -> "Index":
    """Open the folder that `framevec.index` made with this model, or with it before an edit.

    Raises `ModelError` for any other model.

        for hit in framevec.open_index("logs.index", model).search("cancel my trip", k=5):
            print(hit.source, hit.count, hit.frame)
    """
    return Index(Path(path), model)


class Index:
    """Searchable log lines, with lines and model as they were when opened. It is thread-safe."""

    def __init__(self, path: Path, model: Model | Pipeline) -> None:
        self.path, self.pipeline = path, model if isinstance(model, Pipeline) else model.pipeline
        self.store = Store(path, self.pipeline)
        # In this order, a writer's new shard cannot have rows that are not counted.
        self._shards = shards.open_shards(self.store)
        self.vectors = self.store.mapped_vectors(self.store.count())
        self._uncovered = range(self._shards[-1].stop if self._shards else 0, len(self))
        for name, position in self.store.positions().items():
            if not position.finished:
                log.warning(
                    f"{path} has only the first {position.read:,} rows of {name}. "
                    "`framevec index` goes on from there."
                )

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} distinct lines>"

    def __len__(self) -> int:
        return len(self.vectors)

    def __iter__(self) -> Iterator[Entry]:
        """Each distinct line, in the order of the logs."""
        for rows in pieces_of(range(len(self))):
            yield from self.store.entries(rows)

    def checked(self, pipeline: Pipeline) -> "Index":
        """This index for use with `pipeline`. Raises `ModelError` if that is another model."""
        return self if pipeline is self.pipeline else Index(self.path, pipeline)

    def with_vectors(self, rows: Iterable[int]) -> Iterator[tuple[Entry, np.ndarray]]:
        """The lines in these rows, each with its vector in the model's space."""
        return self.store.with_vectors(rows)

    def embeddings(self, rows: list[int]) -> np.ndarray:
        """The unit embeddings of these rows. In every space they are a vector's first part."""
        return unit(self.vectors[rows, : self.pipeline.intents.width].astype(np.float32))

    def sample(self, count: int) -> list[int]:
        """The rows of up to `count` lines: the commonest for up to half, and others at random."""
        if len(self) <= count:
            return list(range(len(self)))
        common = [row for row in self.store.most_repeated(count // 2) if row < len(self)]
        drawn = random.Random(0).sample(range(len(self)), count)
        return sorted(list(dict.fromkeys(common + drawn))[:count])

    def search(
        self,
        query: str | Frame,
        k: int = 10,
        *,
        plus: Iterable[Slot] = (),
        minus: Iterable[Slot] = (),
        exact: bool = False,
    ) -> list[LogHit]:
        """The `k` lines nearest to a query, which is taken as by `Model.search`.

        A large index is searched approximately, unless `exact` is set.
        """
        vector = query_vector(self.pipeline, query, k, plus, minus).astype(np.float32)
        if self.store.is_stale:
            entries, scores = self._reanalysed(vector, k, exact)
        else:
            rows, scores = self._nearest(vector, k, exact)
            entries = self.store.entries(rows)
        return [
            LogHit.of_line(*entry, min(float(score), 1.0))
            for entry, score in zip(entries, scores, strict=True)
        ]

    def _nearest(self, query: np.ndarray, k: int, exact: bool) -> tuple[list[int], np.ndarray]:
        rows, scores = map(np.concatenate, zip(*self._candidates(query, k, exact), strict=True))
        best = top(scores, k)
        return rows[best].tolist(), scores[best]

    def _reanalysed(self, query: np.ndarray, k: int, exact: bool) -> tuple[list[Entry], np.ndarray]:
        """Shortlist by the stored vectors, and rank by those that the edited model gives."""
        # The second query finds lines whose intent the edit has changed.
        layout = self.store.layout
        queries = layout.fit(query, self.pipeline), layout.without_intent(query, self.pipeline)
        rows = {row for each in queries for row in self._nearest(each, k + REANALYSED, exact)[0]}
        found = list(self.with_vectors(sorted(rows)))
        scores = np.array([vector @ query for _, vector in found])
        best = top(scores, k)
        return [found[at][0] for at in best], scores[best]

    def _candidates(
        self, query: np.ndarray, k: int, exact: bool
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows in ascending order, so that the earlier of equals wins, and their cosines."""
        for shard in [] if exact else self._shards:
            count = min(SHORTLIST + _SHORTLISTED_A_HIT * k, len(self))
            rows = np.sort(shard.shortlist(query, count))
            yield rows, np.vecdot(unit(self.vectors[rows].astype(np.float32)), query)
        rest = range(len(self)) if exact else self._uncovered
        if rest == self._uncovered and len(rest) <= shards.EXACT_ROWS:
            yield np.arange(rest.start, rest.stop), np.vecdot(self._uncovered_vectors, query)
            return
        for piece in pieces_of(rest):
            scores = np.vecdot(unit(self.store.read_vectors(piece)), query)
            best = np.sort(top(scores, k))
            yield piece.start + best, scores[best]

    @cached_property
    def _uncovered_vectors(self) -> np.ndarray:
        return unit(self.vectors[self._uncovered.start :].astype(np.float32))

"""Adding logs to an index, a batch at a time. Each batch is one transaction."""

import hashlib
import os
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Source
from framevec.formats.logs.bad_rows import BadRows
from framevec.formats.logs.opening import open_logs
from framevec.formats.logs.rows import Log, Row
from framevec.formats.reading import PathLike
from framevec.runtime.model import Model
from framevec.runtime.network import Device
from framevec.runtime.search.index.records import Encoded
from framevec.runtime.search.index.shards import update_shards
from framevec.runtime.search.index.store import NewLine, Position, Store, index_folder
from framevec.tasks.bulk.backend import executor_of
from framevec.tasks.bulk.executors import Executor, batches_of


@dataclass
class Indexed:
    """What one run of `index` did, in rows of the logs."""

    new: int = 0
    repeats: int = 0
    earlier: int = 0
    """Those that an earlier run had read."""
    bad: int = 0
    lines: int = 0
    """The distinct lines that the index holds now."""


def index(
    model: Model,
    logs: PathLike | Iterable[PathLike],
    path: PathLike,
    *,
    text_column: str | None = None,
    ray: str | None = None,
    ray_device: Device = "cpu",
    progress: Progress = silent,
) -> Indexed:
    """Make an index of log files and folders in the folder `path`, or add to one.

    Each distinct text is parsed once. Blank and bad rows are left out. After a kill, or when a log
    has grown, the same call goes on from where it was. `ray` is the address of a Ray cluster.

        framevec.index(model, "logs/", "logs.index")
        framevec.open_index("logs.index", model).search("cancel my trip")
    """
    given = [Path(logs)] if isinstance(logs, str | os.PathLike) else [*map(Path, logs)]
    _check_paths(given, path := Path(path))
    opened = {str(log.path.resolve()): log for log in open_logs(given, text_column)}
    pipeline = model.pipeline
    with executor_of(pipeline, ray, ray_device) as executor, Store.writing(path, pipeline) as store:
        indexer, positions = _Indexer(store, executor, progress), store.positions()
        _check_not_nested(opened.keys() | positions.keys())
        with store.transaction():
            for name in sorted(opened.keys() - positions.keys()):
                store.set_position(name, Position())
        for name, log in opened.items():
            indexer.add_log(name, log, positions.get(name, Position()))
        indexer.bad_rows.summarise("left out")
        update_shards(store, progress)
        indexer.done.bad, indexer.done.lines = indexer.bad_rows.count, store.count()
    return indexer.done


def _check_paths(logs: list[Path], index: Path) -> None:
    if not logs:
        raise DataError("Give at least one log to index.")
    for path in logs:
        if not (path.is_file() or path.is_dir()):
            is_pipe = path.exists() or str(path) == "-"
            cause = "a pipe cannot be resumed" if is_pipe else "no such file"
            raise DataError(f"Cannot index {path}: {cause}. Give a file or a folder.")
        if index.resolve().is_relative_to(path.resolve()):
            raise DataError(f"{index} would be read as a part of {path}. Put the index elsewhere.")
    index_folder(index).check_writable()


def _check_not_nested(names: Collection[str]) -> None:
    """A bot's export is one log under its folder's name, and its files must not count again."""
    for name in sorted(names):
        if folder := next((each for each in Path(name).parents if str(each) in names), None):
            raise DataError(
                f"{name} would count twice: alone, and as a part of {folder}, which is read as one "
                "data set. Keep the two apart, or index into a new folder."
            )


class _Indexer:
    def __init__(self, store: Store, executor: Executor, progress: Progress) -> None:
        self._store, self._executor, self._progress = store, executor, progress
        self.done, self.bad_rows = Indexed(), BadRows()
        self._read = 0

    def add_log(self, name: str, log: Log, position: Position) -> None:
        """Add the rows after `position`, if those before it are as they were."""
        cursor = _Cursor()
        rows = cursor.follow(log.rows(texts_only=True))
        last = deque(islice(rows, position.read), maxlen=1)
        found = cursor.position()
        if position.read and (
            found[:2] != position[:2] or not found.last.startswith(position.last)
        ):
            raise DataError(
                f"{log.path} has changed within the {position.read:,} rows that "
                f"{self._store.path} has of it, so their line numbers may be wrong. If it is a new "
                "log, give it a new name. Or else index into a new folder."
            )
        completed = last if found.last != position.last else ()
        self.done.earlier += position.read - len(completed)
        self._progress("Indexing", self._read, 0)
        for batch in batches_of(chain(completed, rows), self._executor.batch_size):
            with self._store.transaction():
                self._add_batch(batch)
                self._store.set_position(name, cursor.position())
            self._read += len(batch)
            self._progress("Indexing", self._read, 0)
        with self._store.transaction():
            self._store.set_position(name, cursor.position(finished=True))

    def _add_batch(self, rows: Sequence[Row]) -> None:
        sources: dict[str, list[Source]] = defaultdict(list)
        for row in rows:
            if row.error:
                self.bad_rows.report(row.error)
            elif row.text.strip():
                sources[row.text].append(row.source)
        repeats = {}
        for text in list(sources):
            if (held := self._store.row_of(text)) is not None:
                repeats[held] = len(sources.pop(text))
        self._store.add_repeats(repeats)
        self.done.repeats += sum(repeats.values())
        encode = partial(Encoded.of, self._store.layout)
        with closing(self._executor.map(encode, list(sources))) as results:
            self._store.add_lines(self._new_lines(sources, results))

    def _new_lines(
        self, sources: dict[str, list[Source]], results: Iterable[Encoded | DataError]
    ) -> Iterator[NewLine]:
        for (text, places), result in zip(sources.items(), results, strict=True):
            if isinstance(result, DataError):
                for place in places:
                    self.bad_rows.report(f"{place}: {result}")
            else:
                self.done.new += 1
                self.done.repeats += len(places) - 1
                yield NewLine(text=text, encoded=result, source=places[0], times=len(places))


class _Cursor:
    """The count and the digest of the rows that have been read."""

    def __init__(self) -> None:
        self._count, self._digest, self._last = 0, hashlib.sha256(), b""

    def follow(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self._digest.update(b"%b\0%d\0" % (self._last, row.source.line))
            self._count, self._last = self._count + 1, row.text.encode(errors="surrogatepass")
            yield row

    def position(self, finished: bool = False) -> Position:
        return Position(self._count, self._digest.digest(), self._last, finished)

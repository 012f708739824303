"""Adding logs to an index, in rounds that each last or leave no trace."""

import hashlib
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Source
from framevec.formats.logs.opening import files_of, open_log
from framevec.formats.logs.rows import Log, Row
from framevec.formats.reading import PathLike
from framevec.runtime.model import Model
from framevec.runtime.search.index.shards import update_shards
from framevec.runtime.search.index.store import Encoded, Position, Store, digest_of, index_folder
from framevec.tasks.bulk.bad_rows import Faults
from framevec.tasks.bulk.executors import Executor, executor_of, rounds_of


@dataclass
class Indexed:
    """What one run did, in rows of the logs."""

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
    ray_device: str = "cpu",
    progress: Progress = silent,
) -> Indexed:
    """Make an index of log files, or add to it. After a kill, the same call goes on."""
    given = [logs] if isinstance(logs, str | os.PathLike) else logs
    files = _files(map(Path, given), Path(path))
    index_folder(Path(path)).check_writable()
    opened = {name: open_log(file, text_column) for name, file in files.items()}
    pipeline = model.pipeline
    with (
        executor_of(pipeline, ray, ray_device) as executor,
        Store.writing(Path(path), pipeline) as store,
    ):
        run, positions = _Run(store, executor, progress), store.positions()
        with store.transaction():
            for name in opened.keys() - positions.keys():
                store.set_position(name, Position())
        for name, log in opened.items():
            run.take(name, log, positions.get(name, Position()))
        run.faults.sum_up("left out")
        update_shards(store, progress)
        run.done.bad, run.done.lines = run.faults.count, store.count()
    return run.done


def _files(paths: Iterable[Path], index: Path) -> dict[str, Path]:
    """By the name under which the index knows each."""
    files: dict[str, Path] = {}
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            cause = (
                "a pipe cannot be resumed" if path.exists() or str(path) == "-" else "no such file"
            )
            raise DataError(f"Cannot index {path}: {cause}. Give a file or a folder.")
        if index.resolve().is_relative_to(path.resolve()):
            raise DataError(f"{index} would be read as a part of {path}. Put the index elsewhere.")
        files |= {str(file.resolve()): file for file in files_of(path)}
    if not files:
        raise DataError("Give at least one log to index.")
    return files


class _Run:
    def __init__(self, store: Store, executor: Executor, progress: Progress) -> None:
        self._store, self._executor, self._progress = store, executor, progress
        self.done, self.faults = Indexed(), Faults()
        self._read = 0

    def take(self, name: str, log: Log, position: Position) -> None:
        trail = _Trail()
        rows = trail.follow(log.rows(texts_only=True))
        last = deque(islice(rows, position.read), maxlen=1)
        found = trail.position()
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
        for taken in rounds_of(chain(completed, rows), self._executor.round_texts):
            with self._store.transaction():
                self._add(taken)
                self._store.set_position(name, trail.position())
            self._read += len(taken)
            self._progress("Indexing", self._read, 0)
        with self._store.transaction():
            self._store.set_position(name, trail.position(finished=True))

    def _add(self, rows: Sequence[Row]) -> None:
        first, known = self._store.count(), dict[str, int]()
        sources: dict[bytes, Source] = {}
        texts: list[str] = []
        repeats = Counter[int]()
        for source, text, _, fault, _ in rows:
            if fault:
                self.faults.report(fault)
            elif text in known:
                repeats[known[text]] += 1
            elif text.strip():
                if (row := self._store.row_of(digest := digest_of(text))) is not None:
                    repeats[row] += 1
                else:
                    row, sources[digest] = first + len(texts), source
                    texts.append(text)
                known[text] = row
        with closing(self._executor.map(Encoded.of, texts)) as encoded:
            self._store.add_lines(sources, encoded)
        self._store.add_repeats(repeats)
        self.done.new += len(texts)
        self.done.repeats += repeats.total()


class _Trail:
    """A count and a digest of the rows that have passed."""

    def __init__(self) -> None:
        self._count, self._digest, self._last = 0, hashlib.sha256(), b""

    def follow(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self._digest.update(b"%b\0%d\0" % (self._last, row.source.line))
            self._count, self._last = self._count + 1, row.text.encode(errors="surrogatepass")
            yield row

    def position(self, finished: bool = False) -> Position:
        return Position(self._count, self._digest.digest(), self._last, finished)

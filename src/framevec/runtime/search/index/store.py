"""The files of an index: a table of distinct lines, and their vectors in the same order.

Both only grow. Vectors reach the disk before the transaction that adds their lines, so the table
says how many of them count, and whatever a kill leaves beyond that is overwritten.
"""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from framevec._util.folder import Folder
from framevec.data import ModelError, Source
from framevec.runtime.encoder import unit
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Parse
from framevec.runtime.search.index.layout import Layout
from framevec.runtime.search.index.records import VECTOR, Encoded, parse_from

FORMAT_VERSION = 2

_VECTORS = "vectors.f16"
_COMPARED_LINES = 15
_SAME_ENCODER_COSINE = 0.999
_ROWS_AT_ONCE = 8192
_WAIT_SECONDS = 60
_CACHE_KILOBYTES = 64_000
_SCHEMA = """
BEGIN;
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY, file BLOB NOT NULL, line INTEGER NOT NULL, parse BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS digests (digest BLOB PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS repeats (id INTEGER PRIMARY KEY, count INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS logs (
    path BLOB PRIMARY KEY, read INTEGER, digest BLOB, last BLOB, finished INTEGER
);
COMMIT;
"""
_ENTRIES = "SELECT file, line, parse, 1 + ifnull(count, 0) FROM lines LEFT JOIN repeats USING (id)"


class NewLine(NamedTuple):
    """A distinct line on its way into the index."""

    text: str
    encoded: Encoded
    source: Source
    times: int


class Entry(NamedTuple):
    """A distinct line, with its parse and the number of times that the logs have it."""

    parse: Parse
    source: Source
    """Where it first occurs."""
    times: int


class Position(NamedTuple):
    """How far a log has been indexed."""

    read: int = 0
    digest: bytes = b""
    """Of the rows before the last, to tell a log that grew from one that was replaced."""
    last: bytes = b""
    """The last row's text, which its writer may not have ended yet."""
    finished: bool = False


def index_folder(path: str | Path) -> Folder:
    """The versioned folder of an index, which may not exist yet."""
    return Folder(Path(path), "index", FORMAT_VERSION)


def pieces_of(rows: range) -> Iterator[range]:
    """The rows in ranges whose vectors fit in memory."""
    return (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows), _ROWS_AT_ONCE))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class Store:
    """The table and the vectors of an index. It may be shared between threads.

    It opens with the model that made it, or with an edit of that model. Then it `is_stale`: the
    stored embeddings still hold, but the parses and the rest of each vector may not.
    """

    def __init__(self, path: Path, pipeline: Pipeline) -> None:
        self.path, self.folder, self._pipeline = path, index_folder(path), pipeline
        self._vectors, self._lock = path / _VECTORS, threading.RLock()
        with self._lock, _reporting(self.folder):
            about = json.loads(self.folder.read()["index.json"])
            self.layout = Layout(int(about["dimensions"]), about.get("intents"))
            if not self._vectors.exists():
                raise ModelError(f"{path} has no lines yet. Run `framevec index` again.")
            self._table = _connect(path, "rw")
        self.is_stale = about["model"] != _fingerprint(pipeline)
        if self.is_stale and not self._has_same_encoder():
            self._table.close()
            raise ModelError(
                f"{path} was made with another model, or with this one before it was trained "
                "again. Use that model, or index into a new folder."
            )

    @classmethod
    @contextmanager
    def writing(cls, path: Path, pipeline: Pipeline) -> Iterator[Store]:
        """Open an index as its only writer, making it if it is not there."""
        folder = index_folder(path)
        folder.check_writable()
        path.mkdir(parents=True, exist_ok=True)
        with folder.locked():
            if not folder.is_saved():
                _describe(folder, _fingerprint(pipeline), Layout.of(pipeline))
            if not (path / _VECTORS).exists():
                with _reporting(folder), closing(_connect(path, "rwc")) as table:
                    table.executescript(_SCHEMA)
                (path / _VECTORS).touch()
            store = cls(path, pipeline)
            with closing(store._table):
                if not (store.is_stale and store.count()):
                    store.is_stale, store.layout = False, Layout.of(pipeline)
                # Lines from two edits of a model are current for neither.
                _describe(folder, None if store.is_stale else _fingerprint(pipeline), store.layout)
                yield store

    def _has_same_encoder(self) -> bool:
        """Whether the model gives stored lines their stored embeddings, as it does after edits."""
        pipeline, count = self._pipeline, self.count()
        if not count:
            return True
        if self.dimensions < pipeline.intents.width:
            return False
        rows = range(0, count, count // _COMPARED_LINES + 1)
        stored = unit(self.mapped_vectors(count)[rows, : pipeline.intents.width].astype(np.float32))
        analyses = pipeline.analyze_many(entry.parse.text for entry in self._stored(rows))
        fresh = np.stack([analysis.encoding.embedding for analysis in analyses])
        return bool(np.median(np.vecdot(stored, fresh)) >= _SAME_ENCODER_COSINE)

    @property
    def dimensions(self) -> int:
        """The width of the stored vectors."""
        return self.layout.dimensions

    @property
    def _row_bytes(self) -> int:
        return self.dimensions * VECTOR.itemsize

    def count(self) -> int:
        """The number of distinct lines."""
        with self._lock, _reporting(self.folder):
            [(count,)] = self._table.execute("SELECT ifnull(max(id) + 1, 0) FROM lines")
            if self._vectors.stat().st_size < count * self._row_bytes:
                raise self.folder.damaged(f"{self._vectors.name} is cut short")
        return count

    def entries(self, rows: Iterable[int]) -> list[Entry]:
        """The lines in these rows, each with the parse that the model gives now."""
        if self.is_stale:
            return [entry for entry, _ in self.with_vectors(rows)]
        return self._stored(rows)

    def with_vectors(self, rows: Iterable[int]) -> Iterator[tuple[Entry, np.ndarray]]:
        """The same, each with its vector. If the store is stale, the texts are analysed again."""
        rows, pipeline = list(rows), self._pipeline
        entries = self._stored(rows)
        if not self.is_stale:
            vectors = self.mapped_vectors(self.count())
            yield from zip(entries, (vectors[row].astype(np.float32) for row in rows), strict=True)
            return
        analyses = pipeline.analyze_many(entry.parse.text for entry in entries)
        for entry, analysis in zip(entries, analyses, strict=True):
            yield entry._replace(parse=pipeline.parse_of(analysis)), pipeline.vector(analysis)

    def _stored(self, rows: Iterable[int]) -> list[Entry]:
        query = f"{_ENTRIES} WHERE id = ?"
        with self._lock, _reporting(self.folder):
            found = (self._table.execute(query, (row,)).fetchone() for row in rows)
            return [
                Entry(parse=parse_from(record), source=Source(os.fsdecode(file), line), times=times)
                for file, line, record, times in found
            ]

    def most_repeated(self, count: int) -> list[int]:
        """The rows of up to `count` lines that occur more than once, commonest first."""
        query = "SELECT id FROM repeats ORDER BY count DESC, id LIMIT ?"
        with self._lock, _reporting(self.folder):
            return [row for (row,) in self._table.execute(query, (count,))]

    def mapped_vectors(self, count: int) -> np.ndarray:
        """The first `count` vectors, by memory map."""
        if not count:
            return np.empty((0, self.dimensions), VECTOR)
        return np.asarray(np.memmap(self._vectors, VECTOR, "r", shape=(count, self.dimensions)))

    def read_vectors(self, rows: range) -> np.ndarray:
        """A float32 copy. A pass over all vectors through the map would keep them in memory."""
        size, offset = (rows.stop - rows.start) * self.dimensions, rows.start * self._row_bytes
        vectors = np.fromfile(self._vectors, VECTOR, size, offset=offset)
        return vectors.reshape(-1, self.dimensions)[:: rows.step].astype(np.float32)

    def row_of(self, text: str) -> int | None:
        """The row of this very text, if the index holds it."""
        query = "SELECT id FROM digests WHERE digest = ?"
        found = self._table.execute(query, (_digest(text),)).fetchone()
        return found and found[0]

    def positions(self) -> dict[str, Position]:
        """How far each log has been read, by its full path."""
        with self._lock, _reporting(self.folder):
            logs = self._table.execute("SELECT path, read, digest, last, finished FROM logs")
            return {os.fsdecode(path): Position(*position) for path, *position in logs}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is added inside it lasts, or none of it."""
        with self._lock, _reporting(self.folder), self._table:
            self._table.execute("BEGIN IMMEDIATE")
            yield

    def add_lines(self, lines: Iterable[NewLine]) -> None:
        """Append lines that the index does not hold. Call it inside a transaction."""
        first, digests, repeats = self.count(), [], {}
        with self._vectors.open("r+b") as vectors:
            # Overwrites what a kill left. Windows cannot truncate a file that a reader has mapped.
            vectors.seek(first * self._row_bytes)

            def records() -> Iterator[tuple[int, bytes, int, bytes]]:
                for row, (text, encoded, source, times) in enumerate(lines, first):
                    vectors.write(encoded.vector)
                    digests.append((_digest(text), row))
                    if times > 1:
                        repeats[row] = times - 1
                    yield row, os.fsencode(source.file), source.line, encoded.parse

            self._table.executemany("INSERT INTO lines VALUES (?, ?, ?, ?)", records())
            vectors.flush()
            os.fsync(vectors.fileno())
        self._table.executemany("INSERT INTO digests VALUES (?, ?)", sorted(digests))
        self.add_repeats(repeats)

    def add_repeats(self, counts: Mapping[int, int]) -> None:
        """Count further occurrences of the lines in these rows."""
        self._table.executemany(
            "INSERT INTO repeats VALUES (?, ?) "
            "ON CONFLICT (id) DO UPDATE SET count = count + excluded.count",
            counts.items(),
        )

    def set_position(self, log: str, position: Position) -> None:
        """Record how far a log has been read."""
        self._table.execute(
            "REPLACE INTO logs VALUES (?, ?, ?, ?, ?)", (os.fsencode(log), *position)
        )


@contextmanager
def _reporting(folder: Folder) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:  # A full disk, no permission, a long wait.
        raise ModelError(f"Cannot use the index {folder.path}: {error}.") from None
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise folder.damaged(error) from None


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{(path / 'lines.sqlite').absolute().as_uri()}?mode={mode}"
    table = sqlite3.connect(
        address, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    table.execute("PRAGMA trusted_schema = OFF")
    table.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    # Otherwise a large transaction locks readers out for as long as its lines take to encode.
    table.execute("PRAGMA cache_spill = OFF")
    return table


def _describe(folder: Folder, fingerprint: str | None, layout: Layout) -> None:
    about = {"model": fingerprint, **layout._asdict()}
    folder.write({"index.json": json.dumps(about).encode()})


def _fingerprint(pipeline: Pipeline) -> str:
    """A digest of all the model's files, since any of them may change a parse or a vector."""
    digest = hashlib.sha256()
    for name, content in sorted(pipeline.files.items()):
        digest.update(f"{name}:{len(content)}:".encode())
        digest.update(content)
    return digest.hexdigest()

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
from framevec.data import ModelError, Source, Span
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.results import Guess, Parse

FORMAT_VERSION = 1
VECTOR = np.dtype("<f2")

_VECTORS = "vectors.f16"
_KEPT_GUESSES = 2
_PLACES = 4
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
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Encoded(NamedTuple):
    """What is stored of a text."""

    parse: bytes
    vector: bytes

    @staticmethod
    def of(pipeline: Pipeline, analysis: Analysis) -> Encoded:
        parse = pipeline.parse_of(analysis)
        slots = [
            (s.name, s.value, s.role, s.group, s.start, s.end, round(s.confidence or 0, _PLACES))
            for s in parse.slots
        ]
        ranking = [(name, round(odds, _PLACES)) for name, odds in parse.ranking[:_KEPT_GUESSES]]
        scope = round(parse.confidence, _PLACES), parse.in_scope, round(parse.familiarity, _PLACES)
        record = _ENCODER.encode((parse.text, parse.intent, *scope, slots, ranking))
        vector = pipeline.vector(analysis).astype(VECTOR)
        return Encoded(record.encode(errors="backslashreplace"), vector.tobytes())


class NewLine(NamedTuple):
    """A distinct line on its way into the index."""

    text: str
    encoded: Encoded
    source: Source
    times: int


class Entry(NamedTuple):
    """A distinct line."""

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
    return Folder(Path(path), "index", FORMAT_VERSION)


def pieces_of(rows: range) -> Iterator[range]:
    """Runs of rows that are small enough to hold."""
    return (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows), _ROWS_AT_ONCE))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class Store:
    """It may be shared between threads."""

    def __init__(self, path: Path, pipeline: Pipeline) -> None:
        self.path, self.folder = path, index_folder(path)
        self._vectors, self._lock = path / _VECTORS, threading.RLock()
        with self._lock, _reporting(self.folder):
            about = json.loads(self.folder.read()["index.json"])
            self.dimensions, self._model = int(about["dimensions"]), about["model"]
            self.check_model(pipeline)
            if not self._vectors.exists():
                raise ModelError(f"{path} has no lines yet. Run `framevec index` again.")
            self._table = _connect(path, "rw")

    @classmethod
    @contextmanager
    def writing(cls, path: Path, pipeline: Pipeline) -> Iterator[Store]:
        """Open an index as its only writer, making it if it is not there."""
        folder = index_folder(path)
        folder.check_writable()
        path.mkdir(parents=True, exist_ok=True)
        with folder.locked():
            if not folder.is_saved():
                about = {"model": _fingerprint(pipeline), "dimensions": len(pipeline.encode("a"))}
                folder.write({"index.json": json.dumps(about).encode()})
            if not (path / _VECTORS).exists():
                with _reporting(folder), closing(_connect(path, "rwc")) as table:
                    table.executescript(_SCHEMA)
                (path / _VECTORS).touch()
            store = cls(path, pipeline)
            try:
                folder.sweep()
                yield store
            finally:
                store._table.close()

    def check_model(self, pipeline: Pipeline) -> None:
        if self._model != _fingerprint(pipeline):
            raise ModelError(
                f"{self.path} was made with another model, or with this one before `add`, `remove` "
                "or `threshold` changed it. Use that model, or index into a new folder."
            )

    @property
    def _row_bytes(self) -> int:
        return self.dimensions * VECTOR.itemsize

    def count(self) -> int:
        with self._lock, _reporting(self.folder):
            [(count,)] = self._table.execute("SELECT ifnull(max(id) + 1, 0) FROM lines")
            if self._vectors.stat().st_size < count * self._row_bytes:
                raise self.folder.damaged(f"{self._vectors.name} is cut short")
        return count

    def entries(self, rows: Iterable[int]) -> list[Entry]:
        query = f"{_ENTRIES} WHERE id = ?"
        with self._lock, _reporting(self.folder):
            return [_entry(*self._table.execute(query, (row,)).fetchone()) for row in rows]

    def most_repeated(self, count: int) -> list[int]:
        query = "SELECT id FROM repeats ORDER BY count DESC, id LIMIT ?"
        with self._lock, _reporting(self.folder):
            return [row for (row,) in self._table.execute(query, (count,))]

    def mapped_vectors(self, count: int) -> np.ndarray:
        if not count:
            return np.empty((0, self.dimensions), VECTOR)
        return np.asarray(np.memmap(self._vectors, VECTOR, "r", shape=(count, self.dimensions)))

    def read_vectors(self, rows: range) -> np.ndarray:
        """A copy, for passes over all of them, which through the map would swell the process."""
        size, offset = (rows.stop - rows.start) * self.dimensions, rows.start * self._row_bytes
        vectors = np.fromfile(self._vectors, VECTOR, size, offset=offset)
        return vectors.reshape(-1, self.dimensions)[:: rows.step].astype(np.float32)

    def row_of(self, text: str) -> int | None:
        """The row of this very text, if the index holds it."""
        query = "SELECT id FROM digests WHERE digest = ?"
        found = self._table.execute(query, (_digest(text),)).fetchone()
        return found and found[0]

    def positions(self) -> dict[str, Position]:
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
        self._table.executemany(
            "INSERT INTO repeats VALUES (?, ?) "
            "ON CONFLICT (id) DO UPDATE SET count = count + excluded.count",
            counts.items(),
        )

    def set_position(self, log: str, position: Position) -> None:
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


def _fingerprint(pipeline: Pipeline) -> str:
    """Any part may change a vector: even the threshold moves the intents' weights."""
    digest = hashlib.sha256()
    for name, content in sorted(pipeline.files.items()):
        digest.update(f"{name}:{len(content)}:".encode())
        digest.update(content)
    return digest.hexdigest()


def _entry(file: bytes, line: int, record: bytes, times: int) -> Entry:
    text, intent, confidence, in_scope, familiarity, slots, ranking = json.loads(record)
    spans = tuple(
        Span(*slot, start=start, end=end, confidence=sure) for *slot, start, end, sure in slots
    )
    guesses = tuple(Guess(*guess) for guess in ranking)
    parse = Parse(text, intent, confidence, in_scope, spans, guesses, familiarity)
    return Entry(parse, Source(os.fsdecode(file), line), times)

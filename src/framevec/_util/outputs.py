"""The one rule for every file that a user names as an output.

An input is never replaced. Any other file is replaced only if it is empty, if it is an unchanged
earlier output of the same kind, or with `force`.

An earlier output is recognised by a stamp: the digits of its modification time below a tenth of a
second are a checksum of its kind, name and content. That suits every format and needs no record
elsewhere. Where the stamp is lost, as by an edit, a copy or a file system with coarse times, the
file counts as somebody's work.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from framevec._util.errors import DataError
from framevec._util.files import check_replaceable, replacing

Kind = Literal[
    "examples",
    "suggestions",
    "findings",
    "parses",
    "report",
    "map",
    "word vectors",
    "language model",
    "compact model",
    "demo model",
]
Inputs = Iterable[str | os.PathLike[str] | None]
"""Files and folders. `-` is standard input, and None is an option that was not given."""

_TICK_NS = 100  # The finest time that NTFS keeps.
_STAMP_NS = 100_000_000


def check_output(path: Path, kind: Kind, inputs: Inputs = (), force: bool = False) -> None:
    """Raise `DataError` unless `path` may be written. Call it before the long work."""
    check_replaceable(path)
    check_not_input(path, inputs)
    if not force and path.exists() and path.stat().st_size and not is_stamped(path, kind):
        raise not_replaced(path, kind)


@contextmanager
def open_output(
    path: Path, kind: Kind, inputs: Inputs = (), force: bool = False
) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` when the block ends without error, if the rule allows."""
    check_output(path, kind, inputs, force)
    with replacing(path) as file:
        yield file
        check_output(path, kind, force=force)  # Someone may have edited it during a long job.
    stamp(path, kind)


def check_not_input(path: Path, inputs: Inputs) -> None:
    """Raise `DataError` if `path` is an input or a file in an input folder, under any name."""
    if not path.exists():
        return
    target = path.stat()
    for given in filter(None, inputs):
        if any(os.path.samestat(target, found) for found in _stats(os.fspath(given), set())):
            place = f"in the input folder {given}" if Path(given).is_dir() else "an input"
            raise DataError(
                f"{path} is {'an input' if path.is_dir() else place}, so it is not replaced. "
                "Choose another name."
            )


def not_replaced(path: Path, kind: Kind) -> DataError:
    """The error for an existing output that may hold somebody's work."""
    return DataError(
        f"{path} exists, and is not an unchanged earlier output of this kind ({kind}), so it is "
        "not replaced. Choose another name, or replace it with --force (in Python, force=True)."
    )


def stamp(file: Path, kind: Kind) -> None:
    """Mark a file as an output. Its time goes back by less than a tenth of a second."""
    with suppress(OSError):  # Some mounts let nobody set times.
        stat = file.stat()
        shift = (stat.st_mtime_ns - _checksum(file, kind)) % _STAMP_NS
        os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns - shift))


def is_stamped(file: Path, kind: Kind) -> bool:
    """Whether a file is as it was when it was stamped with this kind."""
    return file.stat().st_mtime_ns % _STAMP_NS == _checksum(file, kind)


def _checksum(file: Path, kind: Kind) -> int:
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256")
    digest.update(os.fsencode(f"{kind}/{file.resolve().name}"))
    return int.from_bytes(digest.digest()) * _TICK_NS % _STAMP_NS


def _stats(name: str, entered: set[tuple[int, int]]) -> Iterator[os.stat_result]:
    """The status of an input and of all that is visible below it, through links too."""
    with suppress(OSError, ValueError):  # What cannot be read is the reader's to report.
        yield (stat := os.fstat(0) if name == "-" else Path(name).stat())
        if Path(name).is_dir() and (stat.st_dev, stat.st_ino) not in entered:
            entered.add((stat.st_dev, stat.st_ino))
            for child in Path(name).iterdir():
                if not child.name.startswith("."):
                    yield from _stats(str(child.absolute()), entered)

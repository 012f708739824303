"""Writing a file so that it is either whole or untouched."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from framevec._util.errors import DataError

if sys.platform != "win32":
    import fcntl

PARTIAL = re.compile(r"\.(.+)\.[0-9a-f]{8}\.partial")
"""The name of a temporary file, around that of its target."""
_FRESH_SECONDS = 60


def check_replaceable(path: Path) -> None:
    """Raise `DataError` unless a file can be put at `path`."""
    if path.exists() and not path.is_file():
        raise DataError(f"{path} is a folder or a device. Give the name of a file.")
    nearest = next(parent for parent in path.resolve().parents if parent.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise DataError(f"{path} is not written: {nearest} is not a folder that you may write in.")


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` when the block ends without error.

    It gets the permissions, owner and group of the file that it replaces, or else of `like`.
    """
    check_replaceable(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(path)
    model = path if path.exists() else like
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        partial.touch(0o600 if model else 0o666, exist_ok=False)
        with partial.open("wb") as file:
            if sys.platform != "win32":
                with suppress(OSError):  # Some file systems have no locks.
                    fcntl.flock(file, fcntl.LOCK_EX)
            if model:
                _copy_access(model, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _copy_access(model: Path, file: Path) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # Only a group's members may give a file to it, and root to a user.
            os.chown(file, -1, model.stat().st_gid)
            os.chown(file, model.stat().st_uid, -1)
    shutil.copymode(model, file)


def _remove_abandoned(path: Path) -> None:
    """Delete the temporary files that killed writers left beside `path`.

    A live writer holds a lock or, on Windows, an open file that cannot be deleted. It has neither
    for a moment before and after, so the fresh files of other targets are spared.
    """
    with suppress(OSError):
        for found in filter(None, map(PARTIAL.fullmatch, os.listdir(path.parent))):  # noqa: PTH208
            partial = path.with_name(found[0])
            with suppress(OSError):
                if found[1] == path.name or time.time() - partial.stat().st_mtime > _FRESH_SECONDS:
                    if sys.platform != "win32":
                        with partial.open("rb") as file:
                            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    partial.unlink()

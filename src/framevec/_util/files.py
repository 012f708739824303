"""Writing a file so that it is either whole or untouched."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from framevec._util.errors import DataError


def check_replaceable(path: Path) -> None:
    """Raise `DataError` unless a file can be put at `path`."""
    if path.exists() and not path.is_file():
        raise DataError(f"{path} is a folder or a device. Give the name of a file.")
    nearest = next(parent for parent in path.resolve().parents if parent.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise DataError(f"{path} is not written: {nearest} is not a folder that you may write in.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` when the block ends without error."""
    check_replaceable(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

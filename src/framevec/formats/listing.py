"""The files of a folder or a zip."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath

from framevec._util.folder import MANIFEST
from framevec.data import DataError
from framevec.formats.document import Document

MAX_ZIP_MEMBERS = 100_000

_TOOL_FOLDERS = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)


def in_folder(folder: Path) -> Iterator[Document]:
    """The visible files at any depth, in name order. A linked folder is entered once.

    A saved model or index is not entered, or its copy of the data would be read back.
    """
    entered: set[Path] = set()
    for parent, folders, files in os.walk(folder, onerror=_refuse, followlinks=True):
        if MANIFEST in files or Path(parent).resolve() in entered:
            folders.clear()
            continue
        entered.add(Path(parent).resolve())
        folders[:] = sorted(filter(_is_visible, folders))
        for name in sorted(filter(_is_visible, files)):
            path = Path(parent, name)
            if not path.is_fifo():
                yield on_disk(path)


def on_disk(path: Path) -> Document:
    """A document that reads this file when it is first needed."""

    def load() -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            raise _unreadable(error) from None

    return Document(str(path), load)


def in_zip(document: Document) -> Iterator[Document]:
    """The visible members, in name order. They are unpacked in memory, one at a time."""
    archive = open_zip(document)
    size = _unpacked_size(archive) or 1

    def load(member: zipfile.ZipInfo) -> bytes:
        with _unzipping(document), archive.open(member) as file:
            return file.read(member.file_size)

    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name = member.filename.replace("\\", "/")
        if not name.endswith("/") and all(map(_is_visible, PurePath(name).parts)):
            yield Document(
                f"{document.name}/{name}", partial(load, member), member.file_size / size
            )


def open_zip(document: Document) -> zipfile.ZipFile:
    """Open a zip in memory. Raises `DataError` if it is damaged or past the limits."""
    with _unzipping(document):
        archive = zipfile.ZipFile(io.BytesIO(document.content))
    if len(archive.infolist()) > MAX_ZIP_MEMBERS:
        raise DataError(f"{document.name}: the zip has more than {MAX_ZIP_MEMBERS:,} files.")
    # zipfile cannot bound what the other methods unpack to.
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
        raise DataError(f"{document.name}: the zip is packed by an unusual method. Unpack it.")
    document.check_unpacked_size(_unpacked_size(archive))
    return archive


@contextmanager
def _unzipping(document: Document) -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS as error:
        raise DataError(f"{document.name}: the zip is damaged: {error}.") from None
    except RuntimeError:
        raise DataError(f"{document.name}: the zip is encrypted. Unpack it.") from None


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def _is_visible(name: str) -> bool:
    return name == ".." or not (name.startswith((".", "~$")) or name in _TOOL_FOLDERS)


def _unreadable(error: OSError) -> DataError:
    return DataError(f"{error.filename}: cannot read it: {error.strerror}.")


def _refuse(error: OSError) -> None:
    raise _unreadable(error)

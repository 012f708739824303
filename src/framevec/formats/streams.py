"""A file of any size, or standard input, a line at a time."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from framevec.data import DataError, Source
from framevec.formats.syntax.json import record_on
from framevec.formats.syntax.record import Record

STANDARD_INPUT = Path("-")
MAX_LINE_CHARACTERS = 4_000_000

_UNREADABLE = re.compile("[\0\udc80-\udcff]")


class Line(NamedTuple):
    """One line of a stream."""

    source: Source
    text: str
    """Without its ending. A byte that is not UTF-8 is spelled out, as in `caf\\xe9`."""
    fault: str | None = None
    """Why it cannot be used, with its place."""

    def checked(self) -> str:
        """The text. Raises `DataError` if the line has a fault."""
        if self.fault:
            raise DataError(self.fault)
        return self.text


def name_of(path: Path) -> str:
    """What messages call this path."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def streamed_lines(path: Path) -> Iterator[Line]:
    """Every line, blank and faulty ones too."""
    name = name_of(path)
    with _opened(path) as file:
        pieces = iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), "")
        for number, piece in enumerate(pieces, 1):
            line = Line(Source(name, number), piece.removesuffix("\n").removeprefix("\ufeff"))
            if "\0" in piece or (not piece.isascii() and _UNREADABLE.search(piece)):
                line = _unreadable(line)
            if len(piece) > MAX_LINE_CHARACTERS and not piece.endswith("\n"):
                next((rest for rest in pieces if rest.endswith("\n")), None)
                cause = f"the line is longer than {MAX_LINE_CHARACTERS:,} characters"
                line = line._replace(fault=f"{line.source}: {cause}.")
            yield line


def streamed_records(path: Path) -> Iterator[Record]:
    """The objects of a JSON Lines file. A bad line is an error."""
    for line in streamed_lines(path):
        if line.text.strip():
            yield record_on(line.checked(), line.source)


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    is_named = path != STANDARD_INPUT
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        content = opener(path, "rb") if is_named else sys.stdin.buffer
        file = io.TextIOWrapper(content, "utf-8-sig", "surrogateescape")
        try:
            yield file
        finally:
            file.close() if is_named else file.detach()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{path}: the gzip file is damaged: {error}.") from None
    except OSError as error:
        raise DataError(f"{name_of(path)}: cannot read it: {error.strerror}.") from None


def _unreadable(line: Line) -> Line:
    content = line.text.encode(errors="surrogateescape")
    cause = "the line holds a null, so the file may be in UTF-16"
    if b"\0" not in content:
        place = len(_UNREADABLE.split(line.text, 1)[0].encode()) + 1
        cause = f"byte {place} is not UTF-8"
    fault = f"{line.source}: {cause}. Save the file as UTF-8."
    return Line(line.source, content.decode(errors="backslashreplace"), fault)

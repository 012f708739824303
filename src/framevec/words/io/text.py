"""Opening a user's file, plain or compressed, with errors that name the place."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import regex

from framevec.data import DataError
from framevec.words.settings import AnyPath

DECOMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
LONGEST_LINE = 1 << 20

# A full stop after a capitalised word of up to three letters is likelier an initial or a title.
_SENTENCE_END = regex.compile(
    r"""(?<=[.!?]["”)]?)(?<!\b\p{Lu}\p{Ll}{0,2}\.)\s+(?=["“]?[\p{Lu}\p{Lo}])|(?<=[。！？])"""
)


@contextmanager
def decompressed(file: BinaryIO, path: Path) -> Iterator[BinaryIO]:
    """The content of an open file, unpacked if its name says that it is compressed."""
    try:
        yield DECOMPRESSORS.get(path.suffix.lower(), lambda plain: plain)(file)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        # gzip and bz2 report bad data as an OSError without a number.
        if getattr(error, "errno", None):
            raise
        raise DataError(f"{path} is cut off or damaged: {error}.") from None


def as_text(content: BinaryIO) -> TextIO:
    """A stream of text in which bad bytes wait for `utf8`, which can name their line."""
    return io.TextIOWrapper(content, encoding="utf-8-sig", errors="surrogateescape")


def utf8(text: str, path: Path, line: int) -> bytes:
    """The bytes of a part of `as_text` that starts on the given line, if it truly is text."""
    try:
        if (bad := text.find("\0")) < 0:
            return text.encode()
    except UnicodeEncodeError as error:
        bad = error.start
    line += text.count("\n", 0, bad)
    raise DataError(
        f"{path}:{line}: this is binary data, or text in another encoding. Save it as UTF-8."
    )


def numbered_lines(path: Path, strict: bool = True) -> Iterator[tuple[int, str]]:
    """The lines of a file that are not blank, each with its number and its line end.

    Unless `strict`, bytes that are not UTF-8 pass as surrogate escapes.
    """
    with path.open("rb") as file, decompressed(file, path) as content, as_text(content) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            if strict or "\0" in line:
                utf8(line, path, number)
            if len(line) == LONGEST_LINE:
                raise DataError(f"{path}:{number}: the line has over {LONGEST_LINE:,} characters.")
            if not line.isspace():
                yield number, line


def as_paths(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """The distinct paths among one or several."""
    return [*dict.fromkeys(map(Path, [paths] if isinstance(paths, str | PathLike) else paths))]


def lines_of(paths: Iterable[Path]) -> Iterator[str]:
    """The lines of several files that are not blank."""
    return (line for path in paths for _, line in numbered_lines(path))


def sentences(line: str) -> list[str]:
    """A paragraph's sentences, as far as punctuation and capitals show them."""
    return [sentence for part in _SENTENCE_END.split(line) if (sentence := part.strip())]

"""`--input FILE|-`: lines as a stream."""

from collections.abc import Iterator
from pathlib import Path

from framevec.data import Source


def input_lines(path: Path) -> Iterator[tuple[Source, str]]:
    from framevec.formats.streams import streamed_lines

    return ((line.source, line.checked()) for line in streamed_lines(path))

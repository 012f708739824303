"""The files that vectors are tested on: analogy questions and word pairs with scores."""

import csv
import logging
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from framevec.data import DataError
from framevec.words.io.text import as_paths, numbered_lines
from framevec.words.settings import AnyPath
from framevec.words.wic import Wic

log = logging.getLogger(__name__)

NO_SECTION = "(no section)"
_MAX_TITLE_LINES = 5


class Analogy(NamedTuple):
    """`a` is to `b` as `c` is to `answer`."""

    section: str
    a: str
    b: str
    c: str
    answer: str


class Pair(NamedTuple):
    """Two words, and how alike people found them."""

    first: str
    second: str
    score: float


@dataclass(frozen=True)
class WordSets:
    """The test sets of one evaluation, read once for any number of vectors."""

    analogies: list[Analogy]
    pairs: dict[str, list[Pair]]
    """By file name, or by path where two files share a name."""
    wic: Wic | None = None

    @classmethod
    def read(
        cls, analogies: AnyPath | None, pairs: Iterable[AnyPath], wic: AnyPath | None = None
    ) -> "WordSets":
        paths = as_paths(pairs)
        names = [path.name for path in paths]
        named = {path.name if names.count(path.name) == 1 else str(path): path for path in paths}
        return cls(
            analogies=read_analogies(Path(analogies)) if analogies else [],
            pairs={name: read_pairs(path) for name, path in named.items()},
            wic=Wic.read(Path(wic)) if wic else None,
        )


def read_analogies(path: Path) -> list[Analogy]:
    """Four words a line, under lines such as `: capitals` that name the sections."""
    section, questions = NO_SECTION, []
    for fields in _table(path, "four words", lambda row: len(row) == 4 or row[0].startswith(":")):
        if fields[0].startswith(":"):
            section = " ".join(fields).removeprefix(":").strip() or NO_SECTION
        else:
            questions.append(Analogy(section, *fields))
    if not questions:
        raise DataError(f"{path} has no lines with four words.")
    return questions


def read_pairs(path: Path) -> list[Pair]:
    """Two words and a score a line."""
    rows = _table(path, "two words and a score", lambda row: len(row) == 3 and _is_score(row[2]))
    return [Pair(first, second, float(score.replace(",", "."))) for first, second, score in rows]


def _table(path: Path, expected: str, fits: Callable[[list[str]], bool]) -> list[list[str]]:
    """The rows that fit. Only a few lines above the first may not, and each gets a warning."""
    if not (rows := list(_rows(path))):
        raise DataError(f"{path} has no lines with {expected}.")
    titles = rows[: _MAX_TITLE_LINES + 1]
    start = next((at for at, (_, fields) in enumerate(titles) if fits(fields)), len(titles) - 1)
    for number, fields in rows[start:]:
        if not fits(fields):
            found = ", ".join(repr(field[:30]) for field in fields[:6])
            raise DataError(
                f"{path}:{number}: expected {expected} and nothing else, but found {found}."
            )
    for number, fields in rows[:start]:
        log.warning(f"{path}:{number}: skipped as a title or header: {' '.join(fields)[:50]!r}")
    return [fields for _, fields in rows[start:]]


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The fields of each line that has any, whichever of the usual separators divides them."""
    for number, line in numbered_lines(path):
        if line.startswith("# "):
            continue
        line = line.replace("\xa0", " ").strip()
        # A comma is no separator if it can only be the decimal comma of a score.
        commas = line.count(",") > 1 or len(line.split()) == 1
        separator = next((mark for mark in "\t;|" if mark in line), "," if commas else " ")
        try:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise DataError(f"{path}:{number}: {error}.") from None
        if fields := [field.strip() for field in row if field.strip()]:
            yield number, fields


def _is_score(text: str) -> bool:
    try:
        return math.isfinite(float(text.replace(",", ".")))
    except ValueError:
        return False

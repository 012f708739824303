"""The files that vectors are tested on: analogy questions and word pairs with scores."""

import csv
import logging
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from framevec.data import DataError
from framevec.words.io.text import numbered_lines
from framevec.words.wic import Wic

log = logging.getLogger(__name__)

NO_SECTION = "(no section)"
_MOST_TITLE_LINES = 5


class Analogy(NamedTuple):
    """`a` is to `b` as `c` is to `answer`."""

    section: str
    a: str
    b: str
    c: str
    answer: str


class Pair(NamedTuple):
    first: str
    second: str
    score: float


@dataclass(frozen=True)
class WordSets:
    analogies: list[Analogy]
    pairs: dict[str, list[Pair]]
    """By file name, or by path where two files share a name."""
    wic: Wic | None = None

    @classmethod
    def read(
        cls,
        analogies: str | PathLike[str] | None,
        pairs: Iterable[str | PathLike[str]],
        wic: str | PathLike[str] | None = None,
    ) -> "WordSets":
        paths = list(dict.fromkeys(map(Path, pairs)))
        names = [path.name for path in paths]
        return cls(
            read_analogies(Path(analogies)) if analogies else [],
            {
                path.name if names.count(path.name) == 1 else str(path): read_pairs(path)
                for path in paths
            },
            Wic.read(Path(wic)) if wic else None,
        )


def read_analogies(path: Path) -> list[Analogy]:
    """Four words a line, under lines such as `: capitals` that name the sections."""
    section, questions, titles = NO_SECTION, [], []
    for number, fields in _rows(path):
        if fields[0].startswith(":"):
            section = " ".join(fields).removeprefix(":").strip() or NO_SECTION
        elif len(fields) == 4:
            questions.append(Analogy(section, *fields))
        elif questions or section != NO_SECTION:
            raise _bad_row(path, number, fields, "four words")
        else:
            titles.append((number, fields))
    _skip_titles(path, titles, bool(questions), "four words")
    return questions


def read_pairs(path: Path) -> list[Pair]:
    """Two words and a score a line."""
    pairs, titles = [], []
    for number, fields in _rows(path):
        if len(fields) == 3 and math.isfinite(score := _number(fields[2])):
            pairs.append(Pair(fields[0], fields[1], score))
        elif pairs:
            raise _bad_row(path, number, fields, "two words and a score")
        else:
            titles.append((number, fields))
    _skip_titles(path, titles, bool(pairs), "two words and a score")
    return pairs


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


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _skip_titles(
    path: Path, titles: list[tuple[int, list[str]]], has_data: bool, expected: str
) -> None:
    """Warn of the lines above the data, or refuse the file if they are no title or header."""
    if titles and (not has_data or len(titles) > _MOST_TITLE_LINES):
        raise _bad_row(path, *titles[:_MOST_TITLE_LINES][-1], expected)
    if not has_data:
        raise DataError(f"{path} has no lines with {expected}.")
    for number, fields in titles:
        log.warning(f"{path}:{number}: skipped as a title or header: {' '.join(fields)[:50]!r}")


def _bad_row(path: Path, number: int, fields: list[str], expected: str) -> DataError:
    found = ", ".join(repr(field[:30]) for field in fields[:6])
    return DataError(f"{path}:{number}: expected {expected} and nothing else, but found {found}.")

"""Reading ARPA, the text format in which recognisers and toolkits exchange n-gram models."""

import json
import re
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from framevec.data import DataError
from framevec.words.backoff import MARKS, NEVER, BackoffModel, Level
from framevec.words.io.text import numbered_lines
from framevec.words.subwords import find
from framevec.words.tokens import Tokenizer

TOKENIZER_NOTE = "# framevec tokenizer: "
"""Opens a line above the data, where other readers take it for a comment."""
_COUNT = re.compile(r"ngram\s+([0-9]{1,2})\s*=\s*([0-9]{1,18})")
_FIELD = re.compile(r"[^ \t]+")
_MAX_LOG = 0.01
"""Rounding makes some toolkits write a probability of 1 with a logarithm a little above 0."""


class _Lines:
    """A file's lines, one at a time, and errors that name the current one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: Iterator[tuple[int, str]] = numbered_lines(path)
        self.number, self.line = 0, ""

    def next(self, expected: str) -> str:
        if (found := next(self._lines, None)) is None:
            raise DataError(f"{self.path} is cut off, or is not an ARPA file: it lacks {expected}.")
        self.number, self.line = found[0], found[1].strip(" \t\r\n")
        return self.line

    def error(self, expected: str) -> DataError:
        found = self.line[:60]
        return DataError(f"{self.path}:{self.number}: expected {expected}, but found {found!r}.")


def read(path: Path) -> BackoffModel:
    """Read an ARPA file, plain or compressed. An error names its line."""
    lines, tokenizer = _Lines(path), Tokenizer()
    while lines.next("a \\data\\ line") != "\\data\\":
        if lines.line.startswith(TOKENIZER_NOTE):
            try:
                tokenizer = Tokenizer(**json.loads(lines.line.removeprefix(TOKENIZER_NOTE)))
            except (ValueError, TypeError, RecursionError):
                raise lines.error("a tokenizer's settings") from None
    sizes: list[int] = []
    while (count := _COUNT.fullmatch(lines.next("n-grams"))) and int(count[1]) == len(sizes) + 1:
        sizes.append(int(count[2]))
    if not sizes:
        raise lines.error("ngram 1=COUNT")

    ids = {mark: place for place, mark in enumerate(MARKS)}
    levels: list[Level] = []
    for length, size in enumerate(sizes, 1):
        if lines.line != f"\\{length}-grams:":
            raise lines.error(f"\\{length}-grams:")
        levels.append(_level(lines, levels, size, ids))
        lines.next("the \\end\\ line")
    if lines.line != "\\end\\":
        raise lines.error("\\end\\")
    levels[-1] = levels[-1]._replace(backoffs=np.zeros(0, np.float32))
    return BackoffModel([*MARKS, *list(ids)[len(MARKS) :]], levels, tokenizer)


def _level(lines: _Lines, below: list[Level], size: int, ids: dict[str, int]) -> Level:
    """The next `size` lines. The words of the first level are added to `ids`."""
    length = len(below) + 1
    words, numbers, line_numbers = array("i"), array("f"), array("q")
    expected = f"a log probability, a {length}-gram of listed words and perhaps a back-off weight"
    for _ in range(size):
        log10, *fields = _FIELD.findall(lines.next(f"some of its {size:,} {length}-grams"))
        if length == 1 and fields:
            ids.setdefault(fields[0], len(ids))
        try:
            (backoff,) = fields[length:] or ["0"]
            pair = max(float(log10), NEVER), max(float(backoff), NEVER)
            if len(fields) < length or not (pair[0] <= _MAX_LOG and pair[1] < -NEVER):
                raise ValueError
            words.extend([ids[word] for word in fields[:length]])
        except (ValueError, KeyError):
            raise lines.error(expected) from None
        numbers.extend(pair)
        line_numbers.append(lines.number)

    grams = np.asarray(words, np.int64).reshape(size, length)
    logs, backoffs = np.asarray(numbers).reshape(size, 2).T
    logs = logs.clip(max=0)
    if length == 1:
        grams = _adopt_capital_marks(ids, grams)
    keys = grams[:, 0]
    for column in range(1, length):
        keys = find(below[column - 1].keys, keys) * len(ids) + grams[:, column]
    order = keys.argsort(kind="stable")
    faults = {
        "the n-gram's first words are not listed as a shorter one": np.flatnonzero(keys < 0),
        "the n-gram is listed twice": order[1:][np.diff(keys[order]) == 0],
    }
    for fault, rows in faults.items():
        if len(rows):
            raise DataError(f"{lines.path}:{line_numbers[rows[0]]}: {fault}.")
    if below:
        return Level(keys[order], logs[order], backoffs[order])
    # A mark that the file leaves out never occurs.
    unigrams = Level(np.arange(len(ids)), *np.zeros((2, len(ids)), np.float32))
    unigrams.logs[:] = NEVER
    unigrams.logs[keys], unigrams.backoffs[keys] = logs, backoffs
    return unigrams


def _adopt_capital_marks(ids: dict[str, int], unigrams: np.ndarray) -> np.ndarray:
    """Let `<UNK>` stand for `<unk>` in a file without the latter, and so for each mark.

    This renumbers the words in `ids`, and gives the unigrams with their new numbers.
    """
    words = list(ids)
    marks = [m.upper() if m.upper() in ids and ids[m] not in unigrams else m for m in MARKS]
    ids.clear()
    for word in marks + words[len(MARKS) :]:
        ids.setdefault(word, len(ids))
    return np.array([ids.get(word, -1) for word in words])[unigrams]

"""Writing an ARPA file. A model has millions of lines, so a numba kernel formats them."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from framevec._util.outputs import open_output
from framevec.words.backoff import BackoffModel
from framevec.words.io.arpa import TOKENIZER_NOTE
from framevec.words.simd import kernel, step
from framevec.words.tokens import Tokenizer

_LINES_AT_ONCE = 1 << 16
_DECIMALS = 7
_NUMBER_BYTES = 24
_TAB, _NEWLINE, _SPACE, _MINUS, _POINT, _ZERO = b"\t\n -.0"


def write(model: BackoffModel, path: Path, force: bool = False) -> None:
    """Write the model, with a comment that names its tokenizer unless that is the default."""
    spelled = [word.encode() for word in model.words]
    letters = np.frombuffer(b"".join(spelled), np.uint8)
    starts = np.cumsum([0, *map(len, spelled)])
    with open_output(path, "language model", force=force) as file:
        if model.tokenizer != Tokenizer():
            file.write(f"{TOKENIZER_NOTE}{json.dumps(asdict(model.tokenizer))}\n".encode())
        file.write(b"\\data\\\n")
        for length, level in enumerate(model.levels, 1):
            file.write(b"ngram %d=%d\n" % (length, len(level.keys)))
        for length, (keys, logs, backoffs) in enumerate(model.levels, 1):
            file.write(b"\n\\%d-grams:\n" % length)
            for first in range(0, len(keys), _LINES_AT_ONCE):
                some = slice(first, first + _LINES_AT_ONCE)
                grams = _words_of(model, keys[some], length)
                numbers = np.array(logs[some]), np.array(backoffs[some])
                file.write(_lines(grams, *numbers, letters, starts).data)
        file.write(b"\n\\end\\\n")


def _words_of(model: BackoffModel, keys: np.ndarray, length: int) -> np.ndarray:
    grams = np.empty((len(keys), length), np.int64)
    for column in reversed(range(length)):
        contexts, grams[:, column] = np.divmod(keys, len(model.words))
        keys = model.levels[max(column - 1, 0)].keys[contexts]
    return grams


@kernel
def _lines(
    grams: np.ndarray,
    logs: np.ndarray,
    backoffs: np.ndarray,
    letters: np.ndarray,
    starts: np.ndarray,
) -> np.ndarray:
    size = 2 * _NUMBER_BYTES * len(grams)
    for word in grams.ravel():
        size += starts[word + 1] - starts[word] + 1
    text, end = np.empty(size, np.uint8), 0
    for row in range(len(grams)):
        end = _put_number(text, end, logs[row])
        for column, word in enumerate(grams[row]):
            text[end] = _SPACE if column else _TAB
            end += 1
            for place in range(starts[word], starts[word + 1]):
                text[end] = letters[place]
                end += 1
        if len(backoffs) and backoffs[row] != 0:
            text[end] = _TAB
            end = _put_number(text, end + 1, backoffs[row])
        text[end] = _NEWLINE
        end += 1
    return text[:end]


@step
def _put_number(text: np.ndarray, end: int, number: float) -> int:
    if number < 0:
        text[end] = _MINUS
        end += 1
    digits = int(min(abs(np.float64(number)), 1e6) * 10**_DECIMALS + 0.5)
    width = _DECIMALS + 2
    while digits >= 10 ** (width - 1):
        width += 1
    for back in range(width):
        if back == _DECIMALS:
            text[end + width - 1 - back] = _POINT
        else:
            text[end + width - 1 - back] = _ZERO + digits % 10
            digits //= 10
    return end + width

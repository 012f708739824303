"""The files that other tools use: word2vec's text and binary formats, and GloVe's text format."""

import codecs
import logging
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from framevec._util.outputs import open_output
from framevec.data import DataError
from framevec.words.embeddings import Embeddings
from framevec.words.io.text import DECOMPRESSORS, decompressed, numbered_lines

log = logging.getLogger(__name__)

MAX_DIMENSIONS = 65_536
_LONGEST_WORD = 1 << 20
_LARGEST_VALUE = 1e15  # So that the squared length of a vector fits a float32.
_HEADER = re.compile(r"\s*(\d{1,18})\s+(\d{1,18})\s*", re.ASCII)
# Only ASCII white space divides fields: published vectors have words with other spaces in them.
_SPACE = re.compile(r"\s", re.ASCII)
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")

_Entry = tuple[str, bytes, np.ndarray]
"""A place in the file, a word and its vector."""


def write(vectors: Embeddings, path: Path, force: bool = False) -> None:
    """Write word2vec's binary format to a `.bin`, and its text format to a `.txt` or `.vec`."""
    suffix = path.suffix.lower()
    if suffix not in (".txt", ".vec", ".bin"):
        raise DataError(f"Cannot tell a format from the name {path}. End it in .txt, .vec or .bin.")
    if spaced := next(filter(_SPACE.search, vectors.words), None):
        raise DataError(f"word2vec's formats cannot hold the word {spaced!r}, which has a space.")
    # Nine digits bring every float32 back exactly.
    numbers = b" ".join([b"%.9g"] * vectors.dim)
    with open_output(path, "word vectors", vectors.training.get("corpus", ()), force) as file:
        file.write(b"%d %d\n" % vectors.matrix.shape)
        for word, vector in zip(vectors.words, vectors.matrix, strict=True):
            if suffix == ".bin":
                values = vector.astype("<f4").tobytes()
            else:
                values = numbers % tuple(vector.tolist())
            file.write(b"%s %s\n" % (word.encode(), values))
    if vectors.subwords:
        log.warning(f"{path} has no place for n-grams, so it gives no vectors for unseen words.")


def read(path: Path) -> Embeddings:
    """Read any of the formats, plain or compressed. `.bin` in the name means the binary one."""
    if not path.exists():
        raise DataError(f"There is no file or folder {path}.")
    plain = path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path
    entries = _binary_entries(path) if plain.suffix.lower() == ".bin" else _text_entries(path)
    words: dict[str, None] = {}
    values, repeats, cut = bytearray(), [], []
    for place, spelled, vector in entries:
        try:
            word, whole = codecs.utf_8_decode(spelled, "strict", False)
        except UnicodeDecodeError:
            raise DataError(f"{place}: the word {spelled[:50]!r} is not UTF-8.") from None
        if whole < len(spelled):  # The word2vec program cuts long words at a number of bytes.
            word += "\ufffd"
            cut.append(f"{place}: {word!r}")
        if not abs(vector).max() < _LARGEST_VALUE:
            raise DataError(f"{place}: the vector of {word!r} has a NaN or a huge value.")
        if word in words:
            repeats.append(f"{place}: {word!r}")
        else:
            words[word] = None
            values += vector.astype(np.float32).data
    if not words:
        raise DataError(f"{path} holds no vectors.")
    if repeats:
        log.warning(f"{repeats[0]} comes again ({len(repeats)} such in all). The first is used.")
    if cut:
        log.warning(f"{cut[0]} is cut inside its last character ({len(cut)} such in all).")
    return Embeddings(list(words), np.frombuffer(values, np.float32).reshape(len(words), -1))


def _text_entries(path: Path) -> Iterator[_Entry]:
    lines = numbered_lines(path, strict=False)
    if (first := next(lines, None)) is None:
        return
    if header := _HEADER.fullmatch(first[1]):
        promised, dim = _shape(header, path)
    else:
        promised, dim = None, len(first[1].encode(errors="surrogateescape").split()) - 1
        lines = chain([first], lines)
    count, line = 0, "\n"
    for number, line in lines:
        count += 1
        yield _text_entry(line, dim, f"{path}:{number}")
    if promised not in (None, count):
        raise DataError(
            f"{path} has {count:,} vectors, but its first line says {promised:,}. Is it cut off?"
        )
    if not line.endswith("\n"):
        log.warning(f"{path} does not end with a line break. It may be cut off.")


def _text_entry(line: str, dim: int, place: str) -> _Entry:
    fields = line.encode(errors="surrogateescape").split()
    word, values = fields[:-dim], fields[-dim:]
    # GloVe's largest file has words with spaces, such as ". . .", but none that ends in a number.
    if word and not (len(word) > 1 and re.fullmatch(rb"[-+.]*\d[-+.\deE]*", word[-1])):
        try:
            return place, b" ".join(word), np.array(values, np.float64)
        except ValueError:
            pass
    raise DataError(
        f"{place}: expected a word and {dim or 'its'} numbers with spaces between them, but found "
        f"{line.strip()[:50]!r}. Is the file cut off, or not in word2vec's or GloVe's format?"
    )


def _binary_entries(path: Path) -> Iterator[_Entry]:
    with path.open("rb") as file, decompressed(file, path) as content:
        first = content.readline(100)
        if first.startswith(_FASTTEXT_MAGIC):
            raise DataError(f"{path} is a model of the fastText program. Use its .vec file.")
        if not (header := _HEADER.fullmatch(first.decode("latin-1"))):
            raise DataError(f"{path}:1: word2vec's binary format starts with two whole numbers.")
        promised, dim = _shape(header, path)
        for number in range(1, promised + 1):
            place = f"{path}, vector {number:,} of {promised:,}"
            word, values = _binary_word(content, place), content.read(4 * dim)
            if len(values) < 4 * dim:
                raise DataError(f"{place}: the file is cut off.")
            yield place, word, np.frombuffer(values, "<f4")
        if content.read(100).strip():
            raise DataError(f"{path} goes on after its {promised:,} vectors. Is it a text file?")


def _binary_word(content: BinaryIO, place: str) -> bytes:
    word = bytearray()
    while (byte := content.read(1)) not in (b" ", b""):
        word += byte
        if len(word) > _LONGEST_WORD:
            raise DataError(f"{place}: the word does not end. The file is damaged.")
    return bytes(word.lstrip(b"\n"))  # Some writers end each vector with a line break.


def _shape(header: re.Match[str], path: Path) -> tuple[int, int]:
    count, dim = map(int, header.groups())
    if not 1 <= dim <= MAX_DIMENSIONS:
        raise DataError(f"{path}:1: vectors need 1 to {MAX_DIMENSIONS:,} dimensions, not {dim}.")
    return count, dim

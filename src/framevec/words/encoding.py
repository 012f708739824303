"""Text files as word ids, numbered in order of first appearance.

Tokenising is slow and lives in Python, but a text repeats itself. So a kernel reduces each piece
of text to its distinct chunks between spaces, only the chunks never met before are tokenised, and
another kernel expands the piece into word ids.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from framevec._util.progress import Progress
from framevec.data import DataError
from framevec.words.disk_array import DiskArray
from framevec.words.io.text import as_text, decompressed, utf8
from framevec.words.simd import kernel
from framevec.words.tokens import Tokenizer

LINE_END = -1

PIECE = 1 << 20
"""How many characters are read at once, which is also the limit for one word."""

_REMEMBERED_CHUNKS = 1 << 20
_LONGEST_REMEMBERED = 64
_SPACE, _NEWLINE = b" \n"


def encode(
    paths: Sequence[Path], tokenizer: Tokenizer, progress: Progress
) -> tuple[list[str], DiskArray]:
    """The distinct words, and the text as their places and LINE_END, without its empty lines."""
    chunks, ids, previous = _ChunkIds(tokenizer), DiskArray(np.int32), LINE_END
    # All sizes first, so that a missing file is noticed before the others are read.
    for path, size in [(path, path.stat().st_size) for path in paths]:
        stage = f"Reading {path.name}"
        with path.open("rb") as file, decompressed(file, path) as content, as_text(content) as text:
            for piece in _pieces(text, path, tokenizer):
                codes, distinct = _number_chunks(np.frombuffer(piece + b" ", np.uint8))
                packed = [_pack(LINE_END), *map(chunks.__getitem__, distinct.tobytes().split())]
                sizes = np.fromiter(map(len, packed), np.int64) // 4
                block = _expand(codes, np.frombuffer(b"".join(packed), "<i4"), sizes, previous)
                previous = int(block[-1]) if len(block) else previous
                ids.append(block)
                progress(stage, file.tell() if size else 0, size)
    return list(chunks.words), ids


class _ChunkIds(dict[bytes, bytes]):
    """The packed ids of the words in a chunk, worked out when it is first looked up."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.words: dict[str, bytes] = {}

    def __missing__(self, chunk: bytes) -> bytes:
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        known, words = self.words, self.tokenizer(chunk.decode())
        packed = b"".join([known.setdefault(word, _pack(len(known))) for word in words])
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = packed
        return packed


def _pack(word_id: int) -> bytes:
    return word_id.to_bytes(4, "little", signed=True)


def _pieces(text: TextIO, path: Path, tokenizer: Tokenizer) -> Iterator[bytes]:
    """A text in pieces that are cut between words. The last one ends a line."""
    line, rest = 1, ""
    while piece := text.read(PIECE):
        piece = rest + piece
        cut = tokenizer.last_break(piece)
        yield utf8(piece[:cut], path, line)
        line, rest = line + piece.count("\n", 0, cut), piece[cut:]
        if len(rest) > PIECE + 1:
            utf8(rest, path, line)  # Binary data has a message of its own.
            line += rest.startswith("\n")
            raise DataError(f"{path}:{line}: a word has over {PIECE:,} characters. Is this text?")
    yield utf8(rest + "\n", path, line)


@kernel
def _number_chunks(text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each chunk and line end, and the distinct chunks with a space after each.

    A line end has code 0, and the first distinct chunk has code 1. The text must end in a space.
    """
    codes, distinct = np.empty(len(text), np.uint32), np.empty(len(text), np.uint8)
    starts = np.zeros(len(text) // 2 + 2, np.uint32)
    slots = np.zeros(len(text) // 2 + 1, np.uint32)
    count, known, start, digest = 0, 0, 0, np.uint32(0)
    for end in range(len(text)):
        byte = text[end]
        if byte > _SPACE or not (byte == _SPACE or 9 <= byte <= 13):
            digest = np.uint32((digest + byte) * 0x9E3779B1)
            continue
        if end > start:
            slot, length = int(np.int64(digest) * len(slots) >> 32), end - start
            while slots[slot]:
                first, same = np.int64(starts[slots[slot] - 1]), 0
                while same < length and distinct[first + same] == text[start + same]:
                    same += 1
                if same == length and distinct[first + length] == _SPACE:
                    break
                slot = slot + 1 if slot + 1 < len(slots) else 0
            if not slots[slot]:
                for offset in range(length):
                    distinct[starts[known] + offset] = text[start + offset]
                distinct[starts[known] + length] = _SPACE
                starts[known + 1] = starts[known] + length + 1
                known += 1
                slots[slot] = known
            codes[count] = slots[slot]
            count += 1
        if byte == _NEWLINE:
            codes[count] = 0
            count += 1
        start, digest = end + 1, np.uint32(0)
    return codes[:count], distinct[: starts[known]]


@kernel
def _expand(
    codes: np.ndarray, word_ids: np.ndarray, sizes: np.ndarray, previous: int
) -> np.ndarray:
    """Each code replaced by its `sizes[code]` word ids. No LINE_END follows another."""
    ends, total = np.cumsum(sizes), 0
    for code in codes:
        total += sizes[code]
    ids, count = np.empty(total, np.int32), 0
    for code in codes:
        for place in range(ends[code] - sizes[code], ends[code]):
            ids[count] = word_ids[place]
            count += word_ids[place] != LINE_END or previous != LINE_END
            previous = word_ids[place]
    return ids[:count]

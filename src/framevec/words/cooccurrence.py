"""How often words occur near each other, counted in bounded memory.

Each block of text is counted alone and its pairs are spread over shards on disk by their hash.
Each shard then fits in memory, and is summed alone.
"""

from collections.abc import Iterator

import numpy as np

from framevec._util.parallel import in_threads
from framevec._util.progress import Progress
from framevec.words.corpus import LINE_END, RARE, Corpus
from framevec.words.disk_array import DiskArray
from framevec.words.simd import kernel, step

PAIR = np.dtype([("first", "<i4"), ("second", "<i4"), ("weight", "<f4")])
"""Two word ids, the lower first, and the sum of 1 / distance over the times that they meet."""

PAIRS_AT_ONCE = 1 << 22


def count_pairs(corpus: Corpus, window: int, threads: int, progress: Progress) -> DiskArray:
    """Every PAIR once, in an order as good as random."""
    block = max(PAIRS_AT_ONCE // window, 1)
    blocks = len(corpus.ids.spans(block))
    shards = blocks
    spilled, pairs = DiskArray(PAIR), DiskArray(PAIR)

    def spill(job: tuple[np.ndarray, int]) -> np.ndarray:
        grouped, bounds = _by_shard(_summed(_window_pairs(*job, window)), shards)
        return spilled.append(grouped).start + bounds

    def gather(shard: int) -> np.ndarray:
        pieces = [spilled[bounds[shard] : bounds[shard + 1]] for bounds in index]
        return _summed(np.concatenate(pieces))

    index = []
    for bounds in in_threads(spill, _overlapping(corpus, block, window), threads):
        index.append(bounds)
        progress("Counting pairs", len(index), blocks + shards)
    for done, summed in enumerate(in_threads(gather, range(shards), threads), 1):
        pairs.append(summed)
        progress("Counting pairs", blocks + done, blocks + shards)
    return pairs


def _overlapping(corpus: Corpus, size: int, window: int) -> Iterator[tuple[np.ndarray, int]]:
    """Blocks without rare words, each after the end of the one before, and where each starts."""
    before = np.empty(0, np.int32)
    for block in corpus.ids.blocks(size):
        ids = np.concatenate([before, block[block != RARE]])
        yield ids, len(before)
        before = ids[-window:]


@kernel
def _window_pairs(ids: np.ndarray, start: int, window: int) -> np.ndarray:
    """A pair for each word from `start` on with each word before it in its window and line."""
    pairs, count = np.empty((len(ids) - start) * window, PAIR), 0
    for position in range(start, len(ids)):
        word = ids[position]
        if word == LINE_END:
            continue
        for distance in range(1, min(window, position) + 1):
            other = ids[position - distance]
            if other == LINE_END:
                break
            pair = pairs[count]
            pair.first, pair.second, pair.weight = min(word, other), max(word, other), 1 / distance
            count += 1
    return pairs[:count]


@kernel
def _summed(pairs: np.ndarray) -> np.ndarray:
    """Each distinct pair with its total weight, in the order of a hash table, which shuffles."""
    size = len(pairs) + len(pairs) // 4 + 1
    keys, totals = np.full(size, -1, np.int64), np.zeros(size, np.float64)
    for pair in pairs:
        key = _key(pair)
        slot = _scaled(_hash(key) >> np.uint64(32), size)
        while keys[slot] != key and keys[slot] >= 0:
            slot = slot + 1 if slot + 1 < size else 0
        keys[slot] = key
        totals[slot] += pair.weight
    distinct, count = np.empty(size, PAIR), 0
    for slot in range(size):
        pair = distinct[count]
        pair.first, pair.second, pair.weight = keys[slot] >> 32, keys[slot], totals[slot]
        count += keys[slot] >= 0
    return distinct[:count]


@kernel
def _by_shard(pairs: np.ndarray, shards: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs grouped by shard, and the bounds of the groups."""
    bounds = np.zeros(shards + 2, np.int64)
    for pair in pairs:
        bounds[_shard(pair, shards) + 2] += 1
    bounds = np.cumsum(bounds)
    grouped = np.empty_like(pairs)
    for pair in pairs:
        end = _shard(pair, shards) + 1
        grouped[bounds[end]] = pair
        bounds[end] += 1
    return grouped, bounds[:-1]


@step
def _key(pair: np.record) -> np.int64:
    return np.int64(pair.first) << 32 | pair.second


@step
def _shard(pair: np.record, shards: int) -> np.int64:
    # The low half of the hash; the high half places a pair within its shard's table.
    return _scaled(_hash(_key(pair)) & np.uint64(0xFFFFFFFF), shards)


@step
def _hash(key: np.int64) -> np.uint64:
    mixed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ mixed >> np.uint64(32)


@step
def _scaled(bits: np.uint64, size: int) -> np.int64:
    """A 32-bit number brought into range(size) without a division."""
    return np.int64(bits * np.uint64(size) >> np.uint64(32))

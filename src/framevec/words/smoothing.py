"""Counting n-grams, and interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998)."""

import logging
from typing import TYPE_CHECKING, NamedTuple, get_args

import numpy as np

from framevec._util.errors import require_extra, unknown_name
from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.words.backoff import END, MARKS, MAX_ORDER, NEVER, START, UNKNOWN, Level
from framevec.words.epochs import Stopwatch
from framevec.words.ngrams import NgramModel
from framevec.words.settings import AnyPath, Smoothing, checked
from framevec.words.tokens import Tokenizer

if TYPE_CHECKING:
    from framevec.words.corpus import Corpus

log = logging.getLogger(__name__)

MAX_NGRAMS = 600_000_000
"""The limit on words * order, since the counting is done in memory."""
_PLAIN_DISCOUNTS = 0.5, 1.0, 1.5


class _Counted(NamedTuple):
    keys: np.ndarray
    counts: np.ndarray
    suffixes: np.ndarray
    """The place of all but the first word in the level below."""


def train_ngrams(
    *paths: AnyPath,
    order: int = 3,
    smoothing: Smoothing = "kneser-ney",
    min_count: int = 1,
    tokenizer: Tokenizer | None = None,
    progress: Progress = silent,
) -> NgramModel:
    """Build a language model of n-grams of up to `order` words from text files.

    A line is a sentence, and a word that occurs under `min_count` times is counted as `<unk>`.
    "counts" gives relative frequencies, with no smoothing.

    >>> train_ngrams("logs.txt", order=3).save("lm")
    """
    require_extra("words", "numba")
    from framevec.words.corpus import Corpus

    if smoothing not in get_args(Smoothing):
        raise unknown_name("smoothing", smoothing, get_args(Smoothing))
    if order not in range(1, MAX_ORDER + 1):
        raise DataError(f"--order must be from 1 to {MAX_ORDER}, not {order}.")
    min_count = checked("min_count", min_count)
    stopwatch = Stopwatch()
    corpus = Corpus.read(paths, min_count, tokenizer, progress)
    if len(corpus.ids) * order > MAX_NGRAMS:
        raise DataError(
            f"The text has {len(corpus.ids):,} words, and at order {order} the limit is "
            f"{MAX_NGRAMS // order:,}. Use less text or a lower --order."
        )
    words = [*MARKS, *(word for word in corpus.words if word not in MARKS)]
    counted = _count(_sentences(corpus, words), len(words), order, progress)
    levels = _estimate(counted, len(words), smoothing == "kneser-ney")
    training = {"smoothing": smoothing, "min_count": min_count, **stopwatch.read()}
    return NgramModel(words, levels, tokenizer=corpus.tokenizer, training=training)


def _sentences(corpus: "Corpus", words: list[str]) -> np.ndarray:
    """The text in the model's ids, with each line between START and END."""
    places = {word: place for place, word in enumerate(words)}
    # The corpus's RARE and LINE_END count from the end. Marks that were typed are dropped.
    typed = [START if word == MARKS[END] else places[word] for word in corpus.words]
    ids = np.array([*typed, UNKNOWN, END], np.int32)[corpus.ids[:]]
    ids = ids[ids != START]
    return np.insert(ids, np.append(0, np.flatnonzero(ids == END)[:-1] + 1), START)


def _count(ids: np.ndarray, vocabulary: int, order: int, progress: Progress) -> list[_Counted]:
    """The distinct n-grams of each length, with their counts."""
    # `places` holds the place in its level of the n-gram that ends at each word, or -1.
    unigrams = np.bincount(ids, minlength=vocabulary)
    unigrams[START] = 0
    levels, places = [_Counted(np.arange(vocabulary), unigrams, np.zeros(vocabulary, int))], ids
    for length in range(2, order + 1):
        progress("Counting", length - 1, order)
        ends = np.flatnonzero((places[:-1] >= 0) & (ids[1:] != START)).astype(np.int32) + 1
        keys = places[ends - 1].astype(np.int64) * vocabulary + ids[ends]
        ends = ends[keys.argsort()]
        keys.sort()
        is_first = np.ones(len(keys), bool)
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
        firsts = np.flatnonzero(is_first)
        counts = np.diff(firsts, append=len(keys)).astype(np.int32)
        levels.append(_Counted(keys[firsts], counts, places[ends[firsts]]))
        del keys, firsts
        if length < order:
            places = np.full(len(ids), -1, np.int32)
            places[ends] = is_first.cumsum(dtype=np.int32) - 1
    progress("Counting", order, order)
    return levels


def _estimate(counted: list[_Counted], vocabulary: int, kneser_ney: bool) -> list[Level]:
    """Probabilities and back-off weights. Plain counts are Kneser-Ney with no discounts."""
    levels: list[Level] = []
    below = np.array([1 / (vocabulary - 1)])  # Any word but START.
    for length, (keys, counts, suffixes) in enumerate(counted, 1):
        if kneser_ney and length < len(counted):
            # A shorter n-gram counts the words that it follows. Only one from START follows none.
            followed = np.bincount(counted[length].suffixes, minlength=len(keys))
            counts = np.where(followed > 0, followed, counts)
        discounts = (_discounts(counts, length) if kneser_ney else np.zeros(4))[counts.clip(max=3)]
        contexts = keys // vocabulary
        totals = np.bincount(contexts, counts, len(below))
        spared = np.bincount(contexts, discounts, len(below))
        weights = np.divide(spared, totals, out=np.ones(len(below)), where=totals > 0)
        below = (counts - discounts) / totals[contexts] + weights[contexts] * below[suffixes]
        if levels:
            levels[-1] = levels[-1]._replace(backoffs=_log10(weights))
        levels.append(Level(keys, _log10(below), np.zeros(0, np.float32)))
    levels[0].logs[START] = NEVER
    return levels


def _discounts(counts: np.ndarray, length: int) -> np.ndarray:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    n = np.bincount(counts.clip(max=5), minlength=6)[1:5]
    if n.all():
        times = np.arange(1, 4)
        discounts = times - (times + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (discounts > 0).all():
            return np.append(0, discounts)
    log.info(f"The {length}-grams are too few or too regular for discounts of their own.")
    return np.array([0, *_PLAIN_DISCOUNTS])


def _log10(chances: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log10(chances).clip(NEVER, 0).astype(np.float32)

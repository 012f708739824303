"""An n-gram language model in back-off form, which is what an ARPA file holds."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from framevec.data import DataError
from framevec.words.subwords import find
from framevec.words.tokens import Tokenizer, folded

MARKS = "<unk>", "<s>", "</s>"
UNKNOWN, START, END = range(len(MARKS))
NEVER = -99.0
"""ARPA's logarithm of zero."""
MAX_ORDER = 6
_TEXTS_AT_ONCE = 1024


class Level(NamedTuple):
    """The n-grams of one length. Logarithms have base 10."""

    keys: np.ndarray
    """Rising: the place of all but the last word in the level below * vocabulary + last word."""
    logs: np.ndarray
    backoffs: np.ndarray
    """The weight of the shorter context, for a word that never follows this n-gram."""


class Likelihood(NamedTuple):
    """How probable a language model finds one or more sentences."""

    log10: float
    """Of the probability of the words, and of the end of each sentence."""
    tokens: int
    """The words and the ends."""
    unknown: int
    """How many of the words were scored as `<unk>`."""

    @property
    def perplexity(self) -> float:
        """The inverse of the geometric mean of the tokens' probabilities."""
        return 10 ** (-self.log10 / self.tokens)

    def to_json(self) -> dict[str, Any]:
        """The fields and the perplexity. An impossible text has nulls, as JSON lacks infinity."""
        figures = self._asdict() | {"perplexity": self.perplexity}
        return {name: value if math.isfinite(value) else None for name, value in figures.items()}


@dataclass(frozen=True, eq=False, repr=False)
class BackoffModel:
    """Scores sentences by the longest n-gram that it has. `NgramModel` adds the files."""

    words: list[str]
    """The `MARKS` first."""
    levels: list[Level]
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    training: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of order {len(self.levels)}, {len(self.words):,} words>"

    def score(self, text: str) -> Likelihood:
        """The likelihood of a text as one sentence."""
        return next(self.score_many([text]))

    def score_many(self, texts: Iterable[str]) -> Iterator[Likelihood]:
        """What `score` gives for each text of a stream, but faster."""
        remaining = iter([texts] if isinstance(texts, str) else texts)
        while batch := [self._sentence(text) for text in islice(remaining, _TEXTS_AT_ONCE)]:
            ids = np.fromiter(chain.from_iterable(batch), np.int64)
            sums = np.add.reduceat(self._logs(ids), np.flatnonzero(ids == START))
            for sentence, log10 in zip(batch, sums.tolist(), strict=True):
                yield Likelihood(log10, tokens=len(sentence) - 1, unknown=sentence.count(UNKNOWN))

    def total(self, texts: Iterable[str]) -> Likelihood:
        """The joint likelihood of all the texts that have a word, each as a sentence."""
        log10, tokens, unknown = 0.0, 0, 0
        for each in self.score_many(texts):
            if each.tokens > 1:
                log10, tokens = log10 + each.log10, tokens + each.tokens
                unknown += each.unknown
        if not tokens:
            raise DataError("The text to score holds no words.")
        return Likelihood(log10, tokens, unknown)

    def next_words(self, start: str) -> dict[str, float]:
        """The probability of each word, and of `</s>`, after the start of a sentence."""
        context = self._sentence(start)[:-1][-len(self.levels) :]
        rows = np.tile([*context, 0], (len(self.words), 1))
        rows[:, -1] = np.arange(len(self.words))
        chances = 10 ** self._logs(rows.ravel()).reshape(rows.shape)[:, -1]
        return {w: p for w, p in zip(self.words, chances.tolist(), strict=True) if w != "<s>"}

    def _sentence(self, text: str) -> list[int]:
        known = self._ids
        ids = [known.get(word) or known.get(folded(word), UNKNOWN) for word in self.tokenizer(text)]
        return [START, *(word for word in ids if word not in (START, END)), END]

    def _logs(self, ids: np.ndarray) -> np.ndarray:
        """Each word's log probability after those since the last START, which itself has 0."""
        places, logs = ids, self.levels[0].logs[ids].astype(np.float64)
        for below, level in zip(self.levels, self.levels[1:], strict=False):
            contexts = np.where(ids == START, -1, np.roll(places, 1))
            known = contexts >= 0
            logs[known] += below.backoffs[contexts[known]]
            places = find(level.keys, contexts * len(self.words) + ids)
            logs[places >= 0] = level.logs[places[places >= 0]]
        logs[logs <= NEVER] = -np.inf
        return np.where(ids == START, 0, logs)

    @cached_property
    def _ids(self) -> dict[str, int]:
        """A word by its spelling and, since some ARPA files are in capitals, by its folded one."""
        places = list(enumerate(self.words))
        return {folded(word): at for at, word in places[::-1]} | {word: at for at, word in places}

"""Finding the sentences of a corpus that use a word as a given sentence does."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex

from framevec._util.sampling import sampled
from framevec.data import DataError
from framevec.words.embeddings import Embeddings, Use, unit
from framevec.words.io.text import as_paths, numbered_lines, sentences
from framevec.words.settings import AnyPath
from framevec.words.tokens import UNSPACED

log = logging.getLogger(__name__)

MAX_USES = 2000
"""How many of a word's uses are read. Of more, a random sample is."""
_REACH = 300
"""Characters that are kept on each side of the word."""


class SimilarUse(NamedTuple):
    """A use of a word, its cosine with the given one, and its `file:line`."""

    text: str
    start: int
    end: int
    score: float
    source: str


def similar_uses(
    vectors: Embeddings, word: str, context: str, corpus: Iterable[AnyPath] = (), k: int = 10
) -> list[SimilarUse]:
    """The `k` sentences that use `word` most as `context` does, by contextual vectors.

    They come from the files in `corpus`, or else from those that the vectors were trained on.

    >>> similar_uses(bert, "play", "a Broadway play", corpus=["wiki.txt"], k=5)
    """
    if k < 1:
        raise DataError(f"Ask for at least one neighbour, not {k}.")
    if not vectors.context:
        raise DataError("Static vectors are the same in any context. Use ELMo or an encoder.")
    pattern = _whole_word(word)
    if not word.strip() or not (found := pattern.search(context)):
        raise DataError(f"The context does not have the word {word!r}.")
    paths = as_paths(corpus) or _own_corpus(vectors)
    kept, seen = sampled(_uses(pattern, word, paths), MAX_USES, Random(0))
    if seen > MAX_USES:
        log.info(f"Reading a sample of {MAX_USES:,} of the {seen:,} sentences with the word.")
    if not (sources := dict(reversed(kept))):
        raise DataError(f"No sentence in {', '.join(map(str, paths))} has the word {word!r}.")
    read = unit(vectors.in_context([Use(context, *found.span()), *sources]))
    scored = zip(sources.items(), (read[1:] @ read[0]).tolist(), strict=True)
    similar = [SimilarUse(*use, score, source) for (use, source), score in scored]
    return sorted(similar, key=lambda use: -use.score)[:k]


def _whole_word(word: str) -> regex.Pattern[str]:
    edged = regex.escape(word) if UNSPACED.search(word) else rf"(?<!\w){regex.escape(word)}(?!\w)"
    return regex.compile(edged, regex.IGNORECASE)


def _own_corpus(vectors: Embeddings) -> list[Path]:
    paths = [Path(path) for path in vectors.training.get("corpus", ())]
    if not paths or not all(path.is_file() for path in paths):
        raise DataError("These vectors' own text is not here. Name one to search with --corpus.")
    return paths


def _uses(pattern: regex.Pattern[str], word: str, paths: list[Path]) -> Iterator[tuple[Use, str]]:
    """Each sentence's first use of the word, and its file and line."""
    lowered = word.lower()
    for path in paths:
        for number, line in numbered_lines(path):
            for sentence in sentences(line) if lowered in line.lower() else ():
                if found := pattern.search(sentence):
                    cut = max(found.start() - _REACH, 0)
                    text = sentence[cut : found.end() + _REACH]
                    yield Use(text, found.start() - cut, found.end() - cut), f"{path}:{number}"

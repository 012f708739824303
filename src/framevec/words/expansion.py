"""Further values and misspellings for the lookup table of each slot."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from framevec.data import DataError, Dataset
from framevec.words.embeddings import Embeddings, unit
from framevec.words.tokens import folded

log = logging.getLogger(__name__)

MAX_VALUES = 500
"""How many of a slot's commonest values describe it."""
MAX_WORDS = 200_000
"""How many of the commonest words may be proposed."""

_SUPPORT = 3  # A word is scored by this many nearest values, so one ambiguous value cannot lead.
_SPELLING_NEIGHBOURS = 50
_SPELLING_RARITY = 3  # A misspelling stands at least this many times further down the vocabulary.
_VALUES_AT_ONCE = 50

Kind = Literal["value", "spelling"]
_Match = tuple[int, str, float]
"""The row of a word, the value that it is like, and a score."""


class Proposal(NamedTuple):
    """A word for a slot's lookup table: a further value, or another spelling of a known one."""

    slot: str
    kind: Kind
    value: str
    like: str
    """The known value that it is nearest to."""
    score: float


def expand(dataset: Dataset, vectors: Embeddings, k: int = 10) -> list[Proposal]:
    """For each slot, up to `k` words that are used like its values, and `k` other spellings.

    A slot's values are those of its spans and its lookup table. The data set is not changed.
    """
    if k < 1:
        raise DataError(f"Ask for at least one proposal, not {k}.")
    if not (slots := _values_by_slot(dataset)):
        raise DataError("The data has no slot values or lookup tables to expand.")
    candidates = unit(vectors.matrix[:MAX_WORDS])
    proposals: list[Proposal] = []
    for slot, values in sorted(slots.items()):
        placed = {value: _embed(value, vectors) for value, _ in values.most_common(MAX_VALUES)}
        known = {value: vector for value, vector in placed.items() if vector is not None}
        if not known:
            log.warning(f"No value of the slot {slot!r} has a vector, so it gets no proposals.")
            continue
        taken = {folded(word) for value in values for word in vectors.tokenizer(value)}
        spellings = _spellings(known, candidates, vectors)
        proposals += islice(_new_proposals(slot, "spelling", spellings, taken, vectors), k)
        further = _further_values(known, candidates)
        proposals += islice(_new_proposals(slot, "value", further, taken, vectors), k)
    return proposals


def _new_proposals(
    slot: str, kind: Kind, matches: Iterable[_Match], taken: set[str], vectors: Embeddings
) -> Iterator[Proposal]:
    """Propose the matches that are not yet `taken`, and take them."""
    for row, like, score in matches:
        word = folded(vectors.words[row])
        if not _is_taken(word, taken):
            taken.add(word)
            yield Proposal(slot, kind, value=vectors.words[row], like=like, score=score)


def _values_by_slot(dataset: Dataset) -> dict[str, Counter[str]]:
    slots: dict[str, Counter[str]] = defaultdict(Counter)
    for example in dataset:
        for span in example.slots:
            slots[span.name][example.covered(span)] += 1
    for slot, values in dataset.dictionary.lookups.items():
        slots[slot].update(values)
    return slots


def _embed(value: str, vectors: Embeddings) -> np.ndarray | None:
    """The mean direction of a value's words, if each of them has a vector."""
    found = [vectors.get(word) for word in vectors.tokenizer(value)]
    known = [vector for vector in found if vector is not None]
    return unit(unit(np.array(known)).sum(axis=0)) if known and len(known) == len(found) else None


def _further_values(known: dict[str, np.ndarray], candidates: np.ndarray) -> Iterator[_Match]:
    """All words, those nearest to the values first."""
    # The mean of several words drifts from what they name, so single words are preferred.
    single = [value for value in known if len(value.split()) == 1]
    values = single if len(single) >= _SUPPORT else list(known)
    matrix = np.array([known[value] for value in values])
    support = np.full((min(_SUPPORT, len(values)), len(candidates)), -1, np.float32)
    for cosines in _cosines(matrix, candidates):
        for best in support:  # An insertion into each candidate's sorted best cosines.
            best[:], cosines = np.maximum(best, cosines), np.minimum(best, cosines)
    scores = support.mean(axis=0)
    for row in np.argsort(-scores):
        yield row, values[(matrix @ candidates[row]).argmax()], float(scores[row])


def _spellings(
    known: dict[str, np.ndarray], candidates: np.ndarray, vectors: Embeddings
) -> list[_Match]:
    """The rows that are near a value, much rarer, and one typo away from it, best first."""
    found = []
    count = min(_SPELLING_NEIGHBOURS, len(candidates))
    matrix = np.array(list(known.values()))
    for value, cosines in zip(known, _cosines(matrix, candidates), strict=True):
        rare = _SPELLING_RARITY * (vectors.row(value) or 0)
        for row in np.argpartition(cosines, -count)[-count:]:
            if row > rare and is_typo(folded(vectors.words[row]), folded(value)):
                found.append((row, value, float(cosines[row])))
    return sorted(found, key=lambda each: -each[2])


def _cosines(values: np.ndarray, candidates: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(values), _VALUES_AT_ONCE):
        yield from values[start : start + _VALUES_AT_ONCE] @ candidates.T


def is_typo(word: str, value: str) -> bool:
    """Whether one character is added, dropped or changed, or two have swapped places.

    Short words, numbers and words with another first letter are mostly other words.
    """
    if len(value) < 5 or word[:1] != value[0] or any(map(str.isdigit, value)):
        return False
    same = next((n for n in range(len(value)) if word[n : n + 1] != value[n]), len(value))
    word, value = word[same:], value[same:]
    swapped = value[1::-1] + value[2:]
    return word != value and (word in (value[1:], swapped) or word[1:] in (value, value[1:]))


def _is_taken(word: str, taken: set[str]) -> bool:
    """Whether a word is one of `taken`, perhaps with an ending such as "s" or "'s"."""
    return word in taken or any(len(stem) > 3 and stem in taken for stem in (word[:-1], word[:-2]))

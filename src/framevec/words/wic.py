"""WiC (Pilehvar and Camacho-Collados 2019): has a word the same sense in two sentences?"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from framevec.data import DataError
from framevec.words.embeddings import Embeddings, Use, unit
from framevec.words.io.text import numbered_lines

_PLACES = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_LABELS = {"T": True, "F": False}


class Question(NamedTuple):
    first: Use
    second: Use
    same: bool


class WicScore(NamedTuple):
    """How well a threshold on the cosine of two uses tells whether their sense is the same."""

    accuracy: float
    """On dev."""
    threshold: float
    """The cosine above which two uses are taken for one sense. It is the best one on train."""
    train_accuracy: float


@dataclass(frozen=True)
class Wic:
    train: list[Question]
    dev: list[Question]

    @classmethod
    def read(cls, folder: Path) -> "Wic":
        return cls(_read_split(folder, "train"), _read_split(folder, "dev"))

    def score(self, vectors: Embeddings) -> WicScore:
        """Choose the threshold on train, and measure the accuracy on dev."""
        train, dev = _cosines(vectors, self.train), _cosines(vectors, self.dev)
        threshold = best_threshold(*train)
        on_dev, on_train = (float(np.mean((c > threshold) == same)) for c, same in (dev, train))
        return WicScore(accuracy=on_dev, threshold=threshold, train_accuracy=on_train)


def best_threshold(cosines: np.ndarray, same: np.ndarray) -> float:
    """The cut, midway between two cosines, that gets the most questions right."""
    values, groups = np.unique(cosines, return_inverse=True)
    gains = np.bincount(groups, np.where(same, -1, 1)).cumsum()
    edges = np.concatenate([[values[0] - 1], values, [values[-1] + 1]])
    best = np.append(0, gains).argmax()
    return float(edges[best : best + 2].mean())


def _cosines(vectors: Embeddings, questions: list[Question]) -> tuple[np.ndarray, np.ndarray]:
    """The cosine of each question's two uses, and its label."""
    uses = list(dict.fromkeys(use for question in questions for use in question[:2]))
    read = dict(zip(uses, unit(vectors.in_context(uses)), strict=True))
    cosines = np.array([read[first] @ read[second] for first, second, _ in questions], np.float64)
    return cosines, np.array([question.same for question in questions])


def _read_split(folder: Path, split: str) -> list[Question]:
    places = [place / f"{split}.data.txt" for place in (folder / split, folder)]
    if (data := next((place for place in places if place.is_file()), None)) is None:
        raise DataError(f"{folder} is not WiC's folder: it has no {split}/{split}.data.txt.")
    gold = data.with_name(f"{split}.gold.txt")
    rows, labels = list(numbered_lines(data)), list(numbered_lines(gold))
    pairs = [_uses(f"{data}:{number}", line) for number, line in rows]
    for number, label in labels:
        if label.strip() not in _LABELS:
            raise DataError(f"{gold}:{number}: expected T or F, but found {label.strip()[:30]!r}.")
    if len(rows) != len(labels) or not rows:
        raise DataError(f"{data} has {len(rows)} questions, and {gold} has {len(labels)} labels.")
    both = zip(pairs, labels, strict=True)
    return [Question(*pair, _LABELS[label.strip()]) for pair, (_, label) in both]


def _uses(source: str, line: str) -> tuple[Use, Use]:
    fields = line.rstrip().split("\t")
    if len(fields) != 5 or not (places := _PLACES.fullmatch(fields[2].strip())):
        raise DataError(
            f"{source}: expected a word, its part of speech, two places such as 0-4 and two "
            "sentences, divided by tabs."
        )

    def use(text: str, place: int) -> Use:
        spans = [word.span() for word in re.finditer(r"\S+", text)]
        if place >= len(spans):
            raise DataError(f"{source}: a sentence of {len(spans)} words has no word {place}.")
        return Use(text, *spans[place])

    return use(fields[3], int(places[1])), use(fields[4], int(places[2]))

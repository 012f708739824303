"""Which files are train, dev or test data, as their names tell."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from framevec.data import Dataset, Notice, Source

SPLITS = {
    **dict.fromkeys(("train", "training", "trainset"), "train"),
    **dict.fromkeys(("dev", "devset", "development"), "dev"),
    **dict.fromkeys(("val", "valid", "validate", "validation"), "dev"),
    **dict.fromkeys(("test", "tests", "testing", "testset"), "test"),
}
"""Each word for a split, and our name for that split."""

_GENERIC = {"data", "dataset", "set", "nlu", "examples", "intents", "utterances", "cases"}
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# fastText's files have the split as their suffix, and Hugging Face's end in a shard's number.
_ENDING = re.compile(
    rf"(?:-\d+-of-\d+(?:-[0-9a-f]+)?)?\.(?!(?:{'|'.join(SPLITS)})\b)\w+(?:\.gz)?(?=$|\[)"
)


class _Name(NamedTuple):
    """The name of a folder, file or sheet that has a word for a split."""

    split: str
    topic: frozenset[str]
    """Its other words, less the generic ones: "eye" in `eye_test_data.yml`."""
    is_file: bool


def mark_splits(dataset: Dataset, paths: Mapping[str, Path]) -> None:
    """Give each example that has no split the one that its file's name gives, if any.

    `paths` maps each file with examples to the path that the user gave for it. A word for a split
    counts if the name says nothing else (`test.csv`, `tests/`, `test_nlu.yml`), if a training
    file has the same name (`bot_test.csv` and `bot_train.csv`), or if other files have the file's
    intents. So `eye_test.yml`, with intents of its own, is training data. Names count only where
    they tell files apart, so a file that is read alone is never held out.
    """
    intents: dict[str, set[str | None]] = defaultdict(set)
    for example in dataset:
        if example.source:
            intents[example.source.file].add(example.intent)
    splits = _splits_of(paths, intents)
    held_out = {file: split for file, split in splits.items() if split in ("dev", "test")}
    if not held_out or len(set(splits.values())) == 1:
        return
    marked: dict[str, str] = {}
    for at, example in enumerate(dataset):
        if example.source and not example.split and (split := splits[example.source.file]):
            dataset.examples[at] = replace(example, split=split)
            marked[example.source.file] = split
    dataset.notices += (
        Notice("held out", Source(file, 0), f"by its name this is {split} data, not training data")
        for file, split in marked.items()
        if split != "train"
    )


def _splits_of(
    paths: Mapping[str, Path], intents: Mapping[str, set[str | None]]
) -> dict[str, str | None]:
    parts = {file: _parts(file) for file in paths}
    shared = len([*takewhile(lambda names: len({*names}) == 1, zip(*parts.values(), strict=False))])
    names = {}
    for file, given in paths.items():
        # The folders above what the user gave, such as ~/dev, say nothing about the data.
        depth = len(_parts(given)) - (1 if given.is_dir() else 2)
        names[file] = _names(parts[file][max(shared, depth) :], intents[file])
    training = [file for file in paths if all(name.split == "train" for name in names[file])]
    topics = {frozenset[str](), *(name.topic for file in training for name in names[file])}
    known = {intent for file in training for intent in intents[file]}

    def split_of(file: str) -> str | None:
        is_known = 2 * len(intents[file] & known) >= len(intents[file])
        sure = [name for name in names[file] if name.topic in topics or (name.is_file and is_known)]
        return sure[-1].split if sure else None

    return {file: split_of(file) for file in paths}


def _parts(file: str | Path) -> list[str]:
    """The names on the way to a file, without its suffix. A sheet is in brackets after that."""
    *folders, name = Path(os.path.normpath(Path(file).absolute())).parts
    return [*folders, *_ENDING.sub("", name).rsplit("[", name.endswith("]"))]


def _names(parts: list[str], intents: Iterable[str | None]) -> list[_Name]:
    """The parts that have a word for a split, unless they are named after the file's one intent."""
    only, *others = intents
    names = []
    for at, part in enumerate(parts, 1):
        words = _words(part)
        splits = [SPLITS[word] for word in words if word in SPLITS]
        own = [] if others else _words(only or "")
        if splits and not (own and own == words[: len(own)] and SPLITS.keys() & own):
            topic = frozenset(words).difference(SPLITS, _GENERIC)
            names.append(_Name(splits[-1], topic, at == len(parts)))
    return names


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _CAMEL_CASE.sub(" ", name).lower())

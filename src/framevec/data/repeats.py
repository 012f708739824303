"""Finding the texts that occur more than once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from framevec.data.dataset import Dataset
from framevec.data.example import Example, Source
from framevec.data.text import fold


class Repeat(NamedTuple):
    """One text in several places."""

    kind: Literal["conflict", "context", "repeat"]
    """Its intents differ; or they differ only between dialogue contexts; or they are the same."""
    text: str
    intents: list[str]
    sources: list[Source]


def same_texts(examples: Iterable[Example]) -> list[list[Example]]:
    """The groups of two or more examples with one text and language. Case and spacing aside."""
    groups: dict[object, list[Example]] = defaultdict(list)
    for example in examples:
        groups[fold(example.text), example.language].append(example)
    return [group for group in groups.values() if group[1:]]


def by_context(examples: Iterable[Example], dataset: Dataset) -> list[list[Example]]:
    """Group examples by when they apply: their intent's input contexts, and their `expect`.

    A "yes" may mean one thing in each group.
    """
    groups: dict[object, list[Example]] = defaultdict(list)
    for example in examples:
        contexts = dataset.declared_intents.get(example.intent or "", frozenset())
        groups[contexts, frozenset(example.expect)].append(example)
    return list(groups.values())


def find_repeats(dataset: Dataset) -> Iterator[Repeat]:
    """A `Repeat` for each text that the dataset has more than once."""
    for same in same_texts(dataset):
        text, intents = same[0].text.strip(), _intents(same)
        sources = [example.source for example in same if example.source]
        if any(_intents(group)[1:] for group in by_context(same, dataset)):
            yield Repeat("conflict", text, intents, sources)
        else:
            yield Repeat("context" if intents[1:] else "repeat", text, intents, sources)


def _intents(examples: Iterable[Example]) -> list[str]:
    return list(dict.fromkeys(example.intent for example in examples if example.intent))

"""A dataset: examples, their dictionary, and the notices from reading them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from framevec._util.errors import DataError, unknown_name
from framevec.data.example import Example, Source
from framevec.data.frame import Span
from framevec.data.schema import Tool
from framevec.data.template import Template
from framevec.data.typed_values import checked_type


@dataclass(frozen=True, slots=True, kw_only=True)
class CompositeSpan(Span):
    """A span that only groups others, as a LUIS composite does. Its parts are trained instead."""


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that a reader skipped, or kept although it looks wrong."""

    kind: Literal["skipped", "warning", "ignored", "held out", "unmet"]
    """A file that is not meant to hold examples, such as a README, is "ignored" quietly.

    A file whose name marks it as dev or test data is "held out". What a Rasa project's domain or
    pipeline needs, and a model of this data will not give, is "unmet".
    """
    source: Source
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


@dataclass(slots=True)
class Dictionary:
    """What the data says about slot values: lookup tables, regexes, synonyms and types, by slot."""

    lookups: dict[str, list[str]] = field(default_factory=dict)
    regexes: dict[str, list[str]] = field(default_factory=dict)
    synonyms: dict[str, dict[str, str]] = field(default_factory=dict)
    """From a surface form to its value. Those under the name "" hold for every slot."""
    types: dict[str, str] = field(default_factory=dict)
    """The declared type of a slot: number, ordinal, money, date, time, datetime or duration."""
    duckling: list[str] = field(default_factory=list)
    """The Duckling dimensions that a Rasa project's config.yml uses, such as amount-of-money."""

    def __repr__(self) -> str:
        return f"<Dictionary of {len(self.slots)} slots>"

    def __add__(self, other: Dictionary) -> Dictionary:
        """Both dictionaries. Where their synonyms or types differ, the second wins."""
        total = Dictionary(duckling=list(dict.fromkeys(self.duckling + other.duckling)))
        for each in (self, other):
            total._take(each, lambda slot: slot)
        return total

    @property
    def slots(self) -> list[str]:
        """The names that have entries."""
        names = {**self.lookups, **self.regexes, **self.synonyms, **self.types}
        return [name for name in names if name]

    def renamed(self, new_name: Callable[[str], str]) -> Dictionary:
        """A copy with other slot names. Slots that get the same name are merged."""
        renamed = Dictionary(duckling=list(self.duckling))
        renamed._take(self, new_name)
        return renamed

    def _take(self, other: Dictionary, new_name: Callable[[str], str]) -> None:
        for ours, theirs in ((self.lookups, other.lookups), (self.regexes, other.regexes)):
            for slot, items in theirs.items():
                ours[new_name(slot)] = list(dict.fromkeys(ours.get(new_name(slot), []) + items))
        for slot, table in other.synonyms.items():
            self.synonyms.setdefault(new_name(slot), {}).update(table)
        self.types |= {new_name(slot): kind for slot, kind in other.types.items()}


@dataclass(slots=True)
class Dataset:
    """A sequence of examples, with the dictionary and notices of their files.

    Get one from `framevec.read` or `framevec.as_dataset`. Datasets and lists of examples add up:

        data = framevec.read("nlu.yml") + [Example("hi", "greet")]
    """

    examples: list[Example] = field(default_factory=list)
    format: str | None = None
    dictionary: Dictionary = field(default_factory=Dictionary)
    notices: list[Notice] = field(default_factory=list)
    declared_intents: dict[str, frozenset[str]] = field(default_factory=dict)
    """The intents that the files name, even with no example, and the contexts each one needs."""
    files: list[str] = field(default_factory=list, compare=False)
    """The files that were read, also those that held only lookups or synonyms."""
    tools: dict[str, Tool] = field(default_factory=dict)
    """The schemas of an LLM's tools, by name."""

    def __len__(self) -> int:
        return len(self.examples)

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    def __getitem__(self, index: int) -> Example:
        return self.examples[index]

    def __add__(self, other: Dataset | Iterable[Example]) -> Dataset:
        other = _operand(other)
        formats = [name for each in (self, other) for name in (each.format or "").split("+")]
        return Dataset(
            examples=self.examples + other.examples,
            format="+".join(dict.fromkeys(filter(None, formats))) or None,
            dictionary=self.dictionary + other.dictionary,
            notices=self.notices + other.notices,
            declared_intents=self.declared_intents | other.declared_intents,
            files=self.files + other.files,
            tools=self.tools | other.tools,
        )

    def __radd__(self, other: Iterable[Example] | Literal[0]) -> Dataset:
        """Zero counts as nothing, so that `sum` works."""
        return _operand([] if isinstance(other, int) and not other else other) + self

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} examples, {len(self.intents)} intents>"

    @property
    def intents(self) -> list[str]:
        """The intents that have examples, sorted."""
        return sorted({example.intent for example in self if example.intent is not None})

    def with_types(self, types: Mapping[str, str]) -> Dataset:
        """A copy in which these slots have these types, whatever their files declare.

        Raises `DataError` for an unknown slot or type.
        """
        slots = {*self.dictionary.slots, *(span.name for each in self for span in each.slots)}
        if unknown := next((slot for slot in types if slot not in slots), None):
            raise unknown_name("slot", unknown, slots)
        declared = Dictionary(types={slot: checked_type(name) for slot, name in types.items()})
        return replace(self, dictionary=self.dictionary + declared)

    def filled(self) -> Iterator[Example]:
        """The examples, with each template replaced by the utterances that it stands for."""
        for example in self:
            yield from example.filled() if isinstance(example, Template) else (example,)

    def flattened(self) -> list[Example]:
        """The examples as a parser sees them: filled, and of overlapping spans the outermost."""
        return [
            example
            if in_sequence(example.slots)
            else replace(example, slots=outermost(example.slots))
            for example in self.filled()
        ]

    def for_training(self) -> list[Example]:
        """The flattened examples, less the test split, and less the dev split unless it is all."""
        examples = [example for example in self.flattened() if example.split != "test"]
        return [example for example in examples if example.split != "dev"] or examples

    def for_calibration(self) -> list[Example]:
        """The flattened examples of the dev split, unless there is nothing else to train on."""
        is_held_out = any(example.split not in ("dev", "test") for example in self.filled())
        return [example for example in self.flattened() if is_held_out and example.split == "dev"]


def _operand(other: Dataset | Iterable[Example]) -> Dataset:
    if isinstance(other, Dataset):
        return other
    examples = list(other) if isinstance(other, Iterable) else [other]
    if not all(isinstance(example, Example) for example in examples):
        raise DataError("Only examples add to a dataset. Use framevec.as_dataset on the rest.")
    return Dataset(examples)


def in_sequence(spans: Iterable[Span]) -> bool:
    """Whether each span ends before the next one starts."""
    return all(first.end <= second.start for first, second in pairwise(spans))


def outermost(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """The spans that are left when the longer of two overlapping ones wins, in text order.

    A composite loses to any other span.
    """
    kept: list[Span] = []
    for span in sorted(spans, key=lambda s: (isinstance(s, CompositeSpan), s.start - s.end)):
        place = bisect(kept, span.start, key=lambda other: other.start)
        if in_sequence([*kept[max(place - 1, 0) : place], span, *kept[place : place + 1]]):
            kept.insert(place, span)
    return tuple(kept)

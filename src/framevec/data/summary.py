"""What a dataset holds, in counts, with the texts that occur more than once."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from framevec.data.dataset import Dataset, Notice, outermost
from framevec.data.example import ChildSpan
from framevec.data.logged_calls import turns_of
from framevec.data.repeats import Repeat, find_repeats
from framevec.data.template import Template


@dataclass(frozen=True)
class Summary:
    """What `inspect` reports. docs/formats.md describes each field."""

    format: str | None
    utterances: int
    intents: int
    spans: int
    """Without those that a file lists as the children of another."""
    child_spans: int
    untrained_spans: int
    """Those that lie inside or across a longer one, children included."""
    templates: int
    without_intent: int
    tools: int
    with_several_calls: int
    by_intent: dict[str, int]
    by_slot: dict[str, int]
    types: dict[str, str]
    by_language: dict[str, int]
    by_split: dict[str, int]
    by_file: dict[str, int]
    empty_intents: list[str]
    lookups: dict[str, int]
    regexes: dict[str, int]
    synonyms: dict[str, int]
    repeats: list[Repeat]
    notices: list[Notice]

    def to_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {
            "repeats": [
                repeat._asdict() | {"sources": [source._asdict() for source in repeat.sources]}
                for repeat in self.repeats
            ],
            "notices": [
                {"kind": notice.kind, "source": notice.source._asdict(), "reason": notice.reason}
                for notice in self.notices
            ],
        }


def summarise(dataset: Dataset, types: Mapping[str, str] | None = None) -> Summary:
    """Count a dataset's examples, labels and dictionary entries, and find its repeats.

    `types` are those of its slots; by default, the declared ones.
    """
    spans = [span for example in dataset for span in example.slots]
    children = sum(isinstance(span, ChildSpan) for span in spans)
    by_intent = _counts(example.intent for example in dataset)
    several = sum(len(turn.calls) > 1 for turn in turns_of(dataset))
    dictionary = dataset.dictionary
    return Summary(
        format=dataset.format,
        utterances=len(dataset),
        intents=len(by_intent),
        spans=len(spans) - children,
        child_spans=children,
        untrained_spans=len(spans) - sum(len(outermost(example.slots)) for example in dataset),
        templates=sum(isinstance(example, Template) for example in dataset),
        without_intent=len(dataset) - sum(by_intent.values()) - several,
        tools=len(dataset.tools),
        with_several_calls=several,
        by_intent=by_intent,
        by_slot=_counts(span.name for span in spans),
        types=dict(dictionary.types if types is None else types),
        by_language=_counts(example.language for example in dataset),
        by_split=_counts(example.split for example in dataset),
        by_file=_counts(example.source and example.source.file for example in dataset),
        empty_intents=sorted({*dataset.declared_intents, *dataset.tools} - by_intent.keys()),
        lookups={slot: len(table) for slot, table in dictionary.lookups.items()},
        regexes={slot: len(table) for slot, table in dictionary.regexes.items()},
        synonyms={slot: len(table) for slot, table in dictionary.synonyms.items()},
        repeats=sorted(find_repeats(dataset), key=lambda repeat: repeat.kind),
        notices=dataset.notices,
    )


def _counts(names: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, names)).most_common())

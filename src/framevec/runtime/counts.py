"""What a parse needs to know of the examples, counted once so that a model opens quickly."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from framevec.data import Example
from framevec.data.text import canonical, find_units, fold
from framevec.runtime.compounds import split_kinds
from framevec.runtime.config import ModelConfig
from framevec.runtime.requests import negating_phrases
from framevec.runtime.search.examples import ExampleStore, added_examples
from framevec.runtime.slots.priors import SlotCounts
from framevec.runtime.storage import ModelFiles


@dataclass(frozen=True)
class Counts:
    slots: SlotCounts
    words: dict[str, int]
    """How often each folded word occurs."""
    carrier_words: dict[str, int]
    """The same for the words outside slots."""
    usual_values: dict[str, str]
    """By slot name, its commonest value among the shortest."""
    longest_values: dict[str, int]
    """By slot name, the most words in a value."""
    split_kinds: list[str]
    """See `compounds.split_kinds`."""
    negations: dict[str, list[str]]
    """By intent, each of its examples' `negating_phrases`."""

    @classmethod
    def of(
        cls, examples: Sequence[Example], config: ModelConfig, added: Collection[Example] = ()
    ) -> Counts:
        # Added examples often come without their slots marked, so a lack of slots tells nothing.
        unmarked = {example.text for example in added if not example.slots}
        marked = [example for example in examples if example.text not in unmarked]
        carriers, inside = Counter[str](), Counter[str]()
        surfaces = defaultdict[str, Counter[str]](Counter)
        negations = defaultdict[str, set[str]](set)
        for example in {example.text: example for example in examples}.values():
            phrases = negating_phrases(_words([example.text]), config.negation_words)
            negations[example.intent or ""].update(phrases)
            edges = [0, *(edge for s in example.slots for edge in (s.start, s.end)), None]
            stretches = [example.text[start:end] for start, end in pairwise(edges)]
            carriers.update(_words(stretches[::2]))
            inside.update(_words(stretches[1::2]))
            for span, surface in zip(example.slots, stretches[1::2], strict=True):
                surfaces[span.name][canonical(surface)] += 1
        return cls(
            slots=SlotCounts.of(marked, list(dict.fromkeys(config.labels))),
            words={**carriers + inside},
            carrier_words={**carriers},
            usual_values={
                name: min(seen, key=lambda value: (not value, value.count(" "), -seen[value]))
                for name, seen in surfaces.items()
            },
            longest_values={n: max(len(v.split()) for v in seen) for n, seen in surfaces.items()},
            split_kinds=split_kinds(examples),
            negations={intent: sorted(found) for intent, found in negations.items() if found},
        )

    @classmethod
    def open(cls, files: ModelFiles) -> Counts:
        """Formats 1 and 2 have no such part, so their examples are counted on opening."""
        if "counts.json" not in files:
            return cls.of([*ExampleStore(files)], ModelConfig.open(files), added_examples(files))
        record = files.record("counts")
        return cls(**record | {"slots": SlotCounts(**record["slots"])})

    def store(self, files: ModelFiles) -> None:
        files.put_record("counts", vars(self) | {"slots": vars(self.slots)})
        files.pop("values.json", None)  # Format 2's, which would keep removed values.


def _words(stretches: Sequence[str]) -> list[str]:
    text = fold(" ".join(stretches))
    return [text[start:end] for start, end in find_units(text)]

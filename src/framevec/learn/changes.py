"""What has changed in the data since a model was trained, where a new name alone is no change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from framevec.data import Example, Label

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True, kw_only=True)
class Changes:
    examples: list[Example]
    """Those that are new, or labelled otherwise than before."""
    earlier_labels: dict[Label, Label]
    """For each slot that is not new, what it was called."""

    @classmethod
    def between(cls, before: Sequence[Example], now: Sequence[Example]) -> Changes:
        by_text = {example.text: example for example in before}
        pairs = [(example, by_text[example.text]) for example in now if example.text in by_text]
        intents = _earlier_names(
            [(new.intent, old.intent) for new, old in pairs],
            {e.intent for e in now} & {e.intent for e in before},
        )
        labels = _earlier_names(
            [
                (span.label, was.label)
                for new, old in pairs
                for span in new.slots
                for was in old.slots
                if (span.start, span.end) == (was.start, was.end)
            ],
            {s.label for e in now for s in e.slots} & {s.label for e in before for s in e.slots},
        )
        learned = {
            (e.text, e.intent, *((s.start, s.end, s.label) for s in e.slots)) for e in before
        }

        def is_learned(example: Example) -> bool:
            spans = ((span.start, span.end, labels.get(span.label)) for span in example.slots)
            intent = example.intent
            return intent in intents and (example.text, intents[intent], *spans) in learned

        return cls(examples=[e for e in now if not is_learned(e)], earlier_labels=labels)


def _earlier_names(pairs: Iterable[tuple[Name, Name]], in_both: set[Name]) -> dict[Name, Name]:
    """From each name to the one that it most often replaces, one to one.

    So of names that were merged or split, only the larger part counts as renamed.
    """
    earlier: dict[Name, Name] = {}
    taken = set()
    for new, old in [*dict(Counter(pairs).most_common()), *((name, name) for name in in_both)]:
        if new not in earlier and old not in taken:
            earlier[new] = old
            taken.add(old)
    return earlier

"""The faults that need no model: texts that repeat, conflict, or leak from test into training."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from framevec.data import Dataset, Example
from framevec.data.dataset import outermost
from framevec.data.repeats import by_context, same_texts
from framevec.data.text import fold
from framevec.runtime.results import Hit
from framevec.tasks.auditing.findings import Finding, Kind

SCORES: dict[Kind, float] = {"conflict": 0.9, "leak": 0.7, "repeat": 0.2}
"""All three are certain, so their scores follow the harm that they do."""


def copies(examples: Iterable[Example], dataset: Dataset) -> list[list[Example]]:
    """The groups of examples that should agree: one text, language and dialogue context."""
    return [group for same in same_texts(examples) for group in by_context(same, dataset)]


def meaning(example: Example) -> tuple[object, object]:
    """The intent and the slots, in a form that is equal for copies which agree."""
    slots = sorted((span.label, fold(example.covered(span))) for span in outermost(example.slots))
    return example.intent, tuple(slots)


def findings_among(same: list[Example]) -> Iterator[Finding]:
    """The repeats, conflicts and leaks in one group of `copies`."""
    counts = Counter(map(meaning, same))
    usual = max(same, key=lambda example: counts[meaning(example)])
    trained = next((example for example in same if example.split != "test"), None)
    firsts: dict[object, Example] = {}
    for example in same:
        first = firsts.setdefault((meaning(example), example.split == "test"), example)
        if first is not example:
            yield _finding("repeat", example, first, "It repeats", "delete")
            continue
        if meaning(example) != meaning(usual):
            same_offsets = usual.text.lower() == example.text.lower()
            agreed = replace(
                example, intent=usual.intent, slots=(usual if same_offsets else example).slots
            )
            reason = f"The same text is {usual.frame} at"
            yield _finding(
                "conflict", example, usual, reason, None if agreed == example else agreed
            )
        if trained and example.split == "test":
            reason = "This test example is also trained on, at"
            yield _finding("leak", example, trained, reason, "delete")


def _finding(
    kind: Kind,
    example: Example,
    other: Example,
    reason: str,
    suggestion: Example | Literal["delete"] | None,
) -> Finding:
    return Finding(
        kind=kind,
        example=example,
        score=SCORES[kind],
        reason=f"{reason} {other.source or 'another example'}.",
        suggestion=suggestion,
        neighbours=(Hit.of(other, 1.0),),
    )

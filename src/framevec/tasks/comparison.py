"""Two evaluations side by side: two models, or a model and an earlier run."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from framevec.data import DataError, Example, Frame
from framevec.data.renaming import joined_intents
from framevec.runtime.intents import means_out_of_scope
from framevec.tasks.evaluation.evaluate import Evaluation, matches, voted_right
from framevec.tasks.evaluation.metrics import mcnemar
from framevec.tasks.evaluation.outcome import Outcome, key_of

MAX_RENAMINGS = 1000
"""How many earlier spellings of one example's frame are looked for in a baseline."""

_MEASURES: dict[str, Callable[[Outcome], bool]] = {
    "intent_accuracy": lambda outcome: outcome.intent_right,
    "exact_match": lambda outcome: outcome.exact,
    "text_joint@1": lambda outcome: matches(outcome, outcome.near_text[:1])[2],
    "frame_joint@1": lambda outcome: matches(outcome, outcome.near_frame[:1])[2],
    "vote@5": lambda outcome: voted_right(outcome, 5),
}


class Difference(NamedTuple):
    """Two models' scores on one measure, and the p-value of their difference."""

    first: float
    second: float
    only_first: int
    """How many utterances the first model alone gets right."""
    only_second: int
    p_value: float


def compare(first: Evaluation, second: Evaluation) -> dict[str, Difference]:
    """McNemar's paired test on each measure, for two models scored on the same examples."""
    if [o.key for o in first.outcomes] != [o.key for o in second.outcomes]:
        raise DataError("A paired test needs both models scored on the same examples.")
    pairs = [
        pair
        for pair in zip(first.outcomes, second.outcomes, strict=True)
        if not any(outcome.is_probe for outcome in pair)
    ]
    differences = {}
    for name, is_right in _MEASURES.items():
        if not pairs or None in (getattr(first, name, 0), getattr(second, name, 0)):
            continue
        rights = [(is_right(one), is_right(other)) for one, other in pairs]
        one, other = (sum(column) / len(rights) for column in zip(*rights, strict=True))
        alone = rights.count((True, False)), rights.count((False, True))
        differences[name] = Difference(one, other, *alone, mcnemar(*alone))
    return differences


@dataclass(frozen=True)
class Changes:
    """What a model does differently from a baseline, on the examples that both were scored on."""

    broke: list[Outcome]
    mended: list[Outcome]
    lost_intents: list[str]
    """Those that the baseline answered, and that the model lacks or no longer recognises at all."""
    new: int
    """How many examples the baseline does not have."""
    max_broken: int | None = None

    def __repr__(self) -> str:
        counts = f"{len(self.broke)} broke, {len(self.mended)} mended"
        return f"<Changes: {counts}, {len(self.lost_intents)} intents lost>"

    @property
    def is_regression(self) -> bool:
        """Whether an intent is lost, or more broke than `max_broken`, or else than were mended."""
        allowed = len(self.mended) if self.max_broken is None else self.max_broken
        return bool(self.lost_intents) or len(self.broke) > allowed

    def to_json(self) -> dict[str, Any]:
        """A record in plain JSON types."""
        return {
            "regression": self.is_regression,
            "broke": [outcome.to_json() for outcome in self.broke],
            "mended": [outcome.to_json() for outcome in self.mended],
            "lost_intents": self.lost_intents,
            "new": self.new,
        }


def changes_since(
    baseline: str | Path, evaluation: Evaluation, *, max_broken: int | None = None
) -> Changes:
    """Compare an evaluation with the earlier `eval --json` output in the file `baseline`.

    Examples are matched by text and frame, also if intents or slots have been renamed since.
    """
    try:
        old = json.loads(Path(baseline).read_bytes())
        pairs = list(_paired(old, evaluation.outcomes))
        if not old.get("refusals_are_errors"):
            pairs = _without_unknown_refusals(pairs, old["scope"]["kept"] or 0)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DataError(f"{baseline} is not the output of `framevec eval --json`.") from None
    if not pairs:
        raise DataError(f"{baseline} was made from other data: it has none of these examples.")
    broke = [outcome for outcome, was_right in pairs if was_right and not outcome.right]
    return Changes(
        broke=broke,
        mended=[outcome for outcome, was_right in pairs if outcome.right and not was_right],
        lost_intents=_lost_intents(broke, evaluation.outcomes),
        new=len(evaluation.outcomes) - len(pairs),
        max_broken=max_broken,
    )


def _paired(old: dict[str, Any], outcomes: list[Outcome]) -> Iterator[tuple[Outcome, bool]]:
    """Each outcome whose example the baseline has, and whether it was right there."""
    was_right = {error["key"]: False for error in old["errors"]} | dict.fromkeys(
        old["passed"], True
    )
    examples = [outcome.example for outcome in outcomes]

    def gone(kind: str, present: set[str | None]) -> list[str]:
        return [name for name, row in old[kind].items() if row["support"] and name not in present]

    intents = gone("intents", {example.intent for example in examples})
    labels = gone("slots", {str(span.label) for example in examples for span in example.slots})
    slots = Frame.parse(f"({', '.join(labels)})").slots

    def keys(example: Example) -> Iterator[str]:
        """Its own key, then those with names that only the baseline has in place of its own."""
        spans = (
            [span, *(replace(slot, value=span.value) for slot in slots)] for span in example.slots
        )
        frames = (
            Frame(name, named) for named in product(*spans) for name in [example.intent, *intents]
        )
        return (key_of(example.text, frame) for frame in islice(frames, MAX_RENAMINGS))

    for outcome in outcomes:
        if key := next(filter(was_right.__contains__, keys(outcome.example)), None):
            yield outcome, was_right[key]


def _without_unknown_refusals(
    pairs: list[tuple[Outcome, bool]], kept: float
) -> list[tuple[Outcome, bool]]:
    """Release 0.4.0 recorded the share of in-scope texts that it kept, but not which it refused.

    So that many of today's refusals, the least familiar first, are taken to be unchanged.
    """
    inside = [outcome for outcome, _ in pairs if not means_out_of_scope(outcome.example.intent)]
    refused = sorted((o for o in inside if o.wrongly_refused), key=lambda o: o.parse.familiarity)
    excused = set(map(id, refused[: round((1 - kept) * len(inside))]))

    def is_unchanged(outcome: Outcome) -> bool:
        # It also failed an out-of-scope text that was refused under another intent's name.
        misnamed = outcome.right and not outcome.exact and not outcome.is_probe
        return misnamed or (outcome.exact and id(outcome) in excused)

    return [(o, o.right if is_unchanged(o) else was_right) for o, was_right in pairs]


def _lost_intents(broke: list[Outcome], outcomes: list[Outcome]) -> list[str]:
    """Any retraining flips single examples, so an intent that the model has needs two to break."""
    recognised = {o.example.intent for o in outcomes if o.intent_right and not o.wrongly_refused}
    broken = Counter(outcome.example.intent for outcome in broke)
    # A model needs no joined intent to answer its parts.
    lacked = {o.example.intent for o in broke if not o.in_training[0]}
    lost = {n for n in broken if broken[n] > 1 or (n in lacked and not joined_intents(n)[1:])}
    return sorted(name for name in lost - recognised if name and not means_out_of_scope(name))

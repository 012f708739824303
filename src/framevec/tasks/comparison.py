"""Two evaluations side by side: two models, or a model and an earlier run."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from framevec.data import DataError
from framevec.tasks.evaluation.evaluate import Evaluation, matches, voted_right
from framevec.tasks.evaluation.metrics import mcnemar
from framevec.tasks.evaluation.outcome import Outcome

_MEASURES: dict[str, Callable[[Outcome], bool]] = {
    "intent_accuracy": lambda outcome: outcome.intent_right,
    "exact_match": lambda outcome: outcome.right,
    "text_joint@1": lambda outcome: matches(outcome, outcome.near_text[:1])[2],
    "frame_joint@1": lambda outcome: matches(outcome, outcome.near_frame[:1])[2],
    "vote@5": lambda outcome: voted_right(outcome, 5),
}


class Difference(NamedTuple):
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
    broke: list[Outcome]
    mended: list[Outcome]

    @property
    def is_regression(self) -> bool:
        return len(self.broke) > len(self.mended)

    def to_json(self) -> dict[str, Any]:
        return {
            "regression": self.is_regression,
            "broke": [outcome.to_json() for outcome in self.broke],
            "mended": [outcome.to_json() for outcome in self.mended],
        }


def changes_since(baseline: str | Path, evaluation: Evaluation) -> Changes:
    """What changed since the run whose `eval --json` output is in the file `baseline`."""
    try:
        old = json.loads(Path(baseline).read_bytes())
        passed, failed = set(old["passed"]), {error["key"] for error in old["errors"]}
    except (ValueError, KeyError, TypeError):
        raise DataError(f"{baseline} is not the output of `framevec eval --json`.") from None
    outcomes = evaluation.outcomes
    if (passed | failed).isdisjoint(outcome.key for outcome in outcomes):
        raise DataError(f"{baseline} was made from other data: it has none of these examples.")
    broke = [outcome for outcome in outcomes if not outcome.right and outcome.key in passed]
    return Changes(broke, [o for o in outcomes if o.right and o.key in failed])

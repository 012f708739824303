"""Finding the calls in which an LLM disagreed with itself."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset
from framevec.data.calls import Call, Turn, leaves, nested
from framevec.data.logged_calls import turns_of, with_tools
from framevec.data.text import fold
from framevec.runtime.model import Model
from framevec.runtime.results import Hit
from framevec.tasks.auditing.findings import Finding
from framevec.tasks.evaluation.cross_validation import held_out_models
from framevec.tasks.routing.evaluation import Routed, routed
from framevec.tasks.training import TrainOptions

CONFLICT_SCORE = 0.99
MIN_CONFIDENCE = 0.7
SHOWN_NEIGHBOURS = 3

_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")


def disagreements(
    dataset: Dataset, folds: int, progress: Progress, options: TrainOptions
) -> Iterator[Finding]:
    """Turns that got another call than the same text did elsewhere, or than texts like it did.

    The latter are found by routers that were trained on the other folds. Turns that may depend
    on earlier ones are not judged. No finding has a suggestion, since a log is never edited.
    """
    dataset = with_tools(dataset)
    turns = [replace(turn, split=None) for turn in turns_of(dataset)]
    if not turns:
        raise DataError("There are no calls to audit. Give the logs along with the tools.")
    conflicts = [*_conflicts([turn for turn in turns if _stands_alone(turn)])]
    yield from conflicts
    told = {id(finding.example) for finding in conflicts}
    for model, held_out in held_out_models(dataset, turns, folds, progress, options):
        judged = [t for t in turns_of(held_out) if _stands_alone(t) and id(t) not in told]
        for outcome in routed(model, judged, silent):
            yield from _against_the_rest(outcome, model)


def _stands_alone(turn: Turn) -> bool:
    return not (turn.in_history or (turn.is_follow_up and not turn.calls))


def _conflicts(turns: Sequence[Turn]) -> Iterator[Finding]:
    by_text: dict[str, list[Turn]] = {}
    for turn in turns:
        by_text.setdefault(fold(turn.text), []).append(turn)
    for same in (same for same in by_text.values() if len(same) > 1):
        is_one_time = len({turn.now for turn in same}) == 1 and same[0].now is not None
        meanings = [_meaning(turn, is_one_time) for turn in same]
        commonest = Counter(meanings).most_common(1)[0][0]
        usual = same[meanings.index(commonest)]
        for turn, meaning in zip(same, meanings, strict=True):
            if meaning != commonest:
                yield Finding(
                    kind="conflict",
                    example=turn,
                    score=CONFLICT_SCORE,
                    reason=f"The LLM chose {_spelled(turn.calls)}, and for the same text "
                    f"{_spelled(usual.calls)} at {usual.source or 'another turn'}.",
                    neighbours=(Hit.of(usual, 1.0),),
                    subject=f"{turn.text} {_spelled(turn.calls)}",
                )


def _meaning(turn: Turn, with_dates: bool) -> frozenset[Call]:
    """The calls, less the dates, which rightly vary with the day."""

    def steady(value: Any) -> Any:
        return "" if not with_dates and _DATE.match(str(value)) else value

    return frozenset(
        Call(call.name, nested((path, steady(value)) for path, value in leaves(call.arguments)))
        for call in turn.calls
    )


def _against_the_rest(outcome: Routed, model: Model) -> Iterator[Finding]:
    turn, route = outcome
    expected, score = route.guess, route.confidence
    if route.reason == "no_tool":
        expected, score = [], (1 - sum(guess.confidence for guess in route.ranking)) ** 2
    elif not outcome.is_answered_at(0):
        return
    if score >= MIN_CONFIDENCE and not turn.has_calls(expected):
        is_same_tool = [call.name for call in turn.calls] == [call.name for call in expected]
        yield Finding(
            kind="slot" if is_same_tool else "intent",
            example=turn,
            score=score,
            reason=f"The LLM chose {_spelled(turn.calls)}, and its other calls point to "
            f"{_spelled(expected)}.",
            neighbours=tuple(model.search(turn.text, SHOWN_NEIGHBOURS)),
            subject=f"{turn.text} {_spelled(turn.calls)}",
        )


def _spelled(calls: Sequence[Call]) -> str:
    return " and ".join(map(str, calls)) or "no tool"

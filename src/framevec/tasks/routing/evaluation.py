"""Scoring a router on logs: the share of calls that it answers, and how many of those rightly."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.data.calls import Turn
from framevec.data.logged_calls import turns_of, with_tools
from framevec.formats.in_memory import Data, as_dataset
from framevec.runtime.model import Model
from framevec.runtime.routing.route import Route
from framevec.tasks.evaluation.cross_validation import held_out_models
from framevec.tasks.evaluation.metrics import share
from framevec.tasks.training import TrainOptions

log = logging.getLogger(__name__)

THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98)
SHORTLIST = 3


class Routed(NamedTuple):
    """A logged turn, and the router's answer to its text."""

    turn: Turn
    route: Route

    @property
    def is_right(self) -> bool:
        """Whether the router's best guess is what the LLM called."""
        return bool(self.turn.calls) and self.turn.has_calls(self.route.guess)

    def is_answered_at(self, threshold: float) -> bool:
        """Whether the router would answer with this threshold."""
        return self.route.confidence >= threshold and self.route.confidence > 0

    def to_json(self) -> dict[str, Any]:
        """The route's record, with the logged calls and their source."""
        source = self.turn.source and self.turn.source._asdict()
        logged = [call.to_json() for call in self.turn.calls]
        return self.route.to_json() | {"logged": logged, "source": source}


class Answers(NamedTuple):
    """The share of some logged calls that is answered, and the share of answers that is right."""

    calls: int
    answered: float | None
    precision: float | None


@dataclass(frozen=True, repr=False)
class RouteEvaluation:
    """A router's scores. Each is a fraction, or None where there is nothing to measure."""

    outcomes: list[Routed]
    threshold: float

    def __repr__(self) -> str:
        return f"RouteEvaluation(answered={self.answered}, precision={self.precision})"

    @property
    def _called(self) -> list[Routed]:
        return [outcome for outcome in self.outcomes if outcome.turn.calls]

    @property
    def answered(self) -> float | None:
        """The share of the turns with a call that the router answers."""
        return share(bool(outcome.route.calls) for outcome in self._called)

    @property
    def precision(self) -> float | None:
        """The share of answers that are exactly right. One to a turn with no call is wrong."""
        return share(outcome.is_right for outcome in self.outcomes if outcome.route.calls)

    @property
    def exact_match(self) -> float | None:
        """The share of calls that it would get exactly right if it had to answer always."""
        return share(outcome.is_right for outcome in self._called)

    @property
    def tool_accuracy(self) -> float | None:
        """The same for the names of the tools alone."""
        return share(
            Counter(call.name for call in turn.calls) == Counter(call.name for call in route.guess)
            for turn, route in self._called
        )

    @property
    def shortlisted(self) -> float | None:
        """How often the first three of `ranking` have the tools that were called."""
        return share(
            {call.name for call in turn.calls} <= {name for name, _ in route.ranking[:SHORTLIST]}
            for turn, route in self._called
        )

    @property
    def no_tool_refused(self) -> float | None:
        """The share of the turns with no call that are left to the LLM."""
        return share(not route.calls for turn, route in self.outcomes if not turn.calls)

    @property
    def summary(self) -> dict[str, float | None]:
        """The main scores by name."""
        names = ("answered", "precision", "exact_match", "tool_accuracy", "shortlisted")
        return {name: getattr(self, name) for name in (*names, "no_tool_refused")}

    @property
    def tools(self) -> dict[str, Answers]:
        """By tool. Its precision is that of the answers which name it."""
        logged: dict[str, list[bool]] = {}
        given: dict[str, list[bool]] = {}
        for outcome in self.outcomes:
            for name in {call.name for call in outcome.turn.calls}:
                logged.setdefault(name, []).append(bool(outcome.route.calls))
            for name in {call.name for call in outcome.route.calls}:
                given.setdefault(name, []).append(outcome.is_right)
        return {
            name: Answers(len(own := logged.get(name, [])), share(own), share(given.get(name, [])))
            for name in sorted({*logged, *given})
        }

    @property
    def trade_offs(self) -> dict[float, Answers]:
        """By threshold, the model's own among them."""
        return {
            threshold: Answers(
                calls=len(self._called),
                answered=share(outcome.is_answered_at(threshold) for outcome in self._called),
                precision=share(o.is_right for o in self.outcomes if o.is_answered_at(threshold)),
            )
            for threshold in sorted({*THRESHOLDS, self.threshold})
        }

    @property
    def reasons(self) -> dict[str, int]:
        """How often each reason left a turn with a call to the LLM."""
        return dict(Counter(r.reason for _, r in self._called if r.reason).most_common())

    @property
    def errors(self) -> list[Routed]:
        """The wrong answers, the most confident first."""
        wrong = (each for each in self.outcomes if each.route.calls and not each.is_right)
        return sorted(wrong, key=lambda outcome: -outcome.route.confidence)

    def to_json(self) -> dict[str, Any]:
        """The object that `eval --json` prints."""
        return {
            "turns": len(self.outcomes),
            "calls": len(self._called),
            "threshold": self.threshold,
            **self.summary,
            "tools": {name: answers._asdict() for name, answers in self.tools.items()},
            "trade_offs": [{"threshold": t} | row._asdict() for t, row in self.trade_offs.items()],
            "reasons": self.reasons,
            "errors": [outcome.to_json() for outcome in self.errors],
        }


def evaluate_routes(model: Model, logs: Data, *, progress: Progress = silent) -> RouteEvaluation:
    """Score a router against the calls that an LLM made. Each text is routed at its own time.

    >>> evaluate_routes(model, framevec.read("calls.jsonl"))
    RouteEvaluation(answered=0.7, precision=0.97)
    """
    stored = model.pipeline.router.stored
    turns = turns_of(with_tools(as_dataset(logs), stored.tools))
    turns = [turn for turn in turns if turn.split == "test"] or turns
    if not turns:
        raise DataError("There is nothing to score against: the logs have no turn for these tools.")
    return RouteEvaluation([*routed(model, turns, progress)], stored.threshold)


def cross_validate_routes(
    logs: Data, folds: int = 5, *, progress: Progress = silent, **options: Unpack[TrainOptions]
) -> RouteEvaluation:
    """Route each turn with a model trained on the other folds. `options` go to `train`."""
    dataset, outcomes, thresholds = with_tools(as_dataset(logs)), list[Routed](), []
    examples = dataset.for_training()
    for model, held_out in held_out_models(dataset, examples, folds, progress, options):
        outcomes += routed(model, turns_of(held_out), silent)
        thresholds.append(model.pipeline.router.stored.threshold)
    return RouteEvaluation(outcomes, sum(thresholds) / folds)


def routed(model: Model, turns: Sequence[Turn], progress: Progress) -> Iterator[Routed]:
    """Each turn with its route, but for those that have a date and do not say when they were."""
    router = model.pipeline.router
    judged = [turn for turn in turns if router.stored.can_judge(turn)]
    if undated := len(turns) - len(judged):
        log.warning(f"{undated:,} calls have a date but no timestamp, so they are not scored.")
    for done, (turn, drafts) in enumerate(zip(judged, router.drafts_of_turns(judged), strict=True)):
        yield Routed(turn, router.decide(turn.text, drafts))
        progress("Routing", done + 1, len(judged))

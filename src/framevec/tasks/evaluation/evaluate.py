"""Scoring a model on labelled examples: as a parser, as a search, and on what it refuses."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Example
from framevec.data.logged_calls import turns_of
from framevec.formats.in_memory import Data, as_dataset
from framevec.runtime.intents import means_out_of_scope
from framevec.runtime.model import Model
from framevec.tasks.evaluation import metrics
from framevec.tasks.evaluation.metrics import Scores, share
from framevec.tasks.evaluation.outcome import Meaning, Outcome, outcomes_of

log = logging.getLogger(__name__)

MATCHES = ("intent", "slots", "joint")
HIT_RANKS = (1, 5)
VOTERS = (1, 3, 5, 10, 40)
THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_PLAIN_FIELDS = (
    *("intent_accuracy", "slot_f1", "exact_match", "threshold", "scope", "search", "votes"),
    *("calibration_error", "traffic_calibration_error", "frame_calibration_error"),
)


class Confusion(NamedTuple):
    """How often one intent was read as another."""

    expected: str
    found: str | None
    times: int


class TradeOff(NamedTuple):
    """At one threshold, the shares of all utterances that are refused, or answered wrongly."""

    threshold: float
    refused: float
    wrong: float


def evaluate(model: Model, data: Data, *, progress: Progress = silent) -> "Evaluation":
    """Score a model on labelled examples. If some are marked as test, only those are scored.

    scores = framevec.evaluate(model, framevec.read("test.yml"))
    print(scores.exact_match, scores.errors[:3])
    """
    examples = scored_examples(as_dataset(data, known=model.examples))
    return Evaluation(list(outcomes_of(model, examples, progress)), model.threshold)


def scored_examples(data: Data) -> list[Example]:
    """The test split if the data has one, or else all of it."""
    examples = as_dataset(data).flattened()
    if turns_of(examples):
        raise DataError("These are logs of tool calls. Score them with `framevec.evaluate_routes`.")
    if 0 < len(tests := [e for e in examples if e.split == "test"]) < len(examples):
        log.info(
            "Scoring the %d of %d examples that are marked as test.", len(tests), len(examples)
        )
        examples = tests
    if not any(example.intent is not None or example.slots for example in examples):
        raise DataError("There is nothing to score against: no example has an intent or a slot.")
    return examples


@dataclass(frozen=True, repr=False)
class Evaluation:
    """A model's scores. Each is a fraction, or None where there is nothing to measure."""

    outcomes: list[Outcome]
    threshold: float

    def __repr__(self) -> str:
        names = ("intent_accuracy", "slot_f1", "exact_match")
        return f"Evaluation({', '.join(f'{name}={getattr(self, name)}' for name in names)})"

    @cached_property
    def _answerable(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.is_probe]

    @cached_property
    def _with_intent(self) -> list[Outcome]:
        return [outcome for outcome in self._answerable if outcome.example.intent is not None]

    @cached_property
    def _slot_scores(self) -> tuple[Scores, dict[str, Scores]]:
        return metrics.class_scores(o.spans for o in self._answerable if o.has_spans)

    @property
    def summary(self) -> dict[str, float]:
        """The main scores that could be measured, by their names in words."""
        scope, has_probes = self.scope, len(self._answerable) < len(self.outcomes)
        scores = {
            "intent accuracy": self.intent_accuracy,
            "slot F1": self.slot_f1,
            "exact match": self.exact_match,
            "calibration error": self.calibration_error,
            "calibration error, all traffic": self.traffic_calibration_error
            if has_probes
            else None,
            "frame calibration error": self.frame_calibration_error,
            "in scope, kept": scope["kept"],
            "out of scope, refused": scope["refused"],
            "out of scope, AUROC": scope["auroc"],
        }
        return {name: score for name, score in scores.items() if score is not None}

    @property
    def intent_accuracy(self) -> float | None:
        """How often the best guess is the right intent, whether or not it is in scope."""
        return share(outcome.intent_right for outcome in self._with_intent)

    @property
    def slot_f1(self) -> float | None:
        """Micro-averaged F1 over spans, as in CoNLL-2003: the label and both edges must match."""
        return self._slot_scores[0].f1 if self.slots else None

    @property
    def exact_match(self) -> float | None:
        """How often the intent and all spans are right, whether or not the parse is in scope."""
        if any(o.example.slots and not o.has_spans for o in self._answerable):
            return None
        return share(outcome.exact for outcome in self._answerable)

    @property
    def intents(self) -> dict[str, Scores]:
        """Precision, recall and F1 of each intent."""
        pairs = ((o.example.intent, o.found_intent) for o in self._with_intent)
        return metrics.class_scores(
            ({(expected or "", 0)}, {(found, 0)} if found else set()) for expected, found in pairs
        )[1]

    @property
    def slots(self) -> dict[str, Scores]:
        """Precision, recall and F1 of each slot label."""
        return self._slot_scores[1]

    @property
    def confusions(self) -> list[Confusion]:
        """Each pair of an intent and what it was taken for, commonest first."""
        wrong = [outcome for outcome in self._with_intent if not outcome.intent_right]
        pairs = Counter((o.example.intent or "", o.found_intent) for o in wrong)
        return [Confusion(*pair, times) for pair, times in pairs.most_common()]

    @property
    def errors(self) -> list[Outcome]:
        """The wrong parses and the refusals of in-scope texts, the most confident first."""
        wrong = (outcome for outcome in self.outcomes if not outcome.right)
        return sorted(wrong, key=lambda outcome: -outcome.parse.confidence)

    @property
    def search(self) -> dict[str, dict[str, float | None]]:
        """Precision@K of Jung (2020): how often the K nearest training examples have a match."""
        outcomes = self._answerable
        rates = {
            f"{query}@{k}": [matches(o, getattr(o, f"near_{query}")[:k]) for o in outcomes]
            for k in HIT_RANKS
            for query in ("text", "frame")
        }
        rates["ceiling"] = [outcome.in_training for outcome in outcomes]
        return {
            name: {kind: share(row[at] for row in rows) for at, kind in enumerate(MATCHES)}
            for name, rows in rates.items()
        }

    @property
    def votes(self) -> dict[int, float | None]:
        """Intent accuracy when the K nearest training examples vote."""
        return {k: share(voted_right(o, k) for o in self._with_intent) for k in VOTERS}

    @property
    def calibration_error(self) -> float | None:
        """The expected calibration error of `confidence`, on the texts of `intent_accuracy`."""
        return _calibration_error((o.parse.confidence, o.intent_right) for o in self._with_intent)

    @property
    def traffic_calibration_error(self) -> float | None:
        """The same with out-of-scope texts, for which any in-scope intent is a wrong one."""

        def is_right(o: Outcome) -> bool:
            return means_out_of_scope(o.parse.intent) if o.is_probe else o.intent_right

        labelled = (outcome for outcome in self.outcomes if outcome.example.intent is not None)
        return _calibration_error((o.parse.confidence, is_right(o)) for o in labelled)

    @property
    def frame_calibration_error(self) -> float | None:
        """The expected calibration error of `frame_confidence`, against exact match."""
        if self.exact_match is None:
            return None
        return _calibration_error((o.frame_confidence, o.exact) for o in self._answerable)

    @property
    def scope(self) -> dict[str, float | None]:
        """In-scope utterances kept, out-of-scope ones refused, and how well the two separate."""
        inside = [o.parse for o in self.outcomes if not means_out_of_scope(o.example.intent)]
        outside = [o.parse for o in self.outcomes if means_out_of_scope(o.example.intent)]
        scores = [
            [0.0 if means_out_of_scope(parse.intent) else parse.familiarity for parse in parses]
            for parses in (inside, outside)
        ]
        return {
            "kept": share(parse.in_scope for parse in inside),
            "refused": share(not parse.in_scope for parse in outside),
            "auroc": metrics.auroc(*scores) if inside and outside else None,
        }

    @property
    def trade_offs(self) -> list[TradeOff]:
        """Refusals against wrong intents, at the model's threshold and others."""
        rows, total = [], len(self.outcomes)
        offered = [o for o in self.outcomes if not means_out_of_scope(o.parse.intent)]
        for threshold in sorted({*THRESHOLDS, self.threshold}):
            answered = [o for o in offered if o.parse.familiarity >= threshold]
            wrong = sum(not outcome.intent_right for outcome in answered)
            rows.append(TradeOff(threshold, 1 - len(answered) / total, wrong / total))
        return rows

    def to_json(self) -> dict[str, Any]:
        """What `eval --json` prints, which is also a baseline for later runs."""
        return {name: getattr(self, name) for name in _PLAIN_FIELDS} | {
            "utterances": len(self.outcomes),
            "trade_offs": [row._asdict() for row in self.trade_offs],
            "intents": {name: scores._asdict() for name, scores in self.intents.items()},
            "slots": {name: scores._asdict() for name, scores in self.slots.items()},
            "confusions": [confusion._asdict() for confusion in self.confusions],
            "errors": [outcome.to_json() | {"key": outcome.key} for outcome in self.errors],
            "refusals_are_errors": True,
            "passed": [outcome.key for outcome in self.outcomes if outcome.right],
        }


def _calibration_error(pairs: Iterable[tuple[float, bool]]) -> float | None:
    columns = list(zip(*pairs, strict=True))
    return metrics.calibration_error(columns[0], columns[1]) if columns else None


def matches(outcome: Outcome, neighbours: list[Meaning]) -> tuple[bool, bool, bool]:
    """Whether any neighbour has the example's intent, its slot pattern, and both at once."""
    intent, pattern = outcome.example.intent, outcome.example.frame.pattern
    return (
        any(intent == other for other, _ in neighbours),
        any(pattern == other for _, other in neighbours),
        (intent, pattern) in neighbours,
    )


def voted_right(outcome: Outcome, voters: int) -> bool:
    """Whether a majority vote of the nearest training examples gives the right intent."""
    voted = metrics.vote([intent for intent, _ in outcome.near_text[:voters]])
    return voted == outcome.example.intent

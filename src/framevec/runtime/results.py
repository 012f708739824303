"""What a model answers."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from framevec.data import Example, Frame, Source, Span


class Guess(NamedTuple):
    intent: str | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Parse:
    text: str
    intent: str | None
    """The best guess, even where `in_scope` is false."""
    confidence: float
    in_scope: bool
    slots: tuple[Span, ...]
    ranking: tuple[Guess, ...]
    familiarity: float
    """How near the text is to its intent's examples. `in_scope` holds it to a threshold."""

    @property
    def frame(self) -> Frame:
        return Frame(self.intent, self.slots)

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "in_scope": self.in_scope,
            "slots": [span.to_json() for span in self.slots],
            "ranking": [{"intent": name, "confidence": odds} for name, odds in self.ranking],
            "familiarity": self.familiarity,
        }


@dataclass(frozen=True, slots=True)
class Hit(Example):
    """An example that a search found, with its cosine to the query."""

    score: float = 0.0

    @staticmethod
    def of(example: Example, score: float) -> "Hit":
        text, intent, slots, source = example.text, example.intent, example.slots, example.source
        return Hit(text, intent, slots, source, example.language, example.split, score=score)

    def to_json(self) -> dict[str, Any]:
        source = self.source._asdict() if self.source else None
        return Example.to_json(self) | {"score": self.score, "source": source}


@dataclass(frozen=True, slots=True)
class LogHit(Hit):
    """A line of an index, with the model's labels. Its source is where it first occurs."""

    confidence: float = 0.0
    in_scope: bool = True
    count: int = 1
    """How often the logs have it."""

    @staticmethod
    def of_line(parse: Parse, source: Source, count: int, score: float) -> "LogHit":
        evidence = score, parse.confidence, parse.in_scope, count
        return LogHit(parse.text, parse.intent, parse.slots, source, None, None, *evidence)

    def to_json(self) -> dict[str, Any]:
        evidence = {name: getattr(self, name) for name in ("confidence", "in_scope", "count")}
        return Hit.to_json(self) | evidence | {"labelled_by": "model"}


@dataclass(frozen=True, slots=True)
class Ranked:
    """A frame, with the probability that it is what a text means."""

    index: int
    """Its place among the candidates as they were given."""
    frame: Frame
    score: float
    reasons: tuple[str, ...] = ()
    """Where it differs from what the model reads in the text."""

    def to_json(self) -> dict[str, Any]:
        record = {"index": self.index, "frame": str(self.frame), "score": self.score}
        return record | {"reasons": list(self.reasons)}

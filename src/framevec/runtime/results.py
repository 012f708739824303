"""What a model answers."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from framevec.data import Example, Frame, Source, Span

_EVIDENCE = "confidence", "in_scope", "frame_confidence", "negated", "requests"


class Guess(NamedTuple):
    """An intent, and the probability that it is the one meant."""

    intent: str | None
    confidence: float


class _HasFrame:
    __slots__: tuple[str, ...] = ()
    intent: str | None
    slots: tuple[Span, ...]
    frame_confidence: float
    in_scope: bool
    negated: bool

    @property
    def frame(self) -> Frame:
        """The intent and the slots, without their places."""
        return Frame(self.intent, self.slots)

    def slot(self, label: str) -> Span | None:
        """The first slot with this name, or with this name and role, such as "city:to"."""
        return next((s for s in self.slots if label in (s.name, str(s.label))), None)

    def __repr__(self) -> str:
        remark = " negated" if self.negated else "" if self.in_scope else " out of scope"
        return f"<{type(self).__name__} {self.frame} {self.frame_confidence:.2f}{remark}>"

    def to_json(self) -> dict[str, Any]:
        """A record with every field, in plain JSON types."""
        return {name: _plain(getattr(self, name)) for name in self.__slots__}


def _plain(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    return [item._asdict() if isinstance(item, Guess) else item.to_json() for item in value]


@dataclass(frozen=True, slots=True, repr=False, kw_only=True)
class Request(_HasFrame):
    """One request within a text. Its fields mean what those of a `Parse` do."""

    start: int
    end: int
    intent: str | None
    slots: tuple[Span, ...]
    """Their offsets count in the whole text."""
    confidence: float
    frame_confidence: float
    in_scope: bool
    negated: bool


@dataclass(frozen=True, slots=True, repr=False)
class Parse(_HasFrame):
    """What a text means. With several requests, the fields are those of the first in scope."""

    text: str
    intent: str | None = None
    """The best guess, even where `in_scope` is false."""
    confidence: float = 0.0
    """The probability that the intent is right."""
    in_scope: bool = False
    """Whether the bot should act on this. If not, it should fall back."""
    slots: tuple[Span, ...] = ()
    ranking: tuple[Guess, ...] = ()
    """The likeliest intents, best first."""
    familiarity: float = 0.0
    """How near the text is to its intent's examples. `in_scope` holds it to a threshold."""
    frame_confidence: float = 0.0
    """The probability that the intent and every slot are right."""
    negated: bool = False
    """The user says not to do `intent`. Such a parse is never in scope."""
    requests: tuple[Request, ...] = ()
    """Each request of the text, in order. A blank text has none."""


@dataclass(frozen=True, slots=True, repr=False)
class Hit(Example):
    """An example that a search found, with its cosine to the query."""

    score: float = 0.0

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r} {self.frame} {self.score:.2f}>"

    @staticmethod
    def of(example: Example, score: float) -> "Hit":
        """An example as a hit with this score."""
        return Hit(**{f.name: getattr(example, f.name) for f in fields(Example)}, score=score)

    def to_json(self) -> dict[str, Any]:
        """The example's record, with the score and the source."""
        source = self.source._asdict() if self.source else None
        return Example.to_json(self) | {"score": self.score, "source": source}


@dataclass(frozen=True, slots=True, repr=False)
class LogHit(Hit):
    """A line of an index, with the model's labels. Its source is where it first occurs."""

    confidence: float = 0.0
    in_scope: bool = True
    count: int = 1
    """How often the logs have it."""
    frame_confidence: float = 0.0
    negated: bool = False
    requests: tuple[Request, ...] = ()

    @staticmethod
    def of_line(parse: Parse, source: Source, count: int, score: float) -> "LogHit":
        """A parsed log line as a hit with this score."""
        copied = {name: getattr(parse, name) for name in ("text", "intent", "slots", *_EVIDENCE)}
        return LogHit(**copied, source=source, count=count, score=score)

    def to_json(self) -> dict[str, Any]:
        """The hit's record, with the count and the parse's evidence."""
        evidence = {name: _plain(getattr(self, name)) for name in (*_EVIDENCE, "count")}
        return Hit.to_json(self) | evidence | {"labelled_by": "model"}


@dataclass(frozen=True, slots=True, repr=False)
class Ranked:
    """A frame, with the probability that it is what a text means."""

    index: int
    """Its place among the candidates as they were given."""
    frame: Frame
    score: float
    reasons: tuple[str, ...] = ()
    """Where it differs from what the model reads in the text."""

    def __repr__(self) -> str:
        return f"<Ranked {self.frame} {self.score:.2f}>"

    def to_json(self) -> dict[str, Any]:
        """A record with the frame as its sentence."""
        record = {"index": self.index, "frame": str(self.frame), "score": self.score}
        return record | {"reasons": list(self.reasons)}

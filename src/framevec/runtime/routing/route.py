"""What a router answers."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from framevec.data.calls import Call

Reason = Literal[
    "no_tool",
    "low_confidence",
    "missing_argument",
    "unresolved_value",
    "negation",
    "several_requests",
    "composed_argument",
]


class ToolGuess(NamedTuple):
    """A tool, and the probability that it is the one to call."""

    name: str
    confidence: float


@dataclass(frozen=True, slots=True, repr=False, kw_only=True)
class Route:
    """The calls to make for a text, or the reason to ask the LLM."""

    text: str
    calls: list[Call]
    """Each fits its tool's schema. Empty when the LLM should decide."""
    confidence: float
    """The probability that `guess` is exactly what the LLM would call. 0 if it is ruled out."""
    reason: Reason | None
    """None when there are calls."""
    detail: str | None
    """The reason in words, with the argument or value at fault."""
    ranking: tuple[ToolGuess, ...]
    """The likeliest tools, best first: a shortlist for the LLM's prompt."""
    guess: list[Call]
    """The best guess, also when it is not given as `calls`. Then it may not fit its schema."""

    def __repr__(self) -> str:
        answer = ", ".join(map(str, self.calls)) or f"to the LLM: {self.reason}"
        return f"<Route {answer} {self.confidence:.2f}>"

    def to_json(self) -> dict[str, Any]:
        """A record with every field, in plain JSON types."""
        return {
            "text": self.text,
            "calls": [call.to_json() for call in self.calls],
            "confidence": self.confidence,
            "reason": self.reason,
            "detail": self.detail,
            "ranking": [guess._asdict() for guess in self.ranking],
            "guess": [call.to_json() for call in self.guess],
        }

"""A model's settings, as they are saved. This is the one place that knows of earlier formats."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, fields
from typing import Any, NotRequired, TypedDict

from framevec.data import Label
from framevec.runtime.slots.scorer import Weights
from framevec.runtime.storage import ModelFiles


class TokenizerConfig(TypedDict):
    inside_words: bool
    window: int
    marks_capitals: NotRequired[bool]


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    """Fields that a release added have the default under which an earlier model works."""

    labels: list[Label]
    """Those of the tagger, in the order of its tags. Slots that were merged repeat a label."""
    trained_intents: list[str | None]
    finds_spans: bool
    frame_reader: str
    tokenizers: dict[str, TokenizerConfig]
    training: dict[str, Any]
    """A record of the run, for people and reports. Parsing reads none of it."""
    weights: Weights = field(default_factory=Weights)
    trained_threshold: float | None = None
    language: str | None = None
    finds_requests: bool = False
    """Whether the network tags chat, negation and where requests begin."""
    negation_words: list[str] = field(default_factory=list)
    """Folded units, one of which every negated order has."""
    chat_intents: list[str | None] = field(default_factory=list)
    """Those for "hello", "thanks", "yes" and the like. Beside a request, they are only chat."""
    negative_intents: list[str | None] = field(default_factory=list)
    """Those that a negation can mean, such as `deny` and `unsubscribe`."""

    @classmethod
    def open(cls, files: ModelFiles) -> ModelConfig:
        # Format 2 also has slot priors here, which are now counted from the examples.
        names = {each.name for each in fields(cls)}
        record = {name: value for name, value in files.record("model").items() if name in names}
        record["labels"] = [Label(*label) for label in record["labels"]]
        record["weights"] = Weights(**record.get("weights", {}))
        return cls(**record)

    def store(self, files: ModelFiles) -> None:
        files.put_record("model", asdict(self) | {"weights": self.weights._asdict()})

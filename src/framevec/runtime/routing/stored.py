"""What a router has learned beside its network, as a model stores it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from framevec.data import ModelError
from framevec.data.calls import Turn, leaves, name_of
from framevec.data.schema import Tool
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.routing.words import Classifiers
from framevec.runtime.storage import ModelFiles

PART = "router"
MAX_DESCRIPTION = 300
"""Of a tool's description, this many characters are learned from."""

ABSENT, IN_SPAN, UNKNOWN, FIRST_CONSTANT = range(4)
"""The classes of an argument's classifier: no value, one that a span gives, one that the LLM
wrote from elsewhere, and then each of its constants."""
TODAY = {"$": "today"}
"""The constant that stands for the date of `now`."""


def has_router(files: ModelFiles) -> bool:
    return f"{PART}.json" in files


class Evidence(NamedTuple):
    """What speaks for a whole call. A logistic regression turns it into the confidence."""

    bias: float
    call: float
    """The log odds of the tool, its spans and their values together, by the model's own score."""
    familiarity: float
    """Less the usual one."""
    new_words: float
    """Grows with the words outside spans that the tool's calls lack, and with how rare that is."""
    unused_values: float
    """1 if the text has digits, or a known value of one of the arguments, outside the spans."""


@dataclass(frozen=True, kw_only=True)
class ArgumentModel:
    """How the words of a span become the value of one argument."""

    path: Sequence[str | int]
    is_list: bool
    conversion: str
    trust: float
    """The chance that the conversion gives the LLM's value for words that the logs lack."""
    vague_trust: float
    """The same for words that leave the hour open."""
    known: dict[str, tuple[Any, float]]
    """For words that they have: the value, or None for the converted one, and its chance."""
    constants: list[Any]
    """The values that it may have without a span."""
    writes_null: bool
    """Whether the LLM gives it as null, and does not leave it out."""
    cues: list[str]
    """The stems that bear on its constants."""
    takes_spans_of: list[str]
    """Other tools' arguments that have the same kind of value."""


@dataclass(frozen=True, kw_only=True)
class ToolModel:
    calls: int
    """How many the logs had."""
    composed: list[str]
    """The arguments that the LLM composes. With any, the tool is left to it."""
    usual: frozenset[str]
    """The stems that its texts had."""
    novelty: float
    """The chance that a text for it has another stem outside its spans, by Good and Turing."""
    arguments: dict[str, ArgumentModel]
    classifiers: Classifiers
    """One for each argument, in order."""


@dataclass(frozen=True, kw_only=True)
class Stored:
    tools: dict[str, Tool]
    models: dict[str, ToolModel]
    """Of the tools that have been called."""
    by_words: Classifiers
    """Its classes are no tool, and then those of `models`."""
    language: str
    weights: Evidence
    threshold: float = 1.0
    calibration: dict[str, Any] = field(default_factory=dict)
    """The precision that was asked for, and what held-out calls showed. For people."""

    def can_judge(self, turn: Turn) -> bool:
        """False for a call with a date in a log that does not say which day it was."""
        for call in () if turn.now else turn.calls:
            arguments = self.models[call.name].arguments if call.name in self.models else {}
            for path, _ in leaves(call.arguments):
                own = arguments.get(name_of(path))
                if own and CONVERSIONS[own.conversion].type in ("date", "datetime"):
                    return False
        return True

    @classmethod
    def open(cls, files: ModelFiles) -> Stored:
        if not has_router(files):
            raise ModelError(
                "This model knows no tools, so it cannot route. Train one on tool schemas and "
                "logged calls: framevec train tools.json calls.jsonl -o router"
            )
        record, weights = files.record(PART), files.array(PART)

        def classifiers(features: list[str], start: int, shape: list[int]) -> Classifiers:
            return Classifiers(features, weights[start : start + np.prod(shape)].reshape(shape))

        def tool_model(own: dict[str, Any]) -> ToolModel:
            own["arguments"] = {n: ArgumentModel(**each) for n, each in own["arguments"].items()}
            own["classifiers"] = classifiers(**own["classifiers"])
            own["usual"] = frozenset(own["usual"])
            return ToolModel(**own)

        record["tools"] = {tool["name"]: Tool(**tool) for tool in record["tools"]}
        record["models"] = {name: tool_model(own) for name, own in record["models"].items()}
        record["by_words"] = classifiers(**record["by_words"])
        record["weights"] = Evidence(**record["weights"])
        return cls(**record)

    def store(self, files: ModelFiles) -> None:
        arrays: list[np.ndarray] = []

        def classifiers(own: Classifiers) -> dict[str, Any]:
            start = sum(map(len, arrays))
            arrays.append(own.weights.ravel())
            return {"features": own.features, "start": start, "shape": own.weights.shape}

        def tool_model(own: ToolModel) -> dict[str, Any]:
            arguments = {name: asdict(each) for name, each in own.arguments.items()}
            fitted = {"arguments": arguments, "classifiers": classifiers(own.classifiers)}
            return vars(own) | fitted | {"usual": sorted(own.usual)}

        record = vars(self) | {
            "tools": [tool.to_json() for tool in self.tools.values()],
            "models": {name: tool_model(own) for name, own in self.models.items()},
            "by_words": classifiers(self.by_words),
            "weights": self.weights._asdict(),
        }
        files.put_record(PART, record)
        files.put_array(PART, np.concatenate(arrays).astype(np.float32))

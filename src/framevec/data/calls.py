"""Tool calls, and the turns of a chat log in which an LLM made them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from framevec.data.example import Example

NO_TOOL = "out_of_scope"
"""The intent of a text for which the LLM called no tool."""
MAX_TURN_CHARACTERS = 10_000
"""A longer message is neither learned from nor routed."""

Path = tuple[str | int, ...]
"""The keys and list positions that lead to a value inside a call's arguments."""


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A tool's name and arguments. In comparing calls, null counts as absent and 2.0 as 2."""

    name: str
    arguments: dict[str, Any]

    def __str__(self) -> str:
        pairs = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in self.arguments.items())
        return f"{self.name}({', '.join(pairs)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[str, frozenset[tuple[Path, str]]]:
        return self.name, frozenset((path, spelled(v)) for path, v in leaves(self.arguments))

    def to_json(self) -> dict[str, Any]:
        """A record with `name` and `arguments`."""
        return {"name": self.name, "arguments": self.arguments}


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Turn(Example):
    """A user's message and the calls that the LLM answered it with.

    Its intent is the tool, `NO_TOOL` if there is no call, and None if there are several.
    """

    calls: tuple[Call, ...] = ()
    now: datetime | None = None
    """When it was said, if the log tells."""
    is_follow_up: bool = False
    in_prompt: frozenset[str] = frozenset()
    """The arguments whose values the system prompt has."""
    in_history: frozenset[str] = frozenset()
    """The arguments whose values may have come from earlier turns or tool results."""

    def has_calls(self, calls: Iterable[Call]) -> bool:
        """Whether the LLM made just these calls, in any order."""
        return {*calls} == {*self.calls}


def spelled(value: Any) -> str:
    """A value as JSON, in one spelling for all that are equal."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def name_of(path: Path) -> str:
    """The name of the slot for an argument, such as `address.city` or `items.0.size`."""
    return ".".join(map(str, path))


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """The values inside nested objects, but for nulls. A list without objects is one value."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from leaves(inner, (*path, key))
    elif isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
        for at, item in enumerate(value):
            yield from leaves(item, (*path, at))
    elif value is not None:
        yield path, value


def nested(values: Iterable[tuple[Path, Any]]) -> dict[str, Any]:
    """The arguments that have these leaves. Items win over an empty list in their place."""
    root: dict[Any, Any] = {}
    for path, value in values:
        parent = root
        for key in path[:-1]:
            if not isinstance(parent.get(key), dict):
                parent[key] = {}
            parent = parent[key]
        parent.setdefault(path[-1], value)
    return _with_lists(root)


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value and all(isinstance(key, int) for key in value):
        return [_with_lists(value[at]) for at in sorted(value)]
    return {key: _with_lists(inner) for key, inner in value.items()}

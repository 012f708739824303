"""Tools, as JSON Schema describes them: their arguments, and whether a call fits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import regex

from framevec.data.calls import Call, Path, name_of
from framevec.data.example import Source

Schema = dict[str, Any]

LISTED_OBJECTS = 3
"""Of a list of objects, this many items have their fields as arguments."""
PATTERN_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class Argument:
    """One value of a call, or one list of plain values."""

    path: Path
    types: frozenset[str] = frozenset()
    """JSON Schema's names for the types of the value, or of a list's items. Empty for any."""
    format: str | None = None
    options: tuple[Any, ...] = ()
    """The values of an enum or a boolean."""
    default: Any = None
    is_list: bool = False
    is_required: bool = False
    """Whether the object that holds it must have it."""
    is_nullable: bool = False

    @cached_property
    def name(self) -> str:
        return name_of(self.path)


@dataclass(frozen=True, repr=False)
class Tool:
    """A function that an LLM may call. `parameters` is its JSON Schema, with no `$ref` left."""

    name: str
    description: str = ""
    parameters: Schema = field(default_factory=dict)
    source: Source | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Tool {self.name}({', '.join(self.arguments)})>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tool, (self.name, self.description, self.parameters, self.source)

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        """By name. The fields of nested objects count as arguments, as `address.city`."""
        return {each.name: each for each in _arguments(self.parameters, (), True) if each.path}

    @cached_property
    def _validator(self) -> Any:
        from referencing import Registry

        return _validator_class()(self.parameters, registry=Registry())  # It fetches nothing.

    def fault(self, arguments: Mapping[str, Any]) -> Fault | None:
        """The first way in which these arguments break the schema, if they do."""
        error = next(self._validator.iter_errors(arguments), None)
        if error is None:
            return None
        place = name_of(tuple(error.absolute_path))
        message = f"{place}: {error.message}" if place else error.message
        return Fault(message[:200], is_missing=error.validator == "required")

    def to_json(self) -> dict[str, Any]:
        """A record with the name, the description and the schema."""
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


@dataclass(frozen=True)
class Fault:
    """How a call breaks its schema."""

    message: str
    is_missing: bool


def schema_fault(schema: Schema) -> str | None:
    """Where and why this is no valid JSON Schema, if it is not."""
    checker = _validator_class()
    error = next(checker(checker.META_SCHEMA).iter_errors(schema), None)
    return error and f"{name_of(tuple(error.absolute_path))}: {error.message:.200}"


def inferred_tools(calls: Iterable[Call]) -> dict[str, Tool]:
    """Tools for logs that have no schemas: each has the arguments and types that its calls show."""
    arguments: dict[str, list[Any]] = {}
    for call in calls:
        arguments.setdefault(call.name, []).append(call.arguments)
    return {name: Tool(name, parameters=_inferred(seen)) for name, seen in arguments.items()}


_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_JSON_TYPES |= {list: "array", dict: "object", type(None): "null"}


def _inferred(values: list[Any]) -> Schema:
    schema: Schema = {"type": sorted({_JSON_TYPES[type(value)] for value in values})}
    if objects := [value for value in values if isinstance(value, dict)]:
        keys = dict.fromkeys(key for each in objects for key in each)
        schema["properties"] = {k: _inferred([o[k] for o in objects if k in o]) for k in keys}
        schema["required"] = [key for key in keys if all(key in each for each in objects)]
    if items := [item for value in values if isinstance(value, list) for item in value]:
        schema["items"] = _inferred(items)
    return schema


@cache
def _validator_class() -> Any:
    """jsonschema's, with `regex` for patterns: that has a time limit, and pydantic's `\\p{L}`."""
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(_validator: Any, wanted: str, value: Any, _schema: Schema) -> Iterator[Any]:
        try:
            if isinstance(value, str) and not regex.search(wanted, value, timeout=PATTERN_SECONDS):
                yield ValidationError(f"{value!r} does not match {wanted!r}")
        except TimeoutError:
            yield ValidationError(f"the pattern {wanted!r} takes too long")

    return validators.extend(Draft202012Validator, {"pattern": pattern})


def _branches(schema: Any) -> Iterator[Schema]:
    """A schema and those that it is made of."""
    if isinstance(schema, dict):
        yield schema
        for keyword in ("allOf", "anyOf", "oneOf"):
            for inner in schema.get(keyword, ()):
                yield from _branches(inner)


def _types(branches: list[Schema]) -> set[str]:
    stated = [branch["type"] for branch in branches if "type" in branch]
    return {name for each in stated for name in ([each] if isinstance(each, str) else each)}


def _arguments(schema: Any, path: Path, is_required: bool) -> Iterator[Argument]:
    branches = [*_branches(schema)]
    types = _types(branches)
    is_nullable = "null" in types or any(None in branch.get("enum", ()) for branch in branches)
    if any(branch.get("properties") for branch in branches):
        for branch in branches:
            for key, inner in branch.get("properties", {}).items():
                yield from _arguments(inner, (*path, key), key in branch.get("required", ()))
        if is_nullable:  # The object is an argument too, for the calls in which it is null.
            yield Argument(path=path, is_required=is_required, is_nullable=True)
        return
    schema_default = next((branch["default"] for branch in branches if "default" in branch), None)
    if is_list := "array" in types:
        items: Any = next((branch["items"] for branch in branches if "items" in branch), {})
        branches = [*_branches(items)]
        if any(branch.get("properties") for branch in branches):
            for at in range(LISTED_OBJECTS if all(isinstance(key, str) for key in path) else 1):
                yield from _arguments(items, (*path, at), False)
            branches = []  # The list is an argument too, for the calls in which it is empty.
        types = _types(branches)
    options = [option for branch in branches for option in branch.get("enum", ())]
    options += [branch["const"] for branch in branches if "const" in branch]
    if not options and types - {"null"} == {"boolean"}:
        options = [True, False]
    yield Argument(
        path=path,
        types=frozenset(types - {"null"}),
        format=next((branch["format"] for branch in branches if "format" in branch), None),
        options=tuple(option for option in options if option is not None),
        default=schema_default,
        is_list=is_list,
        is_required=is_required,
        is_nullable=is_nullable,
    )

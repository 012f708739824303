"""A tool's JSON Schema in one dialect, with its references written out."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from framevec.data import DataError
from framevec.data.schema import Schema, schema_fault
from framevec.formats.syntax.regexes import regex_fault

MAX_DEPTH = 32
MAX_SCHEMAS = 10_000
"""Of those that one tool's schema is made of, when each reference counts anew."""

_ONE = {"items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames"}
_ONE |= {"unevaluatedItems", "unevaluatedProperties"}
_LISTS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_NAMED = {"properties", "patternProperties", "dependentSchemas"}
_DROPPED = {"$schema", "$id", "$defs", "definitions", "$ref", "$dynamicRef", "nullable"}
_PYTHON_TYPES = {"dict": "object", "list": "array", "float": "number", "int": "integer"}
_PYTHON_TYPES |= {"str": "string", "bool": "boolean"}


def self_contained(root: Schema, place: str) -> Schema:
    """The schema in draft 2020-12, with no `$ref`. Where it refers to itself, any value fits.

    Raises `DataError`, which begins with `place`, if it is broken or past the limits, or refers
    to another document.
    """
    budget = iter(range(MAX_SCHEMAS))
    try:
        schema = _expanded(root, root, budget, ())
    except DataError as error:
        raise DataError(f"{place}: {error}.") from None
    if fault := schema_fault(schema):
        raise DataError(f"{place}: the schema is broken at {fault}.")
    return schema


def _expanded(schema: Any, root: Schema, budget: Iterator[int], above: tuple[Any, ...]) -> Any:
    if not isinstance(schema, dict):
        return schema
    if any(schema is outer for outer in above):
        return {}
    if len(above) >= MAX_DEPTH:
        raise DataError(f"the schema is nested more than {MAX_DEPTH} deep")
    if next(budget, None) is None:
        raise DataError(f"with its references, the schema has more than {MAX_SCHEMAS:,} parts")

    def inner(value: Any) -> Any:
        return _expanded(value, root, budget, (*above, schema))

    result = {}
    for key, value in schema.items():
        if key == "items" and isinstance(value, list):  # Draft 7's tuples.
            key = "prefixItems"
        if key in _ONE:
            result[key] = inner(value)
        elif key in _LISTS and isinstance(value, list):
            result[key] = [*map(inner, value)]
        elif key in _NAMED and isinstance(value, dict):
            result[key] = {name: inner(each) for name, each in value.items()}
        elif key not in _DROPPED:
            result[key] = value
    _check_patterns(result)
    if isinstance(kind := result.get("type"), str):
        result["type"] = _PYTHON_TYPES.get(kind.lower(), kind.lower())
    if (reference := schema.get("$ref", schema.get("$dynamicRef"))) is not None:
        result = {"allOf": [inner(_target(reference, root)), result]}
    return {"anyOf": [result, {"type": "null"}]} if schema.get("nullable") is True else result


def _check_patterns(schema: Schema) -> None:
    named = schema.get("patternProperties")
    for pattern in (schema.get("pattern"), *(named if isinstance(named, dict) else ())):
        if isinstance(pattern, str) and (fault := regex_fault(pattern)):
            raise DataError(f"the pattern {pattern!r:.100} cannot be used: {fault}")


def _target(reference: Any, root: Schema) -> Any:
    if not isinstance(reference, str) or not reference.startswith("#"):
        raise DataError(
            f"the $ref {reference!r:.100} is outside the schema, and is never fetched. "
            "Copy what it refers to into $defs"
        )
    first, *keys = unquote(reference).split("/")
    target: Any = root if first == "#" else None
    for key in keys:
        if isinstance(target, list):
            target = {str(at): item for at, item in enumerate(target)}
        key = key.replace("~1", "/").replace("~0", "~")
        target = target.get(key) if isinstance(target, dict) else None
    if target is None:
        raise DataError(f"the $ref {reference!r:.100} refers to nothing")
    return target

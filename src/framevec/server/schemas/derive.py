"""Pydantic models derived from the classes whose `to_json` a route sends."""

from functools import cache
from inspect import signature
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model

from framevec.data import Frame, Span
from framevec.data.typed_values import ValueType
from framevec.runtime.results import LogHit


class TypedValue(BaseModel):
    """Dates and times are ISO 8601, and durations seconds. An interval has `start` and `end`."""

    type: ValueType
    value: int | float | str | None = None
    currency: str | None = None
    start: str | None = None
    end: str | None = None


_WRITTEN_AS: dict[Any, Any] = {Frame: str}
_OMITTED_IF_EMPTY = {"expect"}
_OVERRIDES: dict[Any, dict[str, Any]] = {
    LogHit: {"labelled_by": (Literal["model"], ...)},
    Span: {"type": None, "resolved": (TypedValue | None, None)},
}
"""Where `to_json` departs from the fields: a type and a default, or None if it drops the field."""


@cache
def schema_of(kind: Any) -> Any:
    """The type of the JSON for a value of this type. Dataclasses and named tuples are objects."""
    if get_origin(kind) in (tuple, list):
        return list[schema_of(get_args(kind)[0])]  # type: ignore[misc]
    if get_origin(kind) in (Union, UnionType):
        return Union[*map(schema_of, get_args(kind))]
    if kind in _WRITTEN_AS or not hasattr(kind, "__match_args__"):
        return _WRITTEN_AS.get(kind, kind)
    hints, overrides, fields = get_type_hints(kind), _OVERRIDES.get(kind, {}), dict[str, Any]()
    for name, parameter in signature(kind).parameters.items():
        if name not in overrides:
            is_optional = parameter.default is None or name in _OMITTED_IF_EMPTY
            fields[name] = schema_of(hints[name]), None if is_optional else ...
    fields |= {name: field for name, field in overrides.items() if field}
    doc = kind.__doc__.partition("\n\n")[0]
    return create_model(kind.__name__, __doc__=None if doc.endswith(")") else doc, **fields)

"""The objects of a JSON or YAML file, with type-checked access to their fields."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import Any, TypeVar

from framevec.data import DataError, Source
from framevec.formats.syntax.intents import combined

Value = TypeVar("Value")

TOP_LIST = "the top level"
"""The key under which a file's top-level array is found."""

_WHOLE = re.compile(r"-?[0-9]{1,15}(?:\.0)?")
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a fraction",
    str: "text",
    list: "a list",
    dict: "an object",
}


@dataclass(slots=True)
class Lines:
    """The lines on which objects and list items start, by `id`. Empty for a one-line file."""

    objects: dict[int, int] = field(default_factory=dict)
    items: dict[int, list[int]] = field(default_factory=dict)
    """For each list, the line of each of its items."""


@dataclass(slots=True)
class Record:
    """An object and its place. Null is absent; a field of a wrong type raises `DataError`."""

    fields: dict[str, Any]
    source: Source
    lines: Lines | None = None
    """If None, nested objects get this object's place."""

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    def has(self, key: str, kind: type) -> bool:
        return isinstance(self.fields.get(key), kind)

    def lists(self, key: str, inner: str) -> bool:
        """Whether `key` holds a list of objects that have `inner`."""
        match self.fields.get(key):
            case [dict(first), *_]:
                return inner in first
        return False

    def get(self, key: str, kind: type[Value]) -> Value | None:
        value = self.fields.get(key)
        if value is None or type(value) is kind:
            return value
        if kind is int and isinstance(value, float | str) and _WHOLE.fullmatch(str(value)):
            value = int(float(value))  # As pandas and spreadsheets save an offset.
        return _checked(value, kind, self.source, _named(key))

    def need(self, key: str, kind: type[Value]) -> Value:
        value = self.get(key, kind)
        if value is None:
            raise DataError(f"{self.source}: {key!r} is missing. It should be {_in_words(kind)}.")
        return value

    def word(self, key: str) -> str | None:
        """A field as text, also where a tool saved it as a number."""
        value = self.fields.get(key)
        if value is None or type(value) is str:
            return value
        if isinstance(value, int | float):
            return str(value).lower()
        return self.get(key, str)

    def label(self, key: str) -> str | None:
        """An intent: one name or number, or a list of them that is joined by `+`."""
        value = self.fields.get(key)
        if isinstance(value, float):  # pandas has NaN for null, and then 3.0 for 3.
            return None if math.isnan(value) else str(value).removesuffix(".0")
        if not isinstance(value, list):
            return self.word(key)
        return combined(Record({key: each}, at).word(key) or "" for at, each in self.items(key))

    def one_or_more(self, key: str) -> list[str]:
        """A list of strings, where one alone may stand without the list."""
        return [self.fields[key]] if self.has(key, str) else self.strings(key)

    def strings(self, key: str) -> list[str]:
        return [text for _, text in self.placed_strings(key)]

    def placed_strings(self, key: str) -> Iterator[tuple[Source, str]]:
        for source, item in self.items(key):
            yield source, _checked(item, str, source, f"each item of {key!r}")

    def record(self, key: str) -> Record:
        """The object under a key, or an empty one."""
        fields = self.get(key, dict) or {}
        line = self.lines.objects.get(id(fields)) if self.lines else None
        return Record(fields, Source(self.source.file, line or self.source.line), self.lines)

    def records(self, key: str) -> Iterator[Record]:
        for source, item in self.items(key):
            if type(item) is not dict:
                raise _wrong_kind(source, f"each item of {_named(key)}", dict, item)
            yield Record(item, source, self.lines)

    def items(self, key: str) -> Iterator[tuple[Source, Any]]:
        """The items of a list, each with its line, or its position if the file has no lines."""
        items = self.get(key, list) or ()
        if self.lines is None:
            return zip(repeat(self.source), items)
        lines = self.lines.items.get(id(items)) or count(1)
        return zip(map(Source, repeat(self.source.file), lines), items, strict=False)


def _named(key: str) -> str:
    return key if key == TOP_LIST else repr(key)


def _checked(value: object, kind: type[Value], source: Source, what: str) -> Value:
    if isinstance(value, kind) and (kind is bool or not isinstance(value, bool)):
        return value
    raise _wrong_kind(source, what, kind, value)


def _wrong_kind(source: Source, what: str, kind: type, value: object) -> DataError:
    return DataError(f"{source}: {what} should be {_in_words(kind)}, not {_in_words(type(value))}.")


def _in_words(kind: type) -> str:
    return next((words for known, words in _KINDS.items() if issubclass(kind, known)), "null")

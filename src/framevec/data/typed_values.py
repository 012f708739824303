"""The types that a slot can have, their values, and those values in JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, Literal, get_args

from framevec._util.errors import DataError, unknown_name
from framevec.data.sample_values import SAMPLE_VALUES

__all__ = [
    "DUCKLING_DIMENSIONS",
    "SAMPLE_VALUES",
    "VALUE_TYPES",
    "Interval",
    "Money",
    "Value",
    "ValueType",
    "checked_type",
    "from_json",
    "to_json",
]

ValueType = Literal["number", "ordinal", "money", "date", "time", "datetime", "duration"]
VALUE_TYPES: tuple[ValueType, ...] = get_args(ValueType)

DUCKLING_DIMENSIONS = (
    "number",
    "ordinal",
    "amount-of-money",
    "time",
    "duration",
    "email",
    "url",
    "phone-number",
)
"""Those of Duckling's dimensions that can be found."""


@dataclass(frozen=True, slots=True)
class Money:
    """An amount and its ISO 4217 currency code, which is None where the text names none."""

    amount: int | float
    currency: str | None = None


@dataclass(frozen=True, slots=True)
class Interval:
    """A stretch of dates or times. An open side, as in "since May", is None.

    `end` is the date or time that the text names ("until Friday"). For a period, such as
    "next week", it is the start of the following period.
    """

    start: date | time | datetime | None
    end: date | time | datetime | None


Value = int | float | Money | date | time | datetime | timedelta | Interval
"""What a text resolves to."""


def checked_type(name: str) -> ValueType:
    """`name` as a `ValueType`. Raises `DataError` if there is no such type."""
    for type in VALUE_TYPES:
        if name == type:
            return type
    raise unknown_name("type", str(name), VALUE_TYPES)


def to_json(value: Value, type: ValueType) -> dict[str, Any]:
    """The JSON record of a value: dates and times in ISO 8601, durations in seconds.

    >>> to_json(Money(5, "USD"), "money")
    {'type': 'money', 'value': 5, 'currency': 'USD'}
    """
    match value:
        case Money(amount, currency):
            return {"type": type, "value": amount, "currency": currency}
        case Interval(start, end):
            return {"type": type, "start": _iso(start), "end": _iso(end)}
        case date() | time():
            return {"type": type, "value": value.isoformat()}
        case timedelta():
            seconds = value.total_seconds()
            return {"type": type, "value": int(seconds) if seconds.is_integer() else seconds}
    return {"type": type, "value": value}


def from_json(record: Mapping[str, Any]) -> Value:
    """The value that `to_json` wrote as `record`. Raises `DataError` for any other record."""
    try:
        match record:
            case {"type": "number" | "ordinal", "value": int() | float() as number}:
                return number
            case {"type": "money", "value": int() | float() as amount}:
                return Money(amount, record.get("currency"))
            case {"type": "duration", "value": int() | float() as seconds}:
                return timedelta(seconds=seconds)
            case {"type": "date" | "time" | "datetime", "value": str(text)}:
                return _from_iso(text)
            case {"type": "date" | "time" | "datetime", "start": start, "end": end}:
                return Interval(start and _from_iso(start), end and _from_iso(end))
    except (ValueError, TypeError, OverflowError) as error:
        raise DataError(f"Not a typed value: {record!r:.200} ({error}).") from None
    raise DataError(f"Not a typed value: {record!r:.200}.")


def _iso(point: date | time | None) -> str | None:
    return None if point is None else point.isoformat()


def _from_iso(text: str) -> date | time:
    if "T" in text:
        return datetime.fromisoformat(text)
    return time.fromisoformat(text) if ":" in text else date.fromisoformat(text)

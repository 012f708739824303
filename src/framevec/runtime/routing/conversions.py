"""The ways in which an LLM writes the words of a text as an argument's value."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from string import capwords
from typing import Any, NamedTuple

from framevec.data.text import canonical
from framevec.data.typed_values import Money, Value, ValueType
from framevec.runtime.values import resolve


class Conversion(NamedTuple):
    """Resolve the words as `type`, if there is one, and then `write` the result for JSON."""

    type: ValueType | None
    write: Callable[[Any], Any]
    pattern: str | None = None
    """For a date or a time, the pattern of `strptime` that reads it back."""

    def __call__(self, surface: str, now: datetime, language: str) -> Any:
        """The value for these words, or None if they have none."""
        if self.type is None:
            return self.write(canonical(surface))
        return self.of_value(resolve(surface, self.type, now=now, language=language))

    def of_value(self, value: Value | None) -> Any:
        """None for a stretch of days or hours, which is no one value."""
        if isinstance(value, int | float | Money | date | time | timedelta):
            with suppress(OverflowError, ValueError):  # A number or a year past all bounds.
                return self.write(value)
        return None

    def is_vague(self, surface: str, now: datetime, language: str) -> bool:
        """Whether words leave the hour open: "tomorrow" has none, and "at 7" may be either."""
        if self.type not in ("time", "datetime"):
            return False
        clock = resolve(surface, "time", now=now, language=language)
        if not isinstance(clock, time):
            return True
        return 0 < clock.hour < 12 and resolve(
            f"{surface} pm", "time", now=now, language=language
        ) not in (None, clock)

    def moment(self, written: Any) -> datetime | None:
        """The date or time that a value spells in this way, if it does."""
        with suppress(ValueError, TypeError):
            return datetime.strptime(written, self.pattern or "")
        return None


def _formatted(type: ValueType, pattern: str) -> Conversion:
    return Conversion(type, lambda moment: moment.strftime(pattern), pattern)


def _counted(unit: str) -> Conversion:
    def count(length: timedelta) -> int | float:
        number = length / timedelta(**{unit: 1})
        return int(number) if number.is_integer() else number

    return Conversion("duration", count)


def _iso_duration(length: timedelta) -> str:
    minutes, seconds = divmod(length.seconds, 60)
    parts = zip((*divmod(minutes, 60), seconds), "HMS", strict=True)
    clock = "".join(f"{count}{letter}" for count, letter in parts if count)
    return "P" + f"{length.days}D" * bool(length.days) + f"T{clock}" * bool(clock)


def _with_offset(moment: datetime) -> str:
    return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="seconds")


_SECONDS = "%Y-%m-%dT%H:%M:%S"
_PATTERNS: dict[ValueType, tuple[str, ...]] = {
    "date": ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%Y/%m/%d", "%m-%d-%Y", "%d-%m-%Y"),
    "time": ("%H:%M", "%H:%M:%S", "%I:%M %p"),
    "datetime": (_SECONDS, f"{_SECONDS}Z", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"),
}

TEMPORAL = {
    **{pattern: _formatted(type, pattern) for type in _PATTERNS for pattern in _PATTERNS[type]},
    "12-hour": Conversion("time", lambda at: at.strftime("%I:%M %p").removeprefix("0"), "%I:%M %p"),
    "with offset": Conversion("datetime", _with_offset, f"{_SECONDS}%z"),
    "in UTC": Conversion(
        "datetime", lambda at: f"{at.astimezone(UTC):{_SECONDS}}Z", f"{_SECONDS}Z"
    ),
    "ISO duration": Conversion("duration", _iso_duration),
}
TEXTUAL = {
    "as written": Conversion(None, str),
    "title case": Conversion(None, lambda words: capwords(words) if words.islower() else words),
    "capitalised words": Conversion(None, capwords),
    "sentence case": Conversion(None, lambda words: words[:1].upper() + words[1:]),
    "lower case": Conversion(None, str.lower),
    "upper case": Conversion(None, str.upper),
    "snake case": Conversion(None, lambda words: "_".join(words.lower().split())),
    "kebab case": Conversion(None, lambda words: "-".join(words.lower().split())),
}
NUMERIC = {
    **{unit: _counted(unit) for unit in ("seconds", "minutes", "hours", "days", "milliseconds")},
    "number": Conversion("number", lambda number: number),
    "ordinal": Conversion("ordinal", lambda number: number),
    "amount": Conversion("money", lambda money: money.amount),
    "cents": Conversion("money", lambda money: round(100 * money.amount)),
    "percent": Conversion("number", lambda number: number / 100),
}
DIGITS = {"digits": Conversion("number", str)}

CONVERSIONS = TEMPORAL | TEXTUAL | NUMERIC | DIGITS
"""By the name that a model stores. Of two that fit a log equally well, the earlier is taken."""

"""The value of a span whose type is known."""

import re
from contextlib import suppress
from datetime import datetime

from framevec._util.errors import DataError
from framevec.data.typed_values import Value, ValueType, checked_type
from framevec.runtime.values.chart import IMPOSSIBLE, Context, Item
from framevec.runtime.values.now import checked_now
from framevec.runtime.values.ranges import Range
from framevec.runtime.values.readings import GOALS, TEMPORAL, tag, value_of
from framevec.runtime.values.vocabulary import load_language

MAX_CHARACTERS = 200

# In a slot of their type, "3rd" is a number, "3" an ordinal, and "300" money.
_GOALS = GOALS | {
    "number": GOALS["number"] | GOALS["ordinal"],
    "ordinal": GOALS["number"] | GOALS["ordinal"],
    "money": GOALS["money"] | GOALS["number"],
}
_SPACED_MINUS = re.compile(r"^\s*-\s+")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d")
PADDING = {"padding", "the", "of", "on", "in", "at", "for", "from", "about", "comma", "stop"}
"""Symbols of words that may stand around any value."""
_NUMERALS = {"minus", "figure", "cardinal", "score", "scale", "nth", "nths", "nth_scale"}
_CALENDAR = {"unit", "month", "weekday", "relative_day", "holiday", "day_part", "near_part"}
_CALENDAR |= {"shift", "meridiem", "named_hour", "before", "after", "every", "not"}


def resolve(
    text: str, type: ValueType, *, now: datetime | str | None = None, language: str = "en"
) -> Value | None:
    """The value that a text has as a number, ordinal, money, date, time, datetime or duration.

    The text may hold a little more than the value, as in "for two people". The result is None
    if it holds no such value, or several. Dates count from `now`, by default the local time,
    and a datetime has its time zone. `language` is "en", "es", "de", "fr" or "zh", or a tag
    such as "en-GB". Raises `DataError` for an unknown type or language, or a bad `now`.

    >>> resolve("next friday", "date", now="2027-01-04T09:00")
    datetime.date(2027, 1, 15)
    >>> resolve("twelve euros fifty", "money")
    Money(amount=12.5, currency='EUR')
    """
    type, context = checked_type(type), Context(checked_now(now), load_language(language))
    if not isinstance(text, str):
        raise DataError(f"Only a string can be resolved, not {text!r:.100}.")
    if len(text) > MAX_CHARACTERS:
        return None
    if type in TEMPORAL and _TIMESTAMP.match(text):
        return _timestamp(text, type, context.now)
    tagged = tag(_SPACED_MINUS.sub("-", text), context, correct=True)
    items = tagged.items(_GOALS[type])
    items.sort(key=lambda item: (item.start - item.end, not _is_of_type(item, type), item.cost))
    symbols = tagged.symbols()
    values = (value_of(item, type, context.now) for item in items if _is_alone(item, type, symbols))
    with suppress(*IMPOSSIBLE):  # No less likely reading takes the place of an impossible one.
        return next((value for value in values if value is not None), None)
    return None


def _is_of_type(item: Item, type: ValueType) -> bool:
    """False for a reading that must be converted: "Monday 21" as 21:00, where a date is wanted."""
    return item.symbol in GOALS[type] and not (type == "date" and item.value.has_time)


def _is_alone(item: Item, type: ValueType, symbols: list[set[str]]) -> bool:
    """Whether the words around a reading leave its value as it is."""
    rest = symbols[: item.start] + symbols[item.end :]
    rivals = _NUMERALS | {"weekday"}  # 星期五 is not five.
    if type in TEMPORAL:
        # An unknown word may belong to a date ("Eid 2027", "5 pm PST") if nothing parts them.
        beside = symbols[max(item.start - 1, 0) : item.start] + symbols[item.end : item.end + 1]
        opens_with_padding = item.start and symbols[item.start] & PADDING
        if any(PADDING.isdisjoint(word) for word in beside[bool(opens_with_padding) :]):
            return False
        # It may also narrow a period: "Eid in 2027".
        if not all(rest) and not (
            isinstance(item.value, Range) or item.value.is_day or item.value.has_time
        ):
            return False
        rivals = _NUMERALS | _CALENDAR
    elif type == "duration":
        rivals = _NUMERALS | {"unit"}
    elif type == "ordinal" and item.symbol == "ordinal":
        rest = [word for word in rest if "pronoun" not in word]  # "the second one"
    return all(rivals.isdisjoint(word) or word & PADDING for word in rest)


def _timestamp(text: str, type: ValueType, now: datetime) -> Value | None:
    """An ISO 8601 timestamp, in the zone of `now` if both have one."""
    with suppress(*IMPOSSIBLE):
        moment = datetime.fromisoformat(text.strip())
        if now.tzinfo:
            moment = (
                moment.astimezone(now.tzinfo)
                if moment.tzinfo
                else moment.replace(tzinfo=now.tzinfo)
            )
        return moment.date() if type == "date" else moment.time() if type == "time" else moment
    return None

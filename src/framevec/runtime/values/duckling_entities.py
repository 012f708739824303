"""Entities in the shape that Rasa's DucklingEntityExtractor gives them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from framevec._util.errors import unknown_name
from framevec.data.typed_values import DUCKLING_DIMENSIONS, Money
from framevec.runtime.values.chart import IMPOSSIBLE, Context, Item
from framevec.runtime.values.durations import Length
from framevec.runtime.values.finding import longest, plausible_items
from framevec.runtime.values.moments import Moment, locate
from framevec.runtime.values.now import checked_now
from framevec.runtime.values.numbers import tidy
from framevec.runtime.values.periods import GRAINS, SECONDS, grain_of, in_zone
from framevec.runtime.values.ranges import Range, locate_range
from framevec.runtime.values.readings import tag
from framevec.runtime.values.vocabulary import Language, load_language

_DIMENSIONS = {
    "number": "number",
    "ordinal": "ordinal",
    "money": "amount-of-money",
    "money_range": "amount-of-money",
    "point": "time",
    "range": "time",
    "length": "duration",
}
"""The dimension of each symbol of the grammar."""
_PATTERNS = {
    "email": re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+"),
    "url": re.compile(
        r"(?<![\w.@/-])(?:[a-z]++://)?(?:www\d?\.)?(?P<domain>(?:[\w-]++\.){1,8}[a-z]{2,12})(?![\w@])"
        r"(?::\d+)?(?:[/?#]\S*[^\s.,;:!?)]|/)?",
        re.IGNORECASE,
    ),
    "phone-number": re.compile(
        r"(?<![\w.,/$€£-])(?!\d{4}-\d\d-\d\d\b|\d\d?[.-]\d\d?[.-]\d{4}\b|\d+\.\d\d?\b(?!\.\d))"
        r"(?:\(?\+(?P<country>\d{1,2})\)?[ .-]?)?(?P<number>\(?\d(?:[ ().-]{0,2}\d){6,14})(?!\w)"
    ),
}

Info = dict[str, Any]
_Found = tuple[int, int, str, Info]
"""The start, the end, the dimension and the `additional_info` of an entity."""


def duckling(
    text: str, dimensions: Iterable[str], *, now: datetime | str | None = None, language: str = "en"
) -> list[dict[str, Any]]:
    """The entities of Duckling's dimensions in a text, in order, as Rasa 3.6 gives them.

    Raises `DataError` for a dimension that is not in `DUCKLING_DIMENSIONS`.

    >>> duckling("send $100", ["amount-of-money"])[0]["additional_info"]
    {'type': 'value', 'value': 100, 'unit': '$'}
    """
    dimensions = list(dimensions)
    for dimension in dimensions:
        if dimension not in DUCKLING_DIMENSIONS:
            raise unknown_name("dimension", dimension, DUCKLING_DIMENSIONS)
    context = Context(checked_now(now), load_language(language))
    entities, taken = [], set[int]()
    for start, end, dimension, info in (
        *_matches(text, dimensions),
        *_values(text, dimensions, context),
    ):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            entities.append(_entity(text, start, end, dimension, info))
    return sorted(entities, key=lambda entity: entity["start"])


def _entity(text: str, start: int, end: int, dimension: str, info: Info) -> dict[str, Any]:
    sides = {side: info.get(side, {}).get("value") for side in ("to", "from")}
    return {
        "start": start,
        "end": end,
        "text": text[start:end],
        "value": sides if info["type"] == "interval" else info["value"],
        "confidence": 1.0,
        "additional_info": info,
        "entity": dimension,
        "extractor": "DucklingEntityExtractor",
    }


def _matches(text: str, dimensions: list[str]) -> Iterator[_Found]:
    for dimension, pattern in _PATTERNS.items():
        for found in pattern.finditer(text) if dimension in dimensions else ():
            info = {"type": "value", "value": found[0]}
            if dimension == "url":
                info["domain"] = found["domain"].lower()
            elif dimension == "phone-number":
                country = f"(+{found['country']}) " if found["country"] else ""
                info["value"] = country + re.sub(r"\D", "", found["number"])
            yield found.start(), found.end(), dimension, info


def _values(text: str, dimensions: list[str], context: Context) -> Iterator[_Found]:
    tagged = tag(text, context)
    goals = [symbol for symbol, dimension in _DIMENSIONS.items() if dimension in dimensions]
    for item in longest(plausible_items(tagged, goals)):
        tokens = tagged.tokens[item.start : item.end]
        with suppress(*IMPOSSIBLE):
            info = _info(item, [token.word for token in tokens], context)
            yield tokens[0].start, tokens[-1].end, _DIMENSIONS[item.symbol], info


def _info(item: Item, words: list[str], context: Context) -> Info:
    match item.symbol:
        case "number":
            return {"type": "value", "value": tidy(item.value)}
        case "ordinal":
            return {"type": "value", "value": item.value.value}
        case "money":
            return {"type": "value", **_money(item.value, words, context.language)}
        case "money_range":
            sides = zip(("from", "to"), item.value, strict=True)
            amounts = {side: _money(end, words, context.language) for side, end in sides if end}
            return {"type": "interval", **amounts}
        case "length":
            return _duration(item.value)
    info = _time(item.value, context.now)
    return {"values": [info], **info}


def _money(money: Money, words: list[str], language: Language) -> Info:
    """Duckling has the units "$", "£" and "cent", unless the text gives a currency's code."""
    symbols = {symbol for word in words for symbol in language.phrases.get((word,), ())}
    if "cent" in symbols and symbols.isdisjoint({"currency", "sign", "code", "dime"}):
        return {"value": tidy(money.amount * 100), "unit": "cent"}
    unit = money.currency or "unknown"
    signs = {} if "code" in symbols else {"USD": "$", "GBP": "£"}
    return {"value": money.amount, "unit": signs.get(unit, unit)}


def _duration(length: Length) -> Info:
    """A duration in its smallest unit, or in the next smaller of which it is a whole number."""
    seconds = tidy(length.as_timedelta().total_seconds())
    grains = GRAINS[: GRAINS.index(grain_of(length.unit)) + 1]
    unit = next((grain for grain in reversed(grains) if seconds % SECONDS[grain] == 0), "second")
    value = tidy(seconds / SECONDS[unit])
    normalized = {"value": seconds, "unit": "second"}
    return {"type": "value", "value": value, unit: value, "unit": unit, "normalized": normalized}


def _time(found: Moment | Range, now: datetime) -> Info:
    """One unit of a grain is a value. All else is an interval, which excludes its end."""

    def side(moment: datetime, grain: str) -> Info:
        zoned = in_zone(moment, now.tzinfo) if now.tzinfo else moment.astimezone()
        return {"value": zoned.isoformat(timespec="milliseconds"), "grain": grain}

    if isinstance(found, Moment):
        start, end, grain, kind = locate(found, now)
        if kind == "unit":
            return {"type": "value", **side(start, grain)}
        return {"type": "interval", "from": side(start, grain), "to": side(end, grain)}
    first, last = locate_range(found, now)
    grain = min((period.grain for period in (first, last) if period), key=GRAINS.index)
    info: Info = {"type": "interval"}
    if first and found.first:
        info["from"] = side(first.end if found.first.is_closing else first.start, grain)
    if last and found.last:
        info["to"] = side(last.end if first or found.last.is_closing else last.start, grain)
    return info

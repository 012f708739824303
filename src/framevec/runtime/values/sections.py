"""Rules for parts of a period: "the first Monday of May", "late June", "the end of the year"."""

from datetime import datetime

from framevec.runtime.values.chart import Context, rule
from framevec.runtime.values.moments import Doubt, Moment, locate
from framevec.runtime.values.numbers import Numeral
from framevec.runtime.values.periods import (
    DAY,
    SECONDS,
    Period,
    add,
    containing,
    floor,
    on_or_after,
    one,
)
from framevec.runtime.values.relative import day_of

_THURSDAY = 4

# Where the early, middle and late part of a period start and end, in a smaller unit.
_SECTIONS = {
    "day": ("hour", {"early": (0, 12), "mid": (10, 14), "late": (12, 24)}),
    "week": ("day", {"early": (0, 3), "mid": (1, 5), "late": (3, 7)}),
    "month": ("day", {"early": (0, 15), "mid": (9, 20), "late": (15, 31)}),
    "quarter": ("month", {"early": (0, 1), "mid": (1, 2), "late": (2, 3)}),
    "year": ("month", {"early": (0, 6), "mid": (3, 9), "late": (6, 12)}),
}


@rule("place", "ordinal")
def place_from_start(ordinal: Numeral) -> int | None:
    return ordinal.value or None


@rule("place", "final")
def place_from_end() -> int:
    return -1


@rule("date", "place weekday _? whole:date|year", "whole:date _? place counter? weekday")
def nth_weekday(place: int, weekday: int, whole: Moment, context: Context) -> Moment | None:
    """As in "the first Monday of May"."""
    period = locate(whole, context.now)
    day = on_or_after(
        add(period.start if place > 0 else period.end, place - (place > 0), "week"), weekday
    )
    return day_of(day) if not whole.is_day and period.start <= day < period.end else None


@rule("date", "place amount? unit _? whole:date|year", "whole:date _? place counter? unit")
def nth_unit(
    place: int, unit: str, whole: Moment, context: Context, amount: float = 1
) -> Moment | None:
    """As in "the last week of May". A week belongs to the period that has its Thursday."""
    period = locate(whole, context.now)
    if not DAY <= SECONDS[unit] < (period.end - period.start).total_seconds() or amount < 1:
        return None
    edge = period.start if place > 0 else period.end
    if unit in ("week", "weekend", "workweek"):
        edge = on_or_after(edge, 6 if unit == "weekend" else _THURSDAY)
    elif unit == "workday" and place > 0:
        edge, place = add(edge, -1, "day"), place + 1
    shift = (place - (place > 0)) * int(amount)
    first, last = (containing(edge, unit, shift + more) for more in (0, int(amount) - 1))
    if first.end <= period.start or last.start >= period.end:
        return None
    return Moment(
        period=first if amount == 1 else Period(first.start, last.end, first.grain, "span")
    )


@rule("date", "unit number:whole", "unit number:whole _? year:date|year", cost=1)
def week_number(
    unit: str, number: Numeral, context: Context, year: Moment | None = None
) -> Moment | None:
    """As in "week 23"."""
    year = year or Moment(year=context.now.year)
    if unit != "week" or not number.value or year.month or not year.year:
        return None
    return nth_unit(number.value, unit, year, context)


@rule("date", "unit of|starting on? the? date:date|day", "date unit", cost=2)
def unit_around(unit: str, date: Moment, context: Context) -> Moment | None:
    """As in "the week of May 5", "Easter weekend", "the month of May"."""
    if unit == "month" and date.month and not date.day:
        return date
    if unit not in ("week", "weekend") or not (date.day or date.holiday):
        return None
    day = locate(date, context.now).start
    if unit == "weekend" and day.isoweekday() == 1:  # A long weekend ends with its Monday.
        return Moment(period=Period(add(day, -2, "day"), add(day, 1, "day"), "day", "span"))
    return Moment(period=containing(day, unit))


@rule("date", "decade")
def decade_word(decade: int) -> Moment:
    """As in "the eighties"."""
    return Moment(period=containing(datetime(decade, 1, 1), "decade"))


@rule("date", "whole decade_suffix")
def decade_number(whole: Numeral) -> Moment | None:
    """As in "the 1990s", "the 80s"."""
    year = whole.value + (0 if whole.value >= 100 else 1900 if whole.value >= 30 else 2000)
    if whole.value % 10 or len(whole.figures) not in (2, 4):
        return None
    doubt = Doubt.NONE if whole.value >= 100 else Doubt.NEEDS_CUE
    return decade_word(year)._replace(doubt=doubt)


@rule("date", "section _? whole:date|year", "whole:date section:section_after", cost=1)
def part_of_period(section: str, whole: Moment, context: Context) -> Moment | None:
    """As in "early May", "later this week", "the rest of the year", "year to date"."""
    period, today = locate(whole, context.now), floor(context.wall_clock, "day")
    start, end, grain, _ = period
    if section in ("rest", "so_far"):
        if not start <= today < end or period.is_day:
            return None
        start, end = (today, end) if section == "rest" else (start, today)
        return Moment(period=Period(start, end, "day", "span"))
    if period.kind != "unit" or grain not in _SECTIONS:
        return None
    unit, sections = _SECTIONS[grain]
    first, last = sections[{"earlier": "early", "later": "late"}.get(section, section)]
    if period.is_day:
        is_any_day = whole.doubt == Doubt.BARE_NUMBER  # "early in the day"
        return (Moment() if is_any_day else whole)._replace(part=(first, last), doubt=Doubt.NONE)
    start, end = add(start, first, unit), min(end, add(start, last, unit))
    if start < today < end:
        start, end = today if section == "later" else start, today if section == "earlier" else end
    return Moment(period=Period(start, end, "day", "span"))


@rule("date", "edge _? whole:date|year", "whole:date edge:edge_after", cost=1)
def edge_of_period(edge: str, whole: Moment, context: Context) -> Moment | None:
    """As in "the end of the month", its last day. The end of a day is its last second."""
    period = locate(whole, context.now)
    if whole.has_time:
        return None
    if edge == "start":
        return day_of(period.start)
    grain = "second" if period.is_day else "day"
    return Moment(period=one(grain, add(period.end, -1, grain)), is_closing=True)

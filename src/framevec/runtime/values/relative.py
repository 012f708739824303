"""Rules for dates that are counted from now or from another date, and for parts of a period."""

from datetime import datetime

from framevec.runtime.values.chart import Context, rule
from framevec.runtime.values.durations import Length, counted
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

_THURSDAY = 4

# Where the early, middle and late part of a period start and end, in a smaller unit.
_SECTIONS = {
    "day": ("hour", {"early": (0, 12), "mid": (10, 14), "late": (12, 24)}),
    "week": ("day", {"early": (0, 3), "mid": (1, 5), "late": (3, 7)}),
    "month": ("day", {"early": (0, 15), "mid": (9, 20), "late": (15, 31)}),
    "quarter": ("month", {"early": (0, 1), "mid": (1, 2), "late": (2, 3)}),
    "year": ("month", {"early": (0, 6), "mid": (3, 9), "late": (6, 12)}),
}


def _wall_clock(context: Context) -> datetime:
    return context.now.replace(tzinfo=None, microsecond=0)


def _day(start: datetime) -> Moment:
    return Moment(period=one("day", floor(start, "day")))


# This, next and last


@rule("date", "now")
def present(context: Context) -> Moment:
    return Moment(period=one("second", _wall_clock(context)))


@rule("date", "relative_day")
def near_day(relative_day: int, context: Context) -> Moment:
    """As in "tomorrow"."""
    return Moment(period=containing(context.now, "day", relative_day))


@rule("date", "shift counter? unit", "unit shift:shift_after", "shift:relative_year")
def shifted_unit(shift: int, context: Context, unit: str = "year") -> Moment | None:
    """As in "next week". Months and years stay open to more: "the 5th of next month"."""
    if SECONDS[unit] < DAY:
        return rolling(counted(unit), context, shift) if shift else None
    period = containing(context.now, unit, shift)
    if unit in ("month", "year"):
        return Moment(year=period.start.year, month=period.start.month if unit == "month" else None)
    return Moment(period=period)


@rule("date", "unit", cost=5)
def current_unit(unit: str, context: Context) -> Moment | None:
    """The "month" of "the end of the month"."""
    moment = shifted_unit(0, context, unit)
    doubt = Doubt.NONE if unit == "weekend" else Doubt.BARE_NUMBER
    return moment and moment._replace(doubt=doubt)


@rule("date", "shift counter? weekday", "weekday shift:shift_after", cost=1)
def shifted_weekday(shift: int, weekday: int, context: Context) -> Moment:
    """As in "next Friday", which is in next week, and "last Friday", in last week."""
    return _day(on_or_after(containing(context.now, "week", shift).start, weekday))


@rule("date", "nearest weekday", "weekday nearest:nearest_after")
def nearest_weekday(nearest: int, weekday: int, context: Context) -> Moment:
    """As in "this Friday", which may be today, "the coming Friday" and "this past Friday"."""
    return _day(
        on_or_after(add(_wall_clock(context), -7 if nearest < 0 else nearest, "day"), weekday)
    )


@rule("date", "shift date", "date shift:shift_after", cost=2)
def shifted_date(shift: int, date: Moment, context: Context) -> Moment | None:
    """As in "next May" and "last Easter": the nearest ones that are not going on now."""
    if date.year or not (date.month or date.holiday):
        return None
    found = locate(date, context.now, shift and (1 if shift > 0 else -1))
    if shift and found.start <= _wall_clock(context) < found.end:
        return date._replace(year=found.start.year + shift)
    return date._replace(year=found.start.year if shift or date.months else context.now.year)


@rule("date", "shift length", "length shift:shift_after", cost=1)
def rolling(length: Length, context: Context, shift: int) -> Moment | None:
    """As in "the last 30 days", up to yesterday, and "the next 2 days", from tomorrow."""
    if abs(shift) != 1:
        return None
    start, grain = _wall_clock(context), "second"
    if length.is_days:
        unit = "quarter" if length.unit == "quarter" else "day"
        start, grain = containing(start, unit, max(shift, 0)).start, unit
    end = length.after(start, shift, context.now.tzinfo)
    if length.unit == "workday" and shift > 0:
        end = add(length.after(add(start, -1, "day"), 1, None), 1, "day")
    return Moment(period=Period(min(start, end), max(start, end), grain, "span"))


@rule("date", "amount shift unit", cost=1)
def rolling_units(amount: float, shift: int, unit: str, context: Context) -> Moment | None:
    """As in "les 3 derniers jours"."""
    return rolling(counted(unit, amount), context, shift)


@rule("date", "within length", "length within_after")
def from_now_on(length: Length, context: Context) -> Moment:
    """As in "within two weeks"."""
    grain = "day" if length.is_days else "second"
    start = floor(context.now.replace(tzinfo=None), grain)
    return Moment(period=Period(start, length.after(start, 1, context.now.tzinfo), grain, "span"))


# Offsets


@rule("date", "direction:offset_before length", "length direction:offset_after")
def from_now(length: Length, direction: int, context: Context) -> Moment:
    """As in "in 20 minutes", "two days ago"."""
    moved = length.after(_wall_clock(context), direction, context.now.tzinfo)
    return _day(moved) if length.is_days else Moment(period=one("second", moved))


@rule("date", "in? length direction:offset_from the? point", cost=1)
def from_point(length: Length, direction: int, point: Moment, context: Context) -> Moment | None:
    """As in "a week from Friday", "an hour before noon"."""
    if point.doubt == Doubt.BARE_NUMBER or not (length.is_days or point.has_time):
        return None
    moved = length.after(locate(point, context.now).start, direction, context.now.tzinfo)
    if length.is_days and not point.clock:
        return _day(moved)
    return Moment(period=one("minute" if point.clock else "second", moved))


@rule("date", "relative_day direction:offset_before length")
@rule("date", "length direction:offset_after relative_day")
def from_near_day(
    length: Length, direction: int, relative_day: int, context: Context
) -> Moment | None:
    """As in "a year ago today", "morgen in einer Woche"."""
    return from_point(length, direction, near_day(relative_day, context), context)


@rule("date", "unit direction:offset_from the? point", cost=2)
def next_to_point(unit: str, direction: int, point: Moment, context: Context) -> Moment | None:
    """As in "the day before Easter", "the week after May 5"."""
    if SECONDS[unit] < DAY or point.has_time or point.doubt == Doubt.BARE_NUMBER:
        return None
    return Moment(period=containing(locate(point, context.now).start, unit, direction))


@rule("date", "weekday direction:offset_from the? point", cost=2)
def weekday_by_point(
    weekday: int, direction: int, point: Moment, context: Context
) -> Moment | None:
    """As in "the Friday after Christmas"."""
    if point.has_time or point.weekday or point.doubt == Doubt.BARE_NUMBER:
        return None
    period = locate(point, context.now)
    return _day(on_or_after(period.end if direction > 0 else add(period.start, -7, "day"), weekday))


# Parts of a period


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
    return _day(day) if not whole.is_day and period.start <= day < period.end else None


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


@rule("date", "unit of|starting the? date:date|day", "date unit", cost=2)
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
    period, today = locate(whole, context.now), floor(_wall_clock(context), "day")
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
        return whole._replace(part=(first, last), doubt=Doubt.NONE)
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
        return _day(period.start)
    grain = "second" if period.is_day else "day"
    return Moment(period=one(grain, add(period.end, -1, grain)), is_closing=True)

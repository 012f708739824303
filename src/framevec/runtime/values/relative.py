"""Rules for dates that are counted from now or from another date."""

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


def day_of(start: datetime) -> Moment:
    """The day that a time is in."""
    return Moment(period=one("day", floor(start, "day")))


# This, next and last


@rule("date", "now")
def present(context: Context) -> Moment:
    return Moment(period=one("second", context.wall_clock))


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
    """As in "next Friday", which is in next week."""
    return day_of(on_or_after(containing(context.now, "week", shift).start, weekday))


@rule("date", "nearest weekday", "weekday nearest:nearest_after")
def nearest_weekday(nearest: int, weekday: int, context: Context) -> Moment:
    """As in "this Friday", which may be today, "the coming Friday" and "last Friday"."""
    return day_of(
        on_or_after(add(context.wall_clock, -7 if nearest < 0 else nearest, "day"), weekday)
    )


@rule("date", "shift date", "date shift:shift_after", cost=2)
def shifted_date(shift: int, date: Moment, context: Context) -> Moment | None:
    """As in "next May" and "last Easter": the nearest ones that are not going on now."""
    if date.year or not (date.month or date.holiday):
        return None
    found = locate(date, context.now, shift and (1 if shift > 0 else -1))
    if shift and found.start <= context.wall_clock < found.end:
        return date._replace(year=found.start.year + shift)
    return date._replace(year=found.start.year if shift or date.months else context.now.year)


@rule("date", "shift ordinal", cost=2)
def shifted_day(shift: int, ordinal: Numeral, context: Context) -> Moment | None:
    """As in "last 13th": the nearest one that is not today."""
    if abs(shift) != 1 or not ordinal.figures or not 1 <= ordinal.value <= 31:
        return None
    day = locate(Moment(day=ordinal.value), add(context.wall_clock, shift, "day"), shift)
    return Moment(period=day, doubt=Doubt.NEEDS_CUE)


@rule("date", "shift length", "length shift:shift_after", cost=1)
def rolling(length: Length, context: Context, shift: int) -> Moment | None:
    """As in "the last 30 days", up to yesterday, and "the next 2 days", from tomorrow."""
    if abs(shift) != 1:
        return None
    start, grain = context.wall_clock, "second"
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
    start = floor(context.now, grain)
    return Moment(period=Period(start, length.after(start, 1, context.now.tzinfo), grain, "span"))


# Offsets


@rule("date", "direction:offset_before length", "length direction:offset_after")
def from_now(length: Length, direction: int, context: Context) -> Moment:
    """As in "in 20 minutes", "two days ago"."""
    moved = length.after(context.wall_clock, direction, context.now.tzinfo)
    return day_of(moved) if length.is_days else Moment(period=one("second", moved))


@rule("date", "in? length direction:offset_from the? point", cost=1)
def from_point(length: Length, direction: int, point: Moment, context: Context) -> Moment | None:
    """As in "a week from Friday", "an hour before noon"."""
    if point.doubt == Doubt.BARE_NUMBER or not (length.is_days or point.has_time):
        return None
    moved = length.after(locate(point, context.now).start, direction, context.now.tzinfo)
    if length.is_days and not point.clock:
        return day_of(moved)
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
    return day_of(
        on_or_after(period.end if direction > 0 else add(period.start, -7, "day"), weekday)
    )

"""Rules for dates that are named: "March 3", "3/14/27", "Friday", "Easter", "Q2 2026"."""

import re

from framevec.runtime.values.chart import Context, rule, same
from framevec.runtime.values.moments import Doubt, Moment, join
from framevec.runtime.values.numbers import Numeral

_YEARS = range(1500, 2200)
_SHORT_YEARS_AHEAD = 20

# What may stand between the parts of a date ("3rd of May"), and between phrases ("Friday at 5").
same("link", "of|the|dash|comma|stop", "of|comma|stop the|comma|of")
same("glue", "of|the|comma|stop|on|in|at|about|for|cue")
same("_", "glue glue? glue?")
same("_", "glue? dash", cost=6)


# Days and years, which are dates only in company


@rule("day", "number:whole", cost=2)
@rule("day", "number:ordinal", "number:ordinal day_word", "day_word number:whole")
def day_of_month(number: Numeral) -> Moment | None:
    if not 1 <= number.value <= 31 or len(number.figures) > 2:
        return None
    doubt = Doubt.BARE_NUMBER if number.form == "cardinal" else Doubt.NEEDS_CUE
    return Moment(day=number.value, doubt=doubt)


@rule("year", "whole")
def year_number(whole: Numeral) -> Moment | None:
    if whole.value in _YEARS and len(whole.figures) in (0, 4):
        return Moment(year=whole.value, doubt=Doubt.NEEDS_CUE)
    return None


@rule("year", "century:whole dash? rest:whole", "century:whole zero:oh rest:whole", cost=1)
def spoken_year(century: Numeral, rest: Numeral, zero: int | None = None) -> Moment | None:
    """As in "nineteen eighty-six" and "twenty oh five"."""
    if century.figures or rest.figures or century.value not in (18, 19, 20):
        return None
    if rest.value not in (range(10, 100) if zero is None else range(10)):
        return None
    return Moment(year=century.value * 100 + rest.value, doubt=Doubt.NEEDS_CUE)


@rule("year", "digits", cost=1)
def year_by_digits(digits: str) -> Moment | None:
    """As in 二零一六."""
    return year_number(Numeral(int(digits))) if len(digits) == 4 else None


@rule("year", "apostrophe figure")
@rule("short_year", "figure", cost=3)
def short_year(figure: str, context: Context) -> Moment | None:
    """As in "'99". It lies at most 20 years ahead."""
    if len(figure) != 2:
        return None
    latest = context.now.year + _SHORT_YEARS_AHEAD
    return Moment(year=latest - (latest - int(figure)) % 100)


@rule("date", "year_word year", "year year_mark", "year:short_year year_mark", "day day_mark")
def marked(year: Moment | None = None, day: Moment | None = None) -> Moment | None:
    """As in "the year 2020", 2020年, 15号."""
    moment = year or day
    return moment and moment._replace(doubt=Doubt.NONE)


# Names


@rule("date", "month")
def month_name(month: int) -> Moment:
    return Moment(month=month)


@rule("date", "whole month_mark")
def month_number(whole: Numeral) -> Moment | None:
    """As in 3月."""
    return Moment(month=whole.value) if 1 <= whole.value <= 12 else None


@rule("date", "weekday")
def weekday_name(weekday: int) -> Moment:
    return Moment(weekday=weekday)


@rule("date", "holiday")
def holiday_name(holiday: str) -> Moment:
    return Moment(holiday=holiday)


@rule("date", "season")
def season_name(season: str) -> Moment:
    """As in "summer", "first half". The value is its first and its last month."""
    first, last = map(int, season.split())
    return Moment(month=first, months=(last - first) % 12 + 1)


@rule("date", "year_part number:whole", "number:ordinal year_part")
def part_of_year(year_part: int, number: Numeral) -> Moment | None:
    """As in "Q3", "the second half". The value of `year_part` is its number of months."""
    if not 1 <= number.value * year_part <= 12:
        return None
    return Moment(month=(number.value - 1) * year_part + 1, months=year_part)


# Combinations


@rule("date", "date link? day", "day link? date")
def with_day(date: Moment, day: Moment) -> Moment | None:
    """As in "March 3", "Friday the 13th", "the 5th of next month"."""
    if not (date.month or date.weekday) or not (both := join(date, day)):
        return None
    is_plain = day.doubt < Doubt.BARE_NUMBER or (date.month and not date.year)
    return both._replace(doubt=date.doubt) if is_plain else both


@rule("date", "first:ordinal second:ordinal", cost=5)
def in_ordinals(first: Numeral, second: Numeral, context: Context) -> Moment | None:
    """As in "am siebten vierten"."""
    fields = [str(first.value), str(second.value)]
    return _from_fields(fields, context) if context.language.day_first else None


@rule("date", "date _? year", "date dash year", "year link? date")
def with_year(date: Moment, year: Moment) -> Moment | None:
    return join(date, year._replace(doubt=Doubt.NONE))


@rule("date", "date of|dash short_year", cost=3)
def with_short_year(date: Moment, short_year: Moment) -> Moment | None:
    """As in "31-Dec-94", "April of 87"."""
    return join(date, short_year) if date.month else None


@rule("date", "date comma? short_year", cost=3)
def with_doubtful_year(date: Moment, short_year: Moment) -> Moment | None:
    """As in "5 May 87"."""
    return join(date, short_year._replace(doubt=Doubt.BARE_NUMBER)) if date.day else None


@rule("date", "first:date _? second:date", cost=1)
def together(first: Moment, second: Moment) -> Moment | None:
    """As in "Friday next week", "Monday, February 8"."""
    both = join(first, second)
    return None if both and both.period and both.doubt else both  # Not "Friday week".


# Dates in figures


@rule("date", "figure", cost=1)
def in_figures(figure: str, context: Context) -> Moment | None:
    """As in "3/14", "14.3.2027", "20270314"."""
    if figure.isdecimal():
        found = len(figure) == 8 and _from_fields([figure[:4], figure[4:6], figure[6:]], context)
        return found._replace(doubt=Doubt.BARE_NUMBER) if found else None
    fields = re.split("[./]", figure)
    found = _from_fields(fields, context)
    if found and len(fields) == 2 and "." in figure:
        return found._replace(doubt=Doubt.BARE_NUMBER)
    return found


@rule("date", "figure nth_suffix")
def with_last_dot(figure: str, context: Context) -> Moment | None:
    """As in "24.12."."""
    found = _from_fields(figure.split("."), context)
    return found and found._replace(doubt=Doubt.NONE)


@rule("date", "a:figure dash b:figure dash c:figure")
def with_dashes(a: str, b: str, c: str, context: Context) -> Moment | None:
    return _from_fields([a, b, c], context)


@rule("date", "a:figure dash b:figure", "a:figure b:figure c:figure", cost=4)
def loosely_separated(a: str, b: str, context: Context, c: str = "") -> Moment | None:
    """As in "12-2015", "2016 10 16"."""
    found = _from_fields([a, b, c] if c else [a, b], context)
    return found and found._replace(doubt=Doubt.NEEDS_CUE if found.year else Doubt.BARE_NUMBER)


def _from_fields(fields: list[str], context: Context) -> Moment | None:
    """Day and month are in the region's order, or in the other if only that is possible."""
    if len(fields) not in (2, 3) or not all(field.isdecimal() for field in fields):
        return None
    year, day_first = None, context.language.day_first
    if len(fields[0]) == 4:
        year, day_first = int(fields.pop(0)), False
    elif len(fields[-1]) == 4:
        year = int(fields.pop())
    elif len(fields) == 3:
        if not (short := short_year(fields.pop(), context)):
            return None
        year = short.year
    if (year is not None and year not in _YEARS) or any(len(field) > 2 for field in fields):
        return None
    numbers = [int(field) for field in fields]
    if len(numbers) == 1:
        return Moment(year=year, month=numbers[0]) if 1 <= numbers[0] <= 12 else None
    for month, day in (numbers[::-1], numbers) if day_first else (numbers, numbers[::-1]):
        if 1 <= month <= 12 and 1 <= day <= 31:
            doubt = Doubt.NONE if year else Doubt.NEEDS_CUE
            return Moment(year=year, month=month, day=day, doubt=doubt)
    return None

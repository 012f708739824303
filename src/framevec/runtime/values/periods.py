"""Calendar arithmetic: units of time, and the periods that they divide the calendar into."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal, NamedTuple

DAY = 86_400
SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": DAY,
    "workday": DAY,
    "weekend": 2 * DAY,
    "workweek": 5 * DAY,
    "week": 7 * DAY,
    "fortnight": 14 * DAY,
    "month": 30 * DAY,
    "quarter": 90 * DAY,
    "year": 365 * DAY,
    "decade": 3650 * DAY,
    "century": 36_500 * DAY,
}
"""The length of each unit, where no calendar says better."""

MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
GRAINS = ("second", "minute", "hour", "day", "week", "month", "quarter", "year")
"""The units in which the precision of a period is stated."""

_SATURDAY = 5


class Period(NamedTuple):
    """A place in the calendar, in wall-clock time. It excludes its end."""

    start: datetime
    end: datetime
    grain: str
    kind: Literal["unit", "span"] = "unit"
    """One unit of the grain, as "May" and "5 pm" are, or any other span, as "this weekend"."""

    @property
    def is_day(self) -> bool:
        return self.grain == "day" and self.kind == "unit"


def one(grain: str, start: datetime) -> Period:
    """The period of one unit from `start`."""
    return Period(start, add(start, 1, grain), grain)


def add(start: datetime, amount: float, unit: str) -> datetime:
    """`start` moved by some units. A month from January 31 is the last day of February."""
    if unit in MONTHS:
        months = int(amount * MONTHS[unit])
        year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
        day = min(start.day, monthrange(year, month + 1)[1])
        rest = timedelta(days=round((amount * MONTHS[unit] - months) * 30))
        return start.replace(year=year, month=month + 1, day=day) + rest
    if unit == "workday":
        weeks, days = divmod(abs(int(amount)) - 1, 5)
        step = timedelta(days=1 if amount > 0 else -1)
        start += 7 * weeks * step
        for _ in range(days + 1):
            start += step
            while start.weekday() >= _SATURDAY:
                start += step
        return start
    return start + timedelta(seconds=amount * SECONDS["week" if unit == "weekend" else unit])


def floor(moment: datetime, unit: str) -> datetime:
    """The start of the unit that a moment is in. Weeks start on Monday."""
    day = datetime(moment.year, moment.month, moment.day)
    if unit in MONTHS:
        year, month = divmod((day.year * 12 + day.month - 1) // MONTHS[unit] * MONTHS[unit], 12)
        return datetime(year, month + 1, 1)
    if SECONDS[unit] > DAY:
        return day - timedelta(days=day.weekday())
    seconds = (moment.replace(tzinfo=None) - day).seconds
    return day + timedelta(seconds=seconds - seconds % SECONDS[unit])


def containing(moment: datetime, unit: str, shift: int = 0) -> Period:
    """The unit that a moment is in, or the one `shift` units later."""
    start = floor(moment, unit)
    if unit in ("weekend", "workweek"):
        monday = add(start, shift, "week")
        first, last = (_SATURDAY, 7) if unit == "weekend" else (0, _SATURDAY)
        return Period(add(monday, first, "day"), add(monday, last, "day"), "day", "span")
    start = add(start, shift, unit) if shift else start
    if unit in GRAINS or unit == "workday":
        return one(grain_of(unit), start)
    return Period(start, add(start, 1, unit), grain_of(unit), "span")


def in_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    """A wall-clock time in a zone. One that the clocks skip moves on with them."""
    return moment.replace(tzinfo=zone).astimezone(UTC).astimezone(zone) if zone else moment


def grain_of(unit: str) -> str:
    """The largest grain that is no longer than a unit."""
    return next(grain for grain in reversed(GRAINS) if SECONDS[grain] <= SECONDS[unit])


def on_or_after(day: datetime, weekday: int) -> datetime:
    """The first day from `day` on that is a weekday, with Monday as 1."""
    return day + timedelta(days=(weekday - day.isoweekday()) % 7)


def holiday_in(year: int, holiday: str) -> datetime:
    """The day of a holiday, given as "12-25", "easter -2", or "11-22 4".

    The last form is the first Thursday, weekday 4, from November 22 on.
    """
    base, _, number = holiday.partition(" ")
    if base == "easter":
        return _easter(year) + timedelta(days=int(number or 0))
    day = datetime.fromisoformat(f"{year:04}-{base}")
    return on_or_after(day, int(number)) if number else day


def _easter(year: int) -> datetime:
    """Western Easter: the Sunday after the paschal full moon, by Lichtenberg's form of Gauss."""
    century, cycle = year // 100, year % 19
    correction = 15 + (3 * century + 3) // 4 - (8 * century + 13) // 25
    age = (19 * cycle + correction) % 30
    full_moon = datetime(year, 3, 21) + timedelta(days=age - (age + cycle // 11) // 29)
    return on_or_after(full_moon + timedelta(days=1), 7)

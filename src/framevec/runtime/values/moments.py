"""What a text says of a date and a time, and where in the calendar that is."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from framevec.runtime.values.periods import (
    DAY,
    SECONDS,
    Period,
    add,
    floor,
    holiday_in,
    on_or_after,
    one,
)

_NIGHT_ENDS = 6
_MAX_STEPS = 15  # Months until a weekday falls on a given day again, which is also enough years.


class Doubt(IntEnum):
    """How likely words are to mean something else than a date or a time."""

    NONE = 0
    NEEDS_CUE = 1
    """Such as "the 3rd" and "2019", which are dates after a word such as "on"."""
    BARE_NUMBER = 2
    """Such as "5", which is a day or an hour only in a slot of that type."""


class Clock(NamedTuple):
    """A time of day. "Quarter to six" has the hour 6 and -900 seconds."""

    hour: int
    seconds: int = 0
    grain: str = "hour"
    is_settled: bool = False
    """False if it could be before or after noon."""

    @property
    def since_midnight(self) -> timedelta:
        return timedelta(hours=self.hour, seconds=self.seconds)

    def readings(self) -> list[Clock]:
        """The one or two times that it may be, in the order of the day."""
        hours = [self.hour] if self.is_settled else [self.hour % 12, self.hour % 12 + 12]
        return [self._replace(hour=hour, is_settled=True) for hour in hours]

    def by_day(self) -> list[Clock]:
        """The readings without one in the small hours, unless that is the only one."""
        return [clock for clock in self.readings() if self.is_settled or clock.hour >= _NIGHT_ENDS]


class Moment(NamedTuple):
    """The fields that a text gives of a date and a time. `locate` supplies the others."""

    year: int | None = None
    month: int | None = None
    months: int | None = None
    """How many months from `month` on, for a quarter or a season."""
    day: int | None = None
    weekday: int | None = None
    holiday: str | None = None
    period: Period | None = None
    """A place that was counted from now, as for "tomorrow" and "next week"."""
    clock: Clock | None = None
    part: tuple[int, int] | None = None
    """The hours at which a part of the day starts and ends."""
    is_closing: bool = False
    """It is the end of something, so a range that runs to it includes it."""
    doubt: Doubt = Doubt.NONE

    @property
    def has_date(self) -> bool:
        return any(self[:_DATE_FIELDS])

    @property
    def is_instant(self) -> bool:
        """Whether it was counted from now in hours or less, and so is a date and a time."""
        return self.period is not None and SECONDS[self.period.grain] < DAY

    @property
    def has_time(self) -> bool:
        return bool(self.clock or self.part) or self.is_instant

    @property
    def is_day(self) -> bool:
        return bool(
            self.day or self.weekday or self.holiday or (self.period and self.period.is_day)
        )

    def settled_clock(self) -> Clock | None:
        """The clock, before or after noon as the part of the day has it."""
        if not self.clock or not self.part:
            return self.clock
        start, end = self.part
        readings = self.clock.readings()
        if end <= 12:
            is_before_noon = self.clock.hour == 12 and self.clock.seconds < 0
            return readings[-1] if is_before_noon else readings[0]
        if start >= 16:  # The evening goes on after midnight.
            readings.append(readings[0]._replace(hour=readings[0].hour + 24))
        middle = min(start + 3, 22)
        return min(reversed(readings), key=lambda clock: abs(clock.hour - middle))


_DATE_FIELDS = Moment._fields.index("clock")
_UNIQUE = Moment._fields.index("part")  # The fields before it cannot be said twice.


def join(first: Moment, second: Moment) -> Moment | None:
    """What two phrases say together, or None if they clash or leave a gap, as "May Friday"."""
    if any(left and right for left, right in zip(first[:_UNIQUE], second[:_UNIQUE], strict=True)):
        return None
    fields = [right or left for left, right in zip(first[:-1], second[:-1], strict=True)]
    both = Moment._make([*fields, max(first.doubt, second.doubt)])
    return both if _is_coherent(both) else None


def _is_coherent(moment: Moment) -> bool:
    if moment.holiday and (moment.month or moment.day or moment.period):
        return False
    if moment.day and (moment.months or (moment.year and not moment.month)):
        return False
    if moment.period:
        named = moment.year or moment.month or moment.day
        if moment.is_instant or (named and not (moment.period.is_day and moment.day)):
            return False
    elif moment.weekday and (moment.year or moment.month) and not (moment.day or moment.holiday):
        return False
    return moment.is_day or not (moment.has_date and (moment.clock or moment.part))


def locate(moment: Moment, now: datetime, direction: int = 0) -> Period:
    """The period that a moment means. Raises `ValueError` if there is none, as for February 30.

    `direction` is 1 for the first such period from `now` on, -1 for the last one up to `now`,
    and 0 for the one that people mean when they do not say.
    """
    now = now.replace(tzinfo=None)
    days = _locate_days(moment, floor(now, "day"), direction)
    if clock := moment.settled_clock():
        times = [days.start + reading.since_midnight for reading in clock.by_day()]
        if not moment.has_date:
            times = [add(at, shift, "day") for shift in (-1, 0, 1) for at in times]
        if direction < 0:
            return one(clock.grain, max((at for at in times if at <= now), default=times[0]))
        ahead = (at for at in times if at >= floor(now, "minute"))
        return one(clock.grain, next(ahead, times[-1] if days.end > now else times[0]))
    if moment.part:
        start, end = (days.start + timedelta(hours=hour) for hour in moment.part)
        late = timedelta(days=not moment.has_date and direction >= 0 and end <= now)
        return Period(start + late, end + late, "hour", "span")
    return days


def _locate_days(moment: Moment, today: datetime, direction: int) -> Period:
    if moment.period and not moment.month:
        start = moment.period.start
        if not moment.weekday:
            return moment.period
        start = floor(start, "week") if moment.period.is_day else start
        return one("day", on_or_after(start, moment.weekday))
    if not (moment.year or moment.month or moment.day or moment.holiday):
        if not moment.weekday:
            return one("day", today)
        first = add(today, {-1: -6, 0: 1, 1: 0}[direction], "day")
        return one("day", on_or_after(first, moment.weekday))

    # Early in March, "March 1" is the one just past, and not the one a year away.
    since = floor(today, "month") if moment.month and not direction else today
    found = list(_occurrences(moment, since, direction or 1, 1))
    if moment.weekday and not moment.year:
        count = 1 if moment.month or moment.holiday else _MAX_STEPS
        rivals = [*_occurrences(moment, since, direction or 1, count)]
        rivals += _occurrences(moment, today, -1, 1)
        fitting = [day for day in rivals if day.start.isoweekday() == moment.weekday]
        found = sorted(fitting, key=lambda day: (day != found[0], abs(day.start - today))) or found
    if not found:
        raise ValueError("no such day")
    return found[0]


def _occurrences(moment: Moment, today: datetime, direction: int, count: int) -> Iterator[Period]:
    """The first `count` periods that have the moment's fields, going from today in a direction."""
    yearly = moment.month or moment.holiday or moment.year
    first = -1 if moment.months else 0  # A winter may have begun last year.
    for step in [0] if moment.year else range(first, _MAX_STEPS):
        with suppress(ValueError):  # That month or year has no such day.
            base = add(floor(today, "month"), step * direction, "year" if yearly else "month")
            period = _in_year(moment, moment.year or base.year, base.month)
            if moment.year or (period.end > today if direction > 0 else period.start <= today):
                yield period
                if not (count := count - 1):
                    return


def _in_year(moment: Moment, year: int, month: int) -> Period:
    if moment.holiday:
        return one("day", holiday_in(year, moment.holiday))
    if moment.day:
        return one("day", datetime(year, moment.month or month, moment.day))
    start = datetime(year, moment.month or 1, 1)
    if not moment.months:
        return one("month" if moment.month else "year", start)
    if moment.months == 3 and start == floor(start, "quarter"):
        return one("quarter", start)
    return Period(start, add(start, moment.months, "month"), "month", "span")

"""Rules for ranges of dates and times: "from 3 to 5 pm", "since May", "until Friday"."""

from datetime import datetime
from typing import NamedTuple

from framevec.runtime.values.chart import Context, rule
from framevec.runtime.values.durations import Length
from framevec.runtime.values.moments import Doubt, Moment, join, locate
from framevec.runtime.values.periods import DAY, Period, one


class Range(NamedTuple):
    """Two ends, of which one may be open."""

    first: Moment | None
    last: Moment | None
    doubt: Doubt = Doubt.NONE

    @property
    def has_date(self) -> bool:
        return any(end.has_date for end in self[:2] if end)

    @property
    def has_time(self) -> bool:
        return any(end.has_time for end in self[:2] if end)


@rule("range", "first:point to|dash the? last:point", cost=2)
def joined(first: Moment, last: Moment) -> Range | None:
    """As in "March 3-5", "9 to 5". A bare number is of the same kind as the other end."""
    for one_end, other in (first, last), (last, first):
        if one_end.clock and not other.has_time and (one_end.doubt or not one_end.has_date):
            return None
        if one_end.doubt and not (one_end.clock or one_end.year or one_end.month or other.day):
            return None
    return Range(first, last, min(first.doubt, last.doubt))


@rule("range", "from|since|starting the? first:point to|dash the? last:point")
@rule("range", "between the? first:point and|to|dash the? last:point")
@rule("range", "first:point and|to last:point between_after")
def introduced(first: Moment, last: Moment) -> Range | None:
    found = joined(first, last)
    return found and found._replace(doubt=min(found.doubt, Doubt.NEEDS_CUE))


@rule("range", "moment:moment|part|day _? range", "range _? moment:moment|part|year", cost=1)
def on_a_day(moment: Moment, range: Range) -> Range | None:
    """As in "Monday from 3 to 5", "before 4 pm today"."""
    if moment.clock or moment.doubt == Doubt.BARE_NUMBER or not range.has_time or range.has_date:
        return None
    first, last = (end and join(moment, end) for end in range[:2])
    if (range.first and not first) or (range.last and not last):
        return None
    if first and last:  # The end follows from the start, and may be on the next day.
        last = range.last
    return Range(first, last, moment.doubt if range.doubt < Doubt.BARE_NUMBER else Doubt.NEEDS_CUE)


@rule("range", "from|starting? the? point for length", "for length comma? from the? point")
@rule("range", "for? length comma? starting on|at|from? the? point", cost=2)
def lasting(point: Moment, length: Length, context: Context) -> Range | None:
    """As in "for 2 hours from 2 pm"."""
    if (point.doubt and not point.clock) or length.is_days == point.has_time:
        return None
    doubt = min(point.doubt, Doubt.NEEDS_CUE)
    if (clock := point.settled_clock()) and not point.has_date:
        begin = clock.by_day()[0]
        seconds = begin.seconds + int(length.as_timedelta().total_seconds())
        if seconds < DAY:
            end = begin._replace(seconds=seconds, grain="minute")
            return Range(Moment(clock=begin), Moment(clock=end), doubt)
    start = locate(point, context.now).start
    ends = start, length.after(start, 1, context.now.tzinfo)
    first, last = (Moment(period=one("day" if length.is_days else "minute", at)) for at in ends)
    return Range(first, last, doubt)


@rule("range", "since the? point")
def since(point: Moment, context: Context) -> Range:
    """As in "since Monday", which looks back."""
    past = Moment(period=locate(point, context.now, -1)) if point.has_date else point
    return Range(past, None, point.doubt)


@rule("range", "starting on|in|from? the? point", "from? point onwards")
def starting(point: Moment) -> Range:
    return Range(point, None, point.doubt)


@rule("range", "after the|about? point", "from? point after_mark")
def after(point: Moment) -> Range:
    """As in "after 2018", which leaves 2018 out. A day or a time is itself the start."""
    return Range(point._replace(is_closing=not (point.is_day or point.clock)), None, _doubt(point))


@rule("range", "before the|about? point", "point before_mark")
def before(point: Moment) -> Range:
    return Range(None, point, _doubt(point))


@rule("range", "until the|about? point", "point or_before")
def until(point: Moment) -> Range:
    """As in "until May", which takes in May."""
    is_closing = point.is_closing or not (point.is_day or point.clock or point.is_instant)
    return Range(None, point._replace(is_closing=is_closing), _doubt(point))


def _doubt(point: Moment) -> Doubt:
    """After "before" or "after", a bare number may well be an hour."""
    is_hour = point.clock and point.clock.grain == "hour" and not point.has_date
    return min(point.doubt, Doubt.NEEDS_CUE) if is_hour else point.doubt


def locate_range(range: Range, now: datetime) -> tuple[Period | None, Period | None]:
    """The periods at a range's ends. Raises `ValueError` if there are none, or in the wrong order.

    The end that says more is located first, and the other is the nearest that fits.
    """
    first, last = range.first, range.last
    if first is None or last is None:
        return first and locate(first, now), last and locate(last, now)
    first, last = _settle_clocks(first, last)
    if _precision(last) > _precision(first) or (
        last.month and _precision(last) == _precision(first)
    ):
        end = locate(last, now, 1 if first.month not in (None, last.month) else 0)
        start = locate(first, end.start, -1)
    else:
        start = locate(first, now)
        again = first.weekday and first.weekday == last.weekday and not last.has_time
        end = locate(last, start.end if again else start.start, 1)
    if end.end <= start.start:
        raise ValueError("the range ends before it starts")
    return start, end


def _precision(moment: Moment) -> int:
    fields = (
        moment.weekday,
        moment.day,
        moment.month or moment.holiday,
        moment.year or moment.period,
    )
    return max((rank for rank, field in enumerate(fields, 1) if field), default=0)


def _settle_clocks(first: Moment, last: Moment) -> tuple[Moment, Moment]:
    """Both ends before or after noon, so that the range is shortest: "3 to 5 pm", "9 to 5"."""
    start, end = first.settled_clock(), last.settled_clock()
    if start is None or end is None or (first.has_date and last.has_date):
        return first, last
    starts = start.readings() if end.is_settled else start.by_day()[:1]
    start, end = min(
        ((one_start, one_end) for one_start in starts for one_end in end.readings()),
        key=lambda pair: ((pair[1].since_midnight - pair[0].since_midnight).seconds - 1) % DAY,
    )
    return first._replace(clock=start, part=None), last._replace(clock=end, part=None)

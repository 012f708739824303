"""Rules for times of day, and for a date with a time."""

import re

from framevec.runtime.values.chart import Context, rule, same
from framevec.runtime.values.moments import Clock, Doubt, Moment, join
from framevec.runtime.values.numbers import Numeral
from framevec.runtime.values.relative import near_day

_IN_FIGURES = re.compile(r"(\d\d?)([:.]?)([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?")
_YEAR = re.compile(r"(19|20)\d\d")


def _at(hour: int, figures: str, doubt: Doubt) -> Moment | None:
    """An hour. Written as "07", or past 12, it is on the 24-hour clock."""
    is_settled = not 1 <= hour <= 12 or figures.startswith("0")
    return Moment(clock=Clock(hour, is_settled=is_settled), doubt=doubt) if hour <= 24 else None


def _moved(moment: Moment, seconds: int, doubt: Doubt, grain: str = "minute") -> Moment | None:
    """A full hour with minutes added."""
    clock = moment.clock
    if clock is None or clock.grain != "hour" or (clock.hour == 24 and seconds > 0 and doubt):
        return None
    return Moment(clock=Clock(clock.hour, seconds, grain, clock.is_settled), doubt=doubt)


# Hours and minutes


@rule("hour", "whole", cost=1)
def bare_hour(whole: Numeral) -> Moment | None:
    return _at(whole.value, whole.figures, Doubt.BARE_NUMBER) if len(whole.figures) <= 2 else None


@rule("hour", "whole oclock")
def full_hour(whole: Numeral) -> Moment | None:
    return _at(whole.value, whole.figures, Doubt.NONE)


@rule("hour", "named_hour")
def noon_or_midnight(named_hour: int) -> Moment:
    return Moment(clock=Clock(named_hour, is_settled=True))


@rule("minutes", "oh? whole minute_word?")
def minute_count(whole: Numeral) -> int | None:
    return whole.value if whole.value < 60 and len(whole.figures) <= 2 else None


@rule("minutes", "a|the? hour_share")
def share_of_hour(hour_share: int) -> int:
    """As in "a quarter"."""
    return hour_share


@rule("figure_clock", "figure")
def in_figures(figure: str) -> Moment | None:
    """As in "18:30", "6.30", "0630"."""
    if not (found := _IN_FIGURES.fullmatch(figure)):
        return None
    hour, separator, minutes, seconds = found.groups()
    doubt = Doubt.NONE if separator == ":" else Doubt.BARE_NUMBER
    moment = _at(int(hour), hour, doubt)
    offset = int(minutes) * 60 + int(seconds or 0)
    if moment is None or (int(hour) == 24 and offset):
        return None
    return _moved(moment, offset, doubt, "second" if seconds else "minute")


@rule("clock", "figure")
def unlike_a_year(figure: str) -> Moment | None:
    """Beside a date, "2030" is a year. It is a time only alone, or as in "at 2030"."""
    return None if _YEAR.fullmatch(figure) else in_figures(figure)


@rule("clock", "hour whole minute_word?", cost=1)
def hour_and_minutes(hour: Moment, whole: Numeral) -> Moment | None:
    """As in "six thirty", "11 45", "7h05". "Six five" is no time."""
    if whole.value > 59 or (hour.doubt and whole.value < 10 and len(whole.figures) != 2):
        return None
    return _moved(hour, whole.value * 60, min(hour.doubt, Doubt.NEEDS_CUE))


@rule("clock", "hour dash whole", cost=1)
def hyphenated(hour: Moment, whole: Numeral) -> Moment | None:
    """As in "five-thirty". In figures, "10-11" is a range."""
    return None if whole.figures else hour_and_minutes(hour, whole)


@rule("clock", "hour oh|and minutes", "hour minutes:hour_share", cost=2)
def hour_then_minutes(hour: Moment, minutes: int) -> Moment | None:
    """As in "six oh five", "seis y media", 六点半."""
    return _moved(hour, minutes * 60, hour.doubt)


@rule("clock", "hour less minutes")
def hour_less_minutes(hour: Moment, minutes: int) -> Moment | None:
    """As in "ocho menos cuarto"."""
    return _moved(hour, -minutes * 60, hour.doubt)


@rule("clock", "minutes dash? past dash? hour", "minutes:hour_prefix hour")
def past_the_hour(minutes: int, hour: Moment) -> Moment | None:
    """As in "ten past six", "halb sieben"."""
    return _moved(hour, minutes * 60, Doubt.NONE)


@rule("clock", "minutes short_of hour")
def to_the_hour(minutes: int, hour: Moment) -> Moment | None:
    """As in "quarter to six". "Nine to five" is a range."""
    if minutes not in range(5, 30, 5):
        return None
    return _moved(hour, -minutes * 60, Doubt.NONE if minutes == 15 else Doubt.NEEDS_CUE)


@rule("clock", "count:whole minute_word short_of hour")
def minutes_to_the_hour(count: Numeral, hour: Moment) -> Moment | None:
    return _moved(hour, -count.value * 60, Doubt.NONE) if count.value < 60 else None


@rule("clock", "count:whole side:minutes_side hour_prefix hour")
def around_half_past(count: Numeral, side: int, hour_prefix: int, hour: Moment) -> Moment | None:
    """As in "fünf vor halb acht"."""
    return past_the_hour(hour_prefix + side * count.value, hour) if count.value < 15 else None


@rule("clock", "same_time")
def present_clock(context: Context) -> Moment:
    """As in "this time tomorrow"."""
    clock = Clock(context.now.hour, context.now.minute * 60, "minute", is_settled=True)
    return Moment(clock=clock, doubt=Doubt.BARE_NUMBER)


same("clock", "it:hour")


# Before and after noon


@rule("time", "clock oclock? meridiem")
def with_meridiem(clock: Moment, meridiem: int) -> Moment | None:
    """As in "6 pm". "5 to 6 pm" is left to be a range."""
    assert clock.clock
    hour, seconds, grain, _ = clock.clock
    if (hour > 12 and not meridiem) or (clock.doubt and 0 < -seconds < hour * 60):
        return None
    return Moment(clock=Clock(hour % 12 + meridiem, seconds, grain, is_settled=True))


@rule("time", "clock meridiem:short_meridiem")
def with_letter(clock: Moment, meridiem: int) -> Moment | None:
    """As in "9p", which may as well be a seat."""
    time = with_meridiem(clock, meridiem)
    return time and time._replace(doubt=min(clock.doubt, Doubt.NEEDS_CUE))


@rule("time", "at about? clock:clock|figure_clock", "clock:clock|figure_clock dash? oclock|sharp")
@rule("time", "at about? clock:time", "clock:time sharp")
def surely_a_time(clock: Moment) -> Moment | None:
    """As in "at 6", "7ish", "10.30 Uhr"."""
    return clock._replace(doubt=Doubt.NONE) if clock.clock else None


@rule("time", "about clock")
def roughly(clock: Moment) -> Moment:
    """As in "around 7"."""
    return clock._replace(doubt=min(clock.doubt, Doubt.NEEDS_CUE))


same("time", "it:clock")


@rule("part", "day_part")
@rule("part", "section _? day_part", cost=1)
def part_of_day(day_part: str, section: str = "") -> Moment | None:
    """As in "evening", "late afternoon". The value of `day_part` is its first and last hour."""
    start, end = map(int, day_part.split())
    middle = (start + end) // 2
    early, late = (start, middle), (middle, end)
    halves = {"early": early, "earlier": early, "late": late, "later": late}
    hours = (halves | {"": (start, end), "mid": (middle - 1, middle + 1)}).get(section)
    return hours and Moment(part=hours)


@rule("time", "time in|of|at the? part", "time part", "part _? time")
def in_part_of_day(time: Moment, part: Moment) -> Moment | None:
    """As in "7 in the morning"."""
    return None if time.part else Moment(clock=time.clock, part=part.part)


same("time", "it:part", cost=1)


# Dates with times


@rule("moment", "shift part", "part shift:shift_after", "shift:relative_day part")
def part_of_near_day(shift: int, part: Moment, context: Context) -> Moment | None:
    """As in "this morning", "last night"."""
    return join(near_day(shift, context), part)


@rule("moment", "section? near_part", "section shift day_part")
def named_part_of_near_day(
    context: Context, near_part: str = "", section: str = "", shift: int = 0, day_part: str = ""
) -> Moment | None:
    """As in "tonight", "late this morning". The value of `near_part` is a day and its hours."""
    if near_part:
        days, day_part = near_part.split(maxsplit=1)
        shift = int(days)
    part = part_of_day(day_part, section)
    return part and part_of_near_day(shift, part, context)


@rule("moment", "first:moment _? second:time|date", "first:time _? second:moment", cost=1)
def date_and_time(first: Moment, second: Moment) -> Moment | None:
    """As in "tomorrow at 5", "Wednesday evening next week"."""
    if first.has_time or second.has_time:
        return join(first, second) if first.has_date or second.has_date else None
    return None


@rule("moment", "day _? time", "time on|link the? day", cost=2)
def day_and_time(day: Moment, time: Moment) -> Moment | None:
    """As in "the 15th at 11"."""
    return join(day, time) if day.doubt < Doubt.BARE_NUMBER else None


same("moment", "it:date")
same("point", "it:moment|time|day|year")
same("point", "it:figure_clock", cost=3)

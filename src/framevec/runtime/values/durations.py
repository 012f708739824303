"""Rules for lengths of time."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from framevec.runtime.values.chart import rule
from framevec.runtime.values.numbers import Numeral
from framevec.runtime.values.periods import DAY, SECONDS, add

_FEW = 3
_FIRST_YEAR = 1500


class Length(NamedTuple):
    """A duration as it was said, largest unit first: a month is not yet a number of days."""

    parts: tuple[tuple[float, str], ...]

    @property
    def unit(self) -> str:
        """The smallest unit."""
        return self.parts[-1][1]

    @property
    def is_days(self) -> bool:
        """Whether it moves the date, and leaves the clock alone."""
        return SECONDS[self.unit] >= DAY and (self.unit != "day" or self.parts[-1][0] % 1 == 0)

    def as_timedelta(self) -> timedelta:
        return timedelta(seconds=sum(amount * SECONDS[unit] for amount, unit in self.parts))

    def after(self, start: datetime, direction: int, zone: tzinfo | None) -> datetime:
        """The wall-clock time this long after `start`, or before it if `direction` is -1.

        Days keep the time of day when the clocks change, and hours are hours that pass.
        """
        for amount, unit in self.parts:
            if zone and SECONDS[unit] < DAY:
                moved = add(start.replace(tzinfo=zone).astimezone(UTC), direction * amount, unit)
                start = moved.astimezone(zone).replace(tzinfo=None)
            else:
                start = add(start, direction * amount, unit)
        return start


@rule("term", "amount dash|counter? unit", "a|all unit", "amount:fraction of? a|of unit")
@rule("term", "amount:couple of unit", "amount unit:stay", "a unit:stay")
def counted(unit: str, amount: float = 1) -> Length:
    """As in "3 days", "half an hour", "two nights"."""
    if unit == "year" and amount >= _FIRST_YEAR:
        raise ValueError("a year's number")  # As in 2019年.
    return Length(((amount, unit),))


@rule("term", "few counter? unit")
def vague(unit: str) -> Length:
    return counted(unit, _FEW)


@rule("term", "whole counter fraction unit")
def counted_with_fraction(whole: Numeral, fraction: float, unit: str) -> Length:
    """As in 一个半小时."""
    return counted(unit, whole.value + fraction)


@rule("length", "term", "length comma|and|with? term")
def summed(term: Length, length: Length | None = None) -> Length | None:
    """As in "1 hour and 30 minutes"."""
    if length is None:
        return term
    return Length(length.parts + term.parts) if SECONDS[term.unit] < SECONDS[length.unit] else None


@rule("length", "term and? fraction")
def and_a_fraction(term: Length, fraction: float) -> Length | None:
    """As in "an hour and a half"."""
    amount, unit = term.parts[0]
    return counted(unit, amount + fraction) if fraction < 1 and amount % 1 == 0 else None


@rule("length", "term whole", cost=4)
def with_bare_minutes(term: Length, whole: Numeral) -> Length | None:
    """As in "1h30"."""
    if term.unit == "hour" and 5 <= whole.value < 60:
        return Length((*term.parts, (whole.value, "minute")))
    return None

"""Running the grammar on a text, and turning what it finds into values of a type."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from framevec.data.typed_values import Interval, Money, Value, ValueType
from framevec.runtime.values import dates, money, sections, times  # noqa: F401 (They register rules.)
from framevec.runtime.values.chart import Context, Item, parse
from framevec.runtime.values.moments import Moment, locate
from framevec.runtime.values.numbers import tidy
from framevec.runtime.values.periods import Period, in_zone
from framevec.runtime.values.ranges import Range, locate_range
from framevec.runtime.values.tokens import Token
from framevec.runtime.values.vocabulary import Meanings

TEMPORAL: tuple[ValueType, ...] = ("date", "time", "datetime")
GOALS: dict[ValueType, frozenset[str]] = {
    "number": frozenset({"number"}),
    "ordinal": frozenset({"ordinal"}),
    "money": frozenset({"money"}),
    "duration": frozenset({"length"}),
    **dict.fromkeys(TEMPORAL, frozenset({"point", "range"})),
}
"""The symbols of the grammar that stand for each type."""


class TaggedText(NamedTuple):
    """A text with its tokens and its known phrases."""

    text: str
    tokens: list[Token]
    phrases: list[tuple[int, int, Meanings]]
    context: Context

    def items(self, goals: frozenset[str]) -> list[Item]:
        """The readings that do not cut a word, as "3" would cut "mp3"."""
        found = parse(self.phrases, goals, self.context)
        return [item for item in found if not (self._cuts(item.start) or self._cuts(item.end))]

    def symbols(self) -> list[set[str]]:
        """For each token, the symbols of the phrases that it is part of."""
        symbols: list[set[str]] = [set() for _ in self.tokens]
        for start, end, meanings in self.phrases:
            for at in range(start, end):
                symbols[at].update(meanings)
        return symbols

    def _cuts(self, at: int) -> bool:
        if not 0 < at < len(self.tokens):
            return False
        before, after = self.tokens[at - 1 : at + 1]
        if before.is_figure and "measure" in self.context.language.phrases.get((after.word,), ()):
            return False  # "5kg"
        letters = before.word[-1] + after.word[0]
        return before.end >= after.start and letters.isascii() and letters.isalnum()


def tag(text: str, context: Context, *, correct: bool = False) -> TaggedText:
    """Look up the words of a text. `correct` also mends slips of one letter."""
    tokens = context.language.tokens(text, correct=correct)
    phrases = [phrase for phrase in context.language.tag(tokens) if phrase[2]]
    return TaggedText(text, tokens, phrases, context)


def value_of(item: Item, type: ValueType, now: datetime) -> Value | None:
    """A reading as a value of a type, or None if it has none, as "Friday" has no time.

    Raises one of `IMPOSSIBLE` if the words name what does not exist, such as February 30.
    """
    match item.symbol:
        case "number" | "ordinal":
            number = item.value.value if item.symbol == "ordinal" else tidy(item.value)
            if type == "ordinal" and not (isinstance(number, int) and number > 0):
                return None
            return Money(number) if type == "money" else number
        case "money":
            return item.value
        case "length":
            return item.value.as_timedelta()
    return _temporal(item.value, type, now)


def _bounds(found: Moment | Range, now: datetime) -> tuple[datetime | None, datetime | None, bool]:
    """Where a reading starts and ends in wall-clock time, and whether it is a single point."""
    if isinstance(found, Range):
        first, last = locate_range(found, now)
        return _bound(first, found.first), _bound(last, found.last), False
    period = locate(found, now)
    is_point = period.kind == "unit" and (found.is_day or found.has_time)
    return period.start, period.end, is_point


def _bound(period: Period | None, moment: Moment | None) -> datetime | None:
    return period and (period.end if moment and moment.is_closing else period.start)


def _temporal(found: Moment | Range, type: ValueType, now: datetime) -> Value | None:
    if (type == "date" and not found.has_date) or (type == "time" and not found.has_time):
        return None
    if (
        type == "time"
        and isinstance(found, Moment)
        and not found.has_date
        and (clock := found.settled_clock())
    ):
        return (datetime.min + timedelta(days=1) + clock.since_midnight).time()
    start, end, is_point = _bounds(found, now)

    def convert(moment: datetime) -> date | time:
        if type == "datetime":
            return in_zone(moment, now.tzinfo)
        return moment.date() if type == "date" else moment.time()

    in_one_day = start and end and found.has_time and end - start < timedelta(days=1)
    if start and (is_point or (type == "date" and in_one_day)):
        return convert(start)
    return Interval(start and convert(start), end and convert(end))

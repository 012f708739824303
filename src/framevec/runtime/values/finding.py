"""Finding values in a whole sentence, where no label says that they are there."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from itertools import accumulate
from operator import itemgetter

from framevec.data.typed_values import Value, ValueType, checked_type
from framevec.runtime.values.chart import IMPOSSIBLE, Context, Item
from framevec.runtime.values.moments import Doubt, Moment
from framevec.runtime.values.now import checked_now
from framevec.runtime.values.readings import GOALS, TEMPORAL, TaggedText, tag, value_of
from framevec.runtime.values.resolving import PADDING
from framevec.runtime.values.vocabulary import load_language

_CUES = {"on", "in", "cue", "since", "until", "before", "after", "starting", "from", "between"}
_MEASURES = {"currency", "code", "sign", "cent", "unit", "stay", "measure"}
_NUMERALS = {"figure", "cardinal", "scale"}
_TIES = ("idiom", "money", "money_range", "point", "range", "length", "ordinal", "number")


class _Support(IntEnum):
    NONE = 0
    WEAK = 1
    """Enough unless the words can be read as another type: "2019" as a whole message."""
    FIRM = 2


@dataclass(frozen=True, slots=True)
class Mention:
    """A value at its place in a text. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    type: ValueType
    value: Value


def find(
    text: str,
    types: Iterable[ValueType],
    *,
    now: datetime | str | None = None,
    language: str = "en",
) -> list[Mention]:
    """The longest mentions of these types in a sentence, in order and without overlap.

    Words that only might be a value are left out: "may I", "sat down", or a bare "5" as a time.
    `now` and `language` are as for `resolve`.

    >>> [(m.type, m.start, m.end) for m in find("send $100 tomorrow", ["money", "date"])]
    [('money', 5, 9), ('date', 10, 18)]
    """
    wanted = [checked_type(type) for type in ([types] if isinstance(types, str) else types)]
    tagged = tag(text, Context(checked_now(now), load_language(language)))
    candidates = plausible_items(tagged, (goal for type in wanted for goal in GOALS[type]))
    mentions = []
    for item in longest(candidates):
        for piece, type in _typed_pieces(item, wanted, candidates):
            start, end = tagged.tokens[piece.start].start, tagged.tokens[piece.end - 1].end
            with suppress(*IMPOSSIBLE):
                if (value := value_of(item, type, tagged.context.now)) is not None:
                    mentions.append(Mention(start=start, end=end, type=type, value=value))
    return sorted(mentions, key=lambda mention: mention.start)


def plausible_items(tagged: TaggedText, goals: Iterable[str]) -> list[Item]:
    """The readings of a sentence that are likely to be meant, longest and cheapest first."""
    items = tagged.items(frozenset({"idiom", *goals}))
    if not items:
        return []
    symbols = tagged.symbols()
    content = list(accumulate((PADDING.isdisjoint(word) for word in symbols), initial=0))
    ranked = []
    for item in items:
        length = content[item.end] - content[item.start]
        support = _support(item, symbols, is_alone=length == content[-1])
        # "3 heures" is a time, but a duration after "pendant".
        lasts = item.symbol == "length" and "during" in symbols[item.start - 1]
        tie = 0 if lasts else _TIES.index(item.symbol)
        if support != _Support.NONE:
            ranked.append(((-length, -support, item.start - item.end, tie, item.cost), item))
    return [item for _, item in sorted(ranked, key=itemgetter(0))]


def longest(items: list[Item]) -> list[Item]:
    """Those of the items that no earlier one overlaps. Idioms take their words and are dropped."""
    taken: set[int] = set()
    chosen = []
    for item in items:
        if taken.isdisjoint(tokens := range(item.start, item.end)):
            taken.update(tokens)
            chosen.append(item)
    return [item for item in chosen if item.symbol != "idiom"]


def _support(item: Item, symbols: list[set[str]], *, is_alone: bool) -> _Support:
    """How far a reading's words and their neighbours bear it out."""
    words = symbols[item.start : item.end]
    before = symbols[item.start - 1] if item.start else set()
    after = symbols[item.end] if item.end < len(symbols) else {"stop"}
    is_temporal = item.symbol in GOALS["datetime"]
    doubt = item.value.doubt if is_temporal else Doubt.NONE
    if doubt == Doubt.BARE_NUMBER or _takes_anothers_number(item, before, words, after):
        return _Support.NONE
    if item.symbol == "idiom" or not (doubt or all("ambiguous" in word for word in words)):
        return _Support.FIRM
    if item.symbol == "ordinal" and "the" in before:
        return _Support.FIRM
    # An unknown word after a number is what it counts: "on the 3rd floor".
    if is_temporal and (not doubt or after - {"ambiguous"}):
        cues = _CUES
        if doubt and "the" in before and item.start > 1:
            before = symbols[item.start - 2]
            cues = _CUES | {"for"}  # "for the 23rd", but not "for 2000"
        if not cues.isdisjoint(before | words[0]):
            return _Support.FIRM
        if "about" in words[0]:
            return _Support.WEAK
    return _Support.WEAK if is_alone else _Support.NONE


def _takes_anothers_number(
    item: Item, before: set[str], words: list[set[str]], after: set[str]
) -> bool:
    """As the time in "at 5 dollars" would, or the money in "5 dollars 10 days ago"."""
    if item.symbol in ("number", "ordinal", "idiom"):
        return False
    if item.symbol in ("money", "money_range"):
        is_signed = any("sign" in word for word in words[-2:])
        return not is_signed and bool(words[-1] & _NUMERALS and after & _MEASURES)
    return bool(
        (words[-1] & _NUMERALS and after & _MEASURES) or (words[0] & _NUMERALS and "sign" in before)
    )


def _typed_pieces(
    item: Item, wanted: list[ValueType], candidates: list[Item]
) -> Iterator[tuple[Item, ValueType]]:
    """An item with its type, or its date and its time if those are wanted apart."""
    if item.symbol not in GOALS["datetime"]:
        yield item, next(type for type in wanted if item.symbol in GOALS[type])
        return
    has = {"date": item.value.has_date, "time": item.value.has_time, "datetime": True}
    types = [type for type in TEMPORAL if type in wanted and has[type]]
    if has["date"] and has["time"] and "datetime" in types:
        yield item, "datetime"
    elif types == ["date", "time"] and isinstance(item.value, Moment) and item.value.is_instant:
        yield item, "time"
    elif types == ["date", "time"]:
        inside = [
            other
            for other in candidates
            if other.symbol in GOALS["date"] and item.start <= other.start and other.end <= item.end
        ]
        clocks = [other for other in inside if not other.value.has_date][:1]
        days = [other for other in inside if other.value.has_date]
        pieces = longest(clocks + days)[:2]
        yield from ((piece, "date" if piece.value.has_date else "time") for piece in pieces)
    elif types:
        yield item, types[0]

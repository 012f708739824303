"""The values that logged calls gave an argument, and where each was found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from framevec.data.schema import Argument
from framevec.learn.routing.places import Place, Text, words_of
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.routing.stored import TODAY
from framevec.runtime.slots.priors import value_key

How = Literal["literal", "resolved", "alias", "predicted", "context", "unaligned"]
HOWS: tuple[How, ...] = ("literal", "resolved", "alias", "predicted", "context", "unaligned")


@dataclass(eq=False)
class Given:
    """One value that a call gave an argument, and what was found of it. A list gives several."""

    text: Text
    argument: Argument
    value: Any
    how: How = "unaligned"
    places: tuple[Place, ...] = ()
    options: list[tuple[Place, ...]] = field(default_factory=list)
    """Where it may have been said."""

    @property
    def is_in_context(self) -> bool:
        """Whether it may be borrowed. Options, defaults and today's date need no prompt."""
        turn, argument = self.text.turn, self.argument
        if self.value == argument.default:
            return False
        is_today = turn.now is not None and self.value == turn.now.date().isoformat()
        is_prompted = argument.name in turn.in_prompt and not (argument.options or is_today)
        return is_prompted or argument.name in turn.in_history

    @property
    def surface(self) -> str:
        return self.text.surface(*self.places)

    def settle(self, places: tuple[Place, ...], how: How) -> None:
        self.places, self.how = places, how
        self.text.taken.update(at for place in places for at in range(*place))


class Reading(NamedTuple):
    """A value of the logs, with the `value_key` of the words that were found for it."""

    key: str
    value: Any
    is_converted: bool
    is_vague: bool


@dataclass
class Usage:
    """How the logs use one argument of one tool."""

    tool: str
    argument: Argument
    given: list[Given] = field(default_factory=list)
    conversion: str = "as written"

    @cached_property
    def readings(self) -> list[Reading]:
        """Those of its placed values. Only for when the alignment is done."""
        conversion, readings = CONVERSIONS[self.conversion], []
        for given in (given for given in self.given if given.places):
            surface, is_converted = given.surface, given.how != "alias"
            if conversion.type is None:
                is_converted = conversion.write(surface) == given.value
            now = given.text.turn.now or datetime.now()
            is_vague = conversion.is_vague(surface, now, given.text.language)
            readings.append(Reading(value_key(surface), given.value, is_converted, is_vague))
        return readings

    def constant(self, given: Given) -> Any:
        """A value as a classifier would predict it: a date may only be the day itself."""
        conversion, now = CONVERSIONS[self.conversion], given.text.turn.now
        if conversion.type not in ("date", "datetime") or not conversion.moment(given.value):
            return [given.value] if self.argument.is_list and given.value != [] else given.value
        is_today = conversion.type == "date" and now and conversion.write(now) == given.value
        return TODAY if is_today else None


def unplaced(usages: Iterable[Usage]) -> Iterator[Given]:
    """The values that have words, and no place yet."""
    return (g for usage in usages for g in usage.given if not g.places and words_of(g.value))

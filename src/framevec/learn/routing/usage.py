"""The values that logged calls gave an argument, and where each was found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from framevec.data.schema import Argument
from framevec.learn.routing.places import Place, Text, words_of
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.routing.stored import TODAY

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
        turn, name = self.text.turn, self.argument.name
        return name in turn.in_history or (name in turn.in_prompt and not self.argument.options)

    @property
    def surface(self) -> str:
        return self.text.surface(*self.places)

    def settle(self, places: tuple[Place, ...], how: How) -> None:
        self.places, self.how = places, how
        self.text.taken.update(at for place in places for at in range(*place))


@dataclass
class Usage:
    """How the logs use one argument of one tool."""

    tool: str
    argument: Argument
    given: list[Given] = field(default_factory=list)
    conversion: str = "as written"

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

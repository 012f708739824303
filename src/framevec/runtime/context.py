"""What a caller knows of one message besides its text."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from framevec._util.errors import unknown_name
from framevec.data import DataError, Label
from framevec.data.text import canonical, normalize

MAX_NAMES = 100_000
MAX_NAME_CHARACTERS = 200

Names = str | Iterable[str]
Lookups = Mapping[str, Iterable[str] | Mapping[str, str]]
"""By slot name: a list of names, or each name with the value that it stands for."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """Get one from `Pipeline.context`, which checks it against the model."""

    now: datetime | None = None
    """None stands for the local time at the moment of parsing."""
    expected: frozenset[int] = frozenset()
    """The indices of the labels that the bot has just asked for."""
    asked: frozenset[str] = frozenset()
    """The names of those slots."""
    intents: frozenset[str] | None = None
    names: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    """By slot name and then by `value_key`, the value of each of this user's names, if any."""


NO_CONTEXT = Context()


def expected_labels(
    expect: Names, labels: Sequence[Label], others: Collection[str]
) -> frozenset[int]:
    """The labels that these names stand for: "city:to" for one, and "city" for all its roles.

    Where the model has a label of that very spelling, it alone is meant. `others` are slots that
    have no label, and may be named too.
    """
    expected: set[int] = set()
    for name in names_of(expect, "expect"):
        exact = {at for at, label in enumerate(labels) if str(label) == name}
        meant = exact or {at for at, label in enumerate(labels) if label.name == name}
        if not meant and name not in others:
            raise unknown_name("slot", name, {*map(str, labels), *others})
        expected |= meant
    return frozenset(expected)


def names_of(names: Names, keyword: str) -> list[str]:
    listed = [names] if isinstance(names, str) or not isinstance(names, Iterable) else [*names]
    if not all(isinstance(name, str) for name in listed):
        raise DataError(f"`{keyword}` takes a list of names, not {names!r:.200}.")
    return [*map(canonical, listed)]


def user_names(lookups: Lookups, slots: Collection[str]) -> dict[str, dict[str, str | None]]:
    """`Context.names`. Each slot's names are folded as one string, which is many times faster."""
    if not isinstance(lookups, Mapping):
        raise DataError(f"`lookups` maps each slot to its names, and is not {lookups!r:.200}.")
    found, room = {}, MAX_NAMES
    for slot, given in lookups.items():
        if slot not in slots:
            raise unknown_name("slot", str(slot), slots)
        try:
            names = [given] if isinstance(given, str) else [*given]
            values = [*given.values()] if isinstance(given, Mapping) else []
            joined, _ = "\n".join(names), "".join(values)
        except TypeError:
            raise DataError(
                f"The lookups of {slot!r} must be a list of strings, or map strings to strings."
            ) from None
        if (room := room - len(names)) < 0 or max(map(len, names), default=0) > MAX_NAME_CHARACTERS:
            raise DataError(
                f"The lookups of {slot!r} are past the limits: {MAX_NAMES:,} names in all, of up "
                f"to {MAX_NAME_CHARACTERS} characters each."
            )
        if joined.count("\n") >= len(names):
            joined = "\n".join(map(canonical, names))
        folded = (joined if joined.isascii() else normalize(joined).text).casefold()
        keys = folded.replace(" ", "").replace("\t", "").split("\n")
        found[slot] = dict(zip(keys, values or [None] * len(names), strict=False))
    return found

"""A fair sample of a stream that is too long to hold."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


def sampled(items: Iterable[Item], size: int, random: Random) -> tuple[list[Item], int]:
    """Up to `size` items, each with the same chance, and how many there were in all."""
    kept: list[Item] = []
    seen = 0
    for seen, item in enumerate(items, 1):
        if seen <= size:
            kept.append(item)
        elif (place := random.randrange(seen)) < size:
            kept[place] = item
    return kept, seen

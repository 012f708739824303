"""Which values a slot has had. Where they keep repeating, a new one is probably a misreading."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from framevec.data import Example
from framevec.data.text import fold

UNSEEN = 30
"""Each slot is taken to have had this many more values, all new, so a small bot stays open."""
FIRMNESS = 2.0
MAX_COST = 6.0

_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)


def values_of(examples: Iterable[Example]) -> dict[str, tuple[float, list[str]]]:
    """For each slot, the chance of a new value (by Good and Turing) and the known ones."""
    counts = defaultdict[str, Counter[str]](Counter)
    for example in {example.text: example for example in examples}.values():
        for span in example.slots:
            counts[span.name][_shape(example.covered(span))] += 1
    return {
        name: (([*seen.values()].count(1) + UNSEEN) / (seen.total() + UNSEEN + 1), sorted(seen))
        for name, seen in counts.items()
    }


class Values:
    def __init__(self, shown: Mapping[str, tuple[float, list[str]]]) -> None:
        self._known = {
            name: (min(-FIRMNESS * math.log(novelty), MAX_COST), {*seen})
            for name, (novelty, seen) in shown.items()
        }

    def cost(self, name: str, surface: str) -> float:
        """In log odds. Only a known value costs nothing."""
        cost, seen = self._known.get(name, (0.0, ()))
        return 0.0 if _shape(surface) in seen else cost


def _shape(surface: str) -> str:
    return fold(surface).translate(_DIGITS_ALIKE)

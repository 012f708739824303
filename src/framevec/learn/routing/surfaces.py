"""What the words of a span stand for, and how surely, as the logs tell."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from framevec.data.calls import spelled
from framevec.learn.routing.places import name_words
from framevec.learn.routing.usage import Reading, Usage
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.slots.priors import value_key

TYPED_TRUST, TEXT_TRUST, VAGUE_TRUST = 0.98, 0.8, 0.5
"""How often a conversion gives the LLM's value, before any logs."""
USUAL_DOUBT = 0.12
"""And how often words that were seen once stand for another value the next time."""
USUAL_WEIGHT = 2
"""As how many values those guesses count."""


def _readings(usages: Iterable[Usage]) -> list[Reading]:
    return [reading for usage in usages for reading in usage.readings]


def trust_of(usage: Usage, kin: Sequence[Usage], is_vague: bool) -> float:
    """How often the conversion is right for words that occur once, as new ones will."""
    trust = TYPED_TRUST if CONVERSIONS[usage.conversion].type else TEXT_TRUST
    trust = VAGUE_TRUST if is_vague else trust
    for group in (kin, [usage]):  # What its kin show is the prior for the argument itself.
        readings = [each for each in _readings(group) if each.is_vague == is_vague]
        uses = Counter(reading.key for reading in readings)
        once = [reading.is_converted for reading in readings if uses[reading.key] == 1]
        trust = (sum(once) + USUAL_WEIGHT * trust) / (len(once) + USUAL_WEIGHT)
    return trust


def known_values(usage: Usage, kin: Sequence[Usage]) -> dict[str, tuple[Any, float]]:
    """`ArgumentModel.known`. The argument's own logs come before those of its kin."""
    type = CONVERSIONS[usage.conversion].type
    # Dates and names mean the same everywhere, but "full" is a number for one argument only.
    shared = [other for other in kin if type is None or other.conversion == usage.conversion]
    groups = [_readings([] if type == "number" else shared), _readings([usage])]
    values = {spelled(each.value): each.value for group in groups for each in group}
    tallies = [_tally(group, is_typed=type is not None) for group in groups]
    doubt = _doubt([counts for tally in tallies for counts in tally.values()])
    doubt = min(doubt, 1 - TYPED_TRUST) if type else doubt
    names = [*usage.argument.options, *(values.values() if type is None else ())]
    known = {
        value_key(words): (name, 1 / (1 + doubt))
        for name in names
        for words in (" ".join(name_words(str(name))), str(name))
    }
    for key, counts in (pair for tally in tallies for pair in tally.items()):
        best = None if type in ("date", "datetime") else counts.most_common(1)[0][0]
        own = USUAL_DOUBT if type and best else doubt
        known[key] = best and values[best], counts[best] / (counts.total() + own)
    return known


def _tally(readings: Iterable[Reading], is_typed: bool) -> dict[str, Counter[str | None]]:
    """By words, how often they had each value. None is the converted one, which may vary."""
    tally: dict[str, Counter[str | None]] = defaultdict(Counter)
    for each in readings:
        tally[each.key][None if is_typed and each.is_converted else spelled(each.value)] += 1
    return tally


def _doubt(tallies: Sequence[Counter[str | None]]) -> float:
    """The share of the words which recur that have had more than one value."""
    recurring = [len(counts) > 1 for counts in tallies if counts.total() > 1]
    return (sum(recurring) + USUAL_WEIGHT * USUAL_DOUBT) / (len(recurring) + USUAL_WEIGHT)

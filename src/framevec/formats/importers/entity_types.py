"""A vendor's entity types, whose values go into the dictionary under the slots that use them."""

from collections import defaultdict
from collections.abc import Iterable

from framevec.data import Source
from framevec.data.template import Entry
from framevec.formats.collector import Collector, entries_of


class EntityTypes:
    """The entity types of one bot. Call `use` for each slot before adding values.

    A type that no slot uses is a slot of its own name.
    """

    def __init__(self, into: Collector) -> None:
        self.into = into
        self.slots: dict[str, dict[str, None]] = defaultdict(dict)
        self.entries: dict[str, list[Entry]] = defaultdict(list)

    def use(self, slot: str, type_name: str) -> None:
        """Note that a slot has this type."""
        self.slots[type_name][slot] = None

    def add_value(
        self, source: Source, type_name: str, value: str | None, synonyms: Iterable[str]
    ) -> None:
        """Add one value of a list type, and the other ways to say it."""
        entries = entries_of(value or "", synonyms)
        self.entries[type_name] += entries
        self.into.add_entries(source, self.slots.get(type_name, [type_name]), entries)

    def add_regex(self, source: Source, type_name: str, pattern: str | None) -> None:
        for slot in self.slots.get(type_name, [type_name]):
            self.into.add_regex(source, slot, pattern or "")

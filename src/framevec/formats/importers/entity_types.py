"""A vendor's entity types, whose values go into the dictionary under the slots that use them."""

from collections import defaultdict
from collections.abc import Iterable

from framevec.data import Source
from framevec.data.template import Entry
from framevec.data.typed_values import VALUE_TYPES
from framevec.formats.collector import Collector
from framevec.formats.importers.builtin_types import kind_of


class EntityTypes:
    """The entity types of one bot. Call `use` for each slot before adding values.

    A type that no slot uses is a slot of its own name.
    """

    def __init__(self, into: Collector) -> None:
        self.into = into
        self.slots: dict[str, dict[str, None]] = defaultdict(dict)
        self.entries: dict[str, list[Entry]] = defaultdict(list)
        self.with_regex: set[str] = set()

    def use(self, source: Source, slot: str, type_name: str) -> None:
        """Note that a slot has this type. A built-in one, such as `sys.date`, types the slot."""
        if slot not in self.slots[type_name]:
            self.slots[type_name][slot] = None
            if (kind := kind_of(type_name)) in VALUE_TYPES:
                self.into.add_type(source, slot, kind)

    def add_value(
        self, source: Source, type_name: str, value: str | None, synonyms: Iterable[str]
    ) -> None:
        """Add one value of a list type, and the other ways to say it."""
        value = (value or "").strip()
        for surface in dict.fromkeys(map(str.strip, (value, *synonyms))):
            self.add_entry(source, type_name, surface, value or surface)

    def add_entry(self, source: Source, type_name: str, surface: str, value: str) -> None:
        """Add one way to say a value."""
        if surface:
            self.entries[type_name].append(Entry(surface, value))
            for slot in self.slots.get(type_name, [type_name]):
                self.into.add_lookup(slot, surface)
                self.into.add_synonym(source, slot, surface, value)

    def add_regex(
        self, source: Source, type_name: str, pattern: str | None, ignore_case: bool = False
    ) -> None:
        if pattern:
            self.with_regex.add(type_name)
            for slot in self.slots.get(type_name, [type_name]):
                self.into.add_regex(source, slot, f"(?i){pattern}" if ignore_case else pattern)

"""What a format could not hold."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import fields, replace
from typing import TypeVar

from framevec.data import Dictionary, Example, Notice, Source
from framevec.data.dataset import in_sequence, outermost

Spelled = TypeVar("Spelled")

_TABLE_NAMES = {"types": "slot types", "duckling": "Duckling dimensions"}


class CannotHold(Exception):
    """An example would not read back from a format. The message names the part at fault."""


class Losses:
    """Collects what an exporter drops or leaves out, as notices."""

    def __init__(self, target: str, file: str) -> None:
        self.left_out: list[Notice] = []
        self._target, self._file = target, Source(file, 0)
        self._dropped: dict[str, list[Source]] = {}
        self._entries: list[str] = []

    def held(
        self, examples: Iterable[Example], spell: Callable[[Example], Spelled]
    ) -> Iterator[tuple[Example, Spelled]]:
        """Spell each example that can be, and leave out the others."""
        for example in examples:
            try:
                yield example, spell(example)
            except CannotHold as cause:
                self.leave_out(example, cause)

    def leave_out(self, example: Example, cause: object) -> None:
        reason = f"{self._target} cannot hold {cause}: {example.text[:60]!r}"
        self.left_out.append(Notice("skipped", example.source or self._file, reason))

    def drop(self, example: Example, what: str) -> None:
        """Note that an example is written without some part of it."""
        self._dropped.setdefault(what, []).append(example.source or self._file)

    def drop_entry(self, what: str) -> None:
        """Note a loss that belongs to no one example, such as a part of the dictionary."""
        self._entries.append(what)

    def drop_dictionary(self, dictionary: Dictionary, but: Container[str] = ()) -> None:
        """Note that the dictionary is not written, `but` for these of its tables."""
        tables = [each.name for each in fields(dictionary) if getattr(dictionary, each.name)]
        if lost := [_TABLE_NAMES.get(table, table) for table in tables if table not in but]:
            self.drop_entry(f"the {' and '.join(lost)}")

    def flattened(self, example: Example) -> Example:
        """The example without the spans that lie inside others."""
        if in_sequence(sorted(example.slots, key=lambda span: span.start)):
            return example
        self.drop(example, "spans inside other spans")
        return replace(example, slots=outermost(example.slots))

    def notices(self) -> Iterator[Notice]:
        """A warning for each kind of loss, at its first place, and each example left out."""
        for what in self._entries:
            yield Notice("warning", self._file, f"{self._target} cannot hold {what}")
        for what, sources in self._dropped.items():
            reason = f"{self._target} cannot hold {what} (in {len(sources)} of the examples)"
            yield Notice("warning", sources[0], reason)
        yield from self.left_out

"""Typed slots: resolving their values, and finding those that have no labelled examples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from framevec.data import Label, Span
from framevec.data.typed_values import Value, checked_type
from framevec.runtime import values
from framevec.runtime.units import Units

NEARBY_CHARACTERS = 30


class SlotTypes:
    def __init__(
        self, types: Mapping[str, str], labels: Sequence[Label], language: str | None
    ) -> None:
        """In a language that has no resolver, digits and ISO dates still resolve, as in English."""
        self.by_name = {name: checked_type(type) for name, type in types.items()}
        self._language = language if types and language and values.supports(language) else "en"
        self._unlabelled = {
            type: name
            for name, type in self.by_name.items()
            if all(label.name != name for label in labels)
        }
        self._resolve = lru_cache(maxsize=4096)(self._uncached)

    def resolve(self, name: str, text: str, now: datetime | None) -> Value | None:
        is_relative = self.by_name[name] in ("date", "time", "datetime")
        now = (now or datetime.now().replace(microsecond=0)) if is_relative else None
        return self._resolve(name, text, now, now and now.tzinfo)

    def _uncached(self, name: str, text: str, now: datetime | None, zone: object) -> Value | None:
        """The zone is a part of the cache's key, since one instant is equal in all zones."""
        return values.resolve(text, self.by_name[name], now=now, language=self._language)

    def resolved(self, span: Span, text: str, now: datetime | None) -> Span:
        """With its type and value. As a date, "two weeks" takes in an "in" before it."""
        if (type := self.by_name.get(span.name)) is None or span.value is None:
            return span
        if (value := self.resolve(span.name, span.value, now)) is None:
            start = max(span.start - NEARBY_CHARACTERS, 0)
            nearby = text[start : span.end + NEARBY_CHARACTERS]
            for found in values.find(nearby, [type], now=now, language=self._language):
                if start + found.start <= span.start and span.end <= start + found.end:
                    value = found.value
        return replace(span, type=type, resolved=value)

    def unlabelled(self, units: Units, now: datetime | None) -> Iterator[tuple[str, int, int]]:
        """The name and offsets of each value in a request whose typed slot has no label."""
        if self._unlabelled and units.offsets:
            start, text = units.offsets[0][0], units.surface(0, len(units.offsets))
            for found in values.find(text, self._unlabelled, now=now, language=self._language):
                yield self._unlabelled[found.type], start + found.start, start + found.end

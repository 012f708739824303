"""Semantic frames, and the sentences that spell them: `flight(city:to=LA, date)`."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from framevec._util.errors import DataError
from framevec.data.typed_values import Value, ValueType, from_json, to_json

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_INTENT = r'[^\s"(][^(]*'
_NAME = r'[^\s"(),=:#][^(),=:#]*'
_VALUE = r'[^\s"(),][^(),]*'


class Label(NamedTuple):
    """What a slot is, apart from its value. An empty role or group means none."""

    name: str
    role: str = ""
    group: str = ""

    def __str__(self) -> str:
        role = f":{_spell(self.role, _NAME)}" if self.role else ""
        group = f"#{_spell(self.group, _NAME)}" if self.group else ""
        return _spell(self.name, _NAME) + role + group


@dataclass(frozen=True, slots=True)
class Slot:
    """One argument of a frame. In a reduced frame it has no value."""

    name: str
    value: str | None = None
    role: str | None = None
    group: str | None = None

    @property
    def label(self) -> Label:
        """The name, role and group."""
        return Label(self.name, self.role or "", self.group or "")

    def __str__(self) -> str:
        if self.value is None:
            return str(self.label)
        return f"{self.label}={_spell(self.value, _VALUE)}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Span(Slot):
    """A slot at its place in a text. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    confidence: float | None = None
    type: ValueType | None = None
    """In a parse, the slot's type, if it has one."""
    resolved: Value | None = None
    """The value as that type, such as a date or `Money`. None if it cannot be read as one."""

    def __repr__(self) -> str:
        resolved = f" as {self.resolved!r}" if self.type else ""
        return f"<{type(self).__name__} {self} at {self.start}-{self.end}{resolved}>"

    def to_json(self) -> dict[str, Any]:
        """A record of the fields that are set. A typed slot always has `resolved`."""
        fields = ("name", "value", "start", "end", "role", "group", "confidence")
        record = {name: value for name in fields if (value := getattr(self, name)) is not None}
        if self.type:
            value = self.resolved
            record["resolved"] = None if value is None else to_json(value, self.type)
        return record

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> Span:
        """The span that `to_json` wrote. One that did not resolve comes back without a type."""
        if not (typed := record.get("resolved")):
            return Span(**record)
        resolved = {"type": typed["type"], "resolved": from_json(typed)}
        return Span(**{**record, **resolved})


@dataclass(frozen=True, slots=True, eq=False, init=False)
class Frame:
    """An intent and its slots. Two frames are equal whatever the order of their slots."""

    intent: str | None
    slots: tuple[Slot, ...]

    def __init__(self, intent: str | None, slots: Iterable[Slot] = ()) -> None:
        bare = tuple(Slot(s.name, s.value, s.role or None, s.group or None) for s in slots)
        object.__setattr__(self, "intent", intent)
        object.__setattr__(self, "slots", bare)

    @staticmethod
    def parse(sentence: str) -> Frame:
        """Read a frame sentence, a reduced one, or a mix of the two."""
        return _SentenceReader(sentence).frame()

    @property
    def pattern(self) -> tuple[Label, ...]:
        """The multiset of slot labels."""
        return tuple(sorted(slot.label for slot in self.slots))

    def reduced(self) -> Frame:
        """The same frame without its values."""
        return Frame(self.intent, (Slot(s.name, None, s.role, s.group) for s in self.slots))

    def __str__(self) -> str:
        intent = "" if self.intent is None else _spell(self.intent, _INTENT)
        return f"{intent}({', '.join(map(str, self.slots))})"

    def __repr__(self) -> str:
        return f"Frame.parse({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frame):
            return NotImplemented
        return self.intent == other.intent and Counter(self.slots) == Counter(other.slots)

    def __hash__(self) -> int:
        return hash((self.intent, frozenset(self.slots)))


@lru_cache(maxsize=4096)
def _spell(word: str, plain: str) -> str:
    """The word as it is where that reads back the same, and as a JSON string otherwise."""
    if word.isprintable() and word == word.strip() and re.fullmatch(plain, word):
        return word
    return json.dumps(word, ensure_ascii=False)


class _SentenceReader:
    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.at = 0

    def frame(self) -> Frame:
        intent, slots = None, []
        if not self._take(r"(?=\()"):
            intent = self._word(_INTENT, "an intent")
        if self._take(r"\(") and not self._take(r"\)"):
            slots.append(self._slot())
            while self._take(","):
                slots.append(self._slot())
            if not self._take(r"\)"):
                raise self._expected("',' or ')'")
        if not self._take(r"\Z"):
            raise self._expected("the end")
        return Frame(intent, slots)

    def _slot(self) -> Slot:
        name = self._word(_NAME, "a slot name")
        role = self._word(_NAME, "a role") if self._take(":") else None
        group = self._word(_NAME, "a group") if self._take("#") else None
        value = self._word(_VALUE, "a value") if self._take("=") else None
        return Slot(name, value, role, group)

    def _word(self, plain: str, what: str) -> str:
        if quoted := self._take(_QUOTED):
            try:
                return json.loads(quoted[1], strict=False)
            except json.JSONDecodeError:
                self.at = quoted.start(1)
                raise self._expected("a JSON string") from None
        if word := self._take(plain):
            return word[1].rstrip()
        raise self._expected(what)

    def _take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*+({pattern})").match(self.sentence, self.at)
        if found:
            self.at = found.end()
        return found

    def _expected(self, what: str) -> DataError:
        return DataError(
            f"Cannot read the frame {self.sentence[:200]!r}: expected {what} at character "
            f"{self.at + 1}. A frame looks like intent(slot=value, slot:role=value, slot); "
            "put double quotes around a value that holds a comma or a bracket."
        )

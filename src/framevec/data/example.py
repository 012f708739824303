"""One utterance, with its labels and the place it came from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from framevec._util.errors import DataError
from framevec.data.frame import Frame, Span


class Source(NamedTuple):
    """A file and a line in it, from 1, or 0 for the whole file.

    In a sheet it is a row, and in JSON that is all on one line, a position in an array.
    """

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True, slots=True, kw_only=True)
class ChildSpan(Span):
    """A span that its file lists as a part of another one."""


@dataclass(frozen=True, slots=True)
class Example:
    """An utterance. A span given without a value takes the text that it covers."""

    text: str
    intent: str | None = None
    slots: tuple[Span, ...] = ()
    source: Source | None = None
    language: str | None = None
    split: str | None = None
    """One of "train", "dev" and "test", where the file says."""
    expect: tuple[str, ...] = field(default=(), kw_only=True)
    """The slots that the bot had just asked for, such as "city:to"."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not isinstance(self.intent, str | None):
            raise DataError(
                f"{self.source or 'An example'}: a text must be a string, and an intent a string "
                f"or None, not {self.text!r:.100} and {self.intent!r:.100}."
            )
        if self.expect != ():
            asked = (self.expect,) if isinstance(self.expect, str) else tuple(self.expect)
            object.__setattr__(self, "expect", asked)
        if self.slots != ():
            object.__setattr__(self, "slots", tuple(map(self._checked, self.slots)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r} {self.frame}>"

    def _checked(self, span: Span) -> Span:
        if not 0 <= span.start < span.end <= len(self.text):
            place = f"{self.source}: " if self.source else ""
            raise DataError(
                f"{place}the span {span.name!r} at {span.start}-{span.end} is empty or outside "
                f"its text, which has {len(self.text)} characters."
            )
        return replace(span, value=self.covered(span)) if span.value is None else span

    @property
    def frame(self) -> Frame:
        """The intent and the slots, without their places."""
        return Frame(self.intent, self.slots)

    def covered(self, span: Span) -> str:
        """The words under a span, which a synonym's value may differ from."""
        return self.text[span.start : span.end]

    def to_json(self) -> dict[str, Any]:
        """The record of our JSON Lines format."""
        record = {
            "text": self.text,
            "intent": self.intent,
            "slots": [span.to_json() for span in self.slots],
        }
        optional = {"language": self.language, "split": self.split, "expect": [*self.expect]}
        return record | {name: value for name, value in optional.items() if value}

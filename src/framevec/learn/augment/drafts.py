"""Texts while they are being put together, in pieces that know their slot and their role."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from string import Formatter
from typing import Literal, NamedTuple

from framevec.data import Example, Span
from framevec.data.text import Offsets, find_units
from framevec.runtime.requests import BEGIN, BEGIN_NEGATION, CHAT

Role = Literal["request", "negation", "chat"]


class Piece(NamedTuple):
    """A word, a sign or a slot's whole value, after any space before it."""

    text: str
    span: Span | None = None
    role: Role = "request"


Draft = list[Piece]


def draft_of(example: Example) -> Draft:
    """The pieces of an example whose spans are flat and in order."""
    pieces, copied = [], 0
    for span in example.slots:
        before = example.text[copied : span.start]
        pieces += words_of(before)
        pieces.append(Piece(before[len(before.rstrip()) :] + example.covered(span), span))
        copied = span.end
    return pieces + words_of(example.text[copied:])


def words_of(text: str, role: Role = "request") -> Draft:
    ends = [end for _, end in find_units(text)]
    return [
        Piece(text[start:end], None, role) for start, end in zip([0, *ends], ends, strict=False)
    ]


def filled(template: str, draft: Draft, role: Role = "request", **others: Draft) -> Draft:
    """A template's words, in this role, around a draft or parts of it. See `languages/en.toml`."""
    cut = {"": draft, "first": draft[:1], "rest": draft[1:], "most": draft[:-1], "last": draft[-1:]}
    pieces = []
    for literal, name, _, _ in Formatter().parse(template):
        pieces += words_of(literal, role)
        if name is not None and (inner := (cut | others)[name]):
            space = literal[len(literal.rstrip()) :]
            pieces += [inner[0]._replace(text=space + inner[0].text.lstrip()), *inner[1:]]
    return pieces


class Sample(NamedTuple):
    """A text to train on, with its labels."""

    example: Example
    """Its intent is None where no one intent is right."""
    original: str | None
    """The text whose embedding this one should stay near."""
    request_tags: list[tuple[int, int]] = []  # noqa: RUF012
    """Where each piece ends, and the tag of its first unit. See `runtime.requests`."""
    is_out_of_scope: bool = False

    @classmethod
    def of(
        cls, draft: Draft, intent: str | None, original: str | None, begins: Iterable[int] = (0,)
    ) -> Sample:
        """`begins` are the pieces at or after which a request begins."""
        text, spans, tags, is_open, begins = "", [], [], False, {*begins}
        for at, (piece, span, role) in enumerate(draft):
            text += piece
            if span:
                start = len(text) - len(piece.lstrip() or piece)
                spans.append(replace(span, value=text[start:], start=start, end=len(text)))
            is_open &= at not in begins
            begin = BEGIN_NEGATION if role == "negation" else BEGIN
            tags.append((len(text), CHAT if role == "chat" else begin + is_open))
            is_open |= role != "chat"
        return cls(Example(text, intent, tuple(spans)), original, tags)

    def tags_at(self, offsets: Offsets) -> list[int]:
        """The request tag of each of these units. It is empty for a sample without such tags."""
        tags, pieces, end = [], iter(self.request_tags), 0
        for start, _ in offsets if self.request_tags else ():
            is_first = start >= end
            while start >= end:
                end, tag = next(pieces)
            tags.append(tag + (tag % 2 and not is_first))
        return tags

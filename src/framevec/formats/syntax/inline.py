"""Spans marked inside the text, as Rasa has them: `to [LA](city)`, `[LA]{"entity": "city"}`."""

import json
import re
from itertools import groupby
from typing import NamedTuple

from framevec.data import Example, Span
from framevec.formats.syntax.json import STRING

_OBJECT = rf'\{{(?:{STRING}|[^{{}}"\\]++)*+\}}'
_OBJECTS = rf"\[\s*+{_OBJECT}(?:\s*+,\s*+{_OBJECT})*+\s*+\]"
# A Markdown link, `[here](https://...)`, is not a mark.
_SHORT = r"\(\s*+([^():]++)(?::(?!//)([^()]++))?\)"
_MARK = re.compile(rf"\[([^\[\]]++)\](?:{_SHORT}|({_OBJECT}|{_OBJECTS}))")
_PLAIN_NAME = re.compile(r"[\w./-]+")


class Unmarked(NamedTuple):
    text: str
    spans: list[Span]


def unmark(marked: str) -> Unmarked:
    """Take the marks out of a text. What is not a whole mark stays as it is."""
    if "]" not in marked:
        return Unmarked(marked, [])
    text, done = "", 0
    spans: list[Span] = []
    for mark in _MARK.finditer(marked):
        words, name, value, objects = mark.groups()
        start = len(text) + mark.start() - done
        end = start + len(words)
        if name:
            spans.append(Span(name.rstrip(), (value or "").strip() or words, start=start, end=end))
        elif described := _described(objects, words, start):
            spans += described
        else:
            continue
        text += marked[done : mark.start()] + words
        done = mark.end()
    return Unmarked(text + marked[done:], spans)


def mark(example: Example) -> str | None:
    """The text with its spans marked, or None if that would not read back the same.

    Marks have no escapes: they cannot nest, cover a bracket, or sit in text that looks like one.
    """
    spans = sorted(example.slots, key=lambda span: span.start)
    marked, done = "", 0
    for (start, end), together in groupby(spans, key=lambda span: (span.start, span.end)):
        words = example.text[start:end]
        marked += f"{example.text[done:start]}[{words}]{_annotation(list(together), words)}"
        done = end
    marked += example.text[done:]
    read_back = unmark(marked)
    same = read_back.text == example.text and _identities(read_back.spans) == _identities(spans)
    return marked if same else None


def _described(objects: str, words: str, start: int) -> list[Span]:
    """The spans that a mark's JSON describes; none if it is broken."""
    spans = []
    try:
        for fields in json.loads(objects if objects[0] == "[" else f"[{objects}]"):
            name, value, role, group = (
                _word(fields.get(key)) for key in ("entity", "value", "role", "group")
            )
            if not name:
                return []
            value = words if value is None else value
            spans.append(Span(name, value, role, group, start=start, end=start + len(words)))
    except (ValueError, RecursionError):
        return []
    return spans


def _word(value: object) -> str | None:
    if value is None:
        return None
    word = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    word.encode()  # Fails on an escape that spells half of a character.
    return word


def _annotation(spans: list[Span], words: str) -> str:
    objects = []
    for span in spans:
        fields = {"entity": span.name, "role": span.role, "group": span.group}
        given = {key: value for key, value in fields.items() if value}
        objects.append(given if span.value == words else given | {"value": span.value or ""})
    if objects == [{"entity": spans[0].name}] and _PLAIN_NAME.fullmatch(spans[0].name):
        return f"({spans[0].name})"
    # Rasa ends a mark at the first closing bracket, even inside a string.
    closing = {ord(sign): f"\\u{ord(sign):04x}" for sign in ("}]" if objects[1:] else "}")}
    annotation = json.dumps(objects if objects[1:] else objects[0], ensure_ascii=False)
    return re.sub(STRING, lambda string: string[0].translate(closing), annotation)


def _identities(spans: list[Span]) -> list[tuple[object, ...]]:
    return [(span.label, span.value, span.start, span.end) for span in spans]

"""Changing a part of some JSON, with the spacing, escapes and numbers of the rest as written."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from framevec.data import Example, Source, Span
from framevec.formats.importers.jsonl import span_of
from framevec.formats.syntax.record import Record

_BETWEEN = re.compile(r"[\s,:]*+")
_NAME_KEYS = {"entities": "entity", "spans": "label"}


def spell(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def is_list(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list)
    except (ValueError, RecursionError):
        return False


def member(text: str, key: str) -> str | None:
    """The value of an object's key, as it is written."""
    place = _members(text).get(key)
    return text[place] if place else None


def with_member(text: str, key: str, value: str) -> str:
    """An object with this key set. A new key comes last."""
    members = _members(text)
    if place := members.get(key):
        return text[: place.start] + value + text[place.stop :]
    end = max(place.stop for place in members.values())
    return f"{text[:end]}, {spell(key)}: {value}{text[end:]}"


def span_list(written: str | None, old: Sequence[Span], new: Example, key: str) -> str:
    """The list of spans under `key`. One that stays, or only changes its name, keeps its form."""
    written = written if written and is_list(written) else "[]"
    items = [
        (span_of(Record(fields, Source(key, 0)), new.text), written[place])
        for fields, place in _parts(written)
    ]
    kept = [(span, item) for span, item in items if span in new.slots or span not in old]
    unnamed = {replace(span, name=""): item for span, item in items if span not in new.slots}
    name = _NAME_KEYS.get(key.strip().lower(), "name")
    for span in (span for span in new.slots if span not in old):
        if item := unnamed.get(replace(span, name="")):
            keys = {each.lower(): each for each in _members(item)}
            own = next(keys[each] for each in ("name", *_NAME_KEYS.values()) if each in keys)
            kept.append((span, with_member(item, own, spell(span.name))))
        else:
            fields = span.to_json()
            kept.append((span, spell({name: fields.pop("name")} | fields)))
    return f"[{', '.join(item for _, item in sorted(kept, key=lambda pair: pair[0].start))}]"


def _members(text: str) -> dict[str, slice]:
    parts = _parts(text)
    return {key: place for (key, _), (_, place) in zip(parts, parts, strict=True)}


def _parts(text: str) -> Iterator[tuple[Any, slice]]:
    """The items of a list, or the keys and values of an object in turn, each with its place."""
    decoder, at = json.JSONDecoder(), len(text) - len(text.lstrip()) + 1
    while (gap := _BETWEEN.match(text, at)) and text[gap.end()] not in "]}":
        value, at = decoder.raw_decode(text, gap.end())
        yield value, slice(gap.end(), at)

"""YAML as records that know their line. Every scalar is text, so `intent: no` stays "no"."""

from collections.abc import Container, Iterator
from typing import Any

import yaml

from framevec.data import DataError, Source
from framevec.formats.syntax.record import TOP_LIST, Lines, Record

MAX_DEPTH = 64
MAX_ALIASED_CHARACTERS = 10_000_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# PyYAML ends a line at these, unlike editors and YAML 1.2, so noncharacters stand in for them.
_SEPARATORS, _STAND_INS = "\x85\u2028\u2029", "\ufdd0\ufdd1\ufdd2"


class Scalar(str):
    """Text, with the line where it starts and its style: a quote, `|`, `>` or nothing."""

    line: int
    style: str

    def meant(self) -> str:
        """The text, with white space at its edges only if it is in quotes."""
        return str(self) if self.style in ("'", '"') else self.strip()


def documents(name: str, text: str, caseless: Container[str] = ()) -> Iterator[Record]:
    """The root of each document. The `caseless` keys are put in lower case."""
    try:
        yield from _Composer(name, text, caseless).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        opened = error.context_mark
        context = f" ({error.context} from line {opened.line + 1})" if opened else ""
        raise DataError(f"{Source(name, line)}: broken YAML: {error.problem}{context}.") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(error.character))) + 1
        raise DataError(
            f"{Source(name, line)}: broken YAML: it cannot hold U+{error.character:04X}."
        ) from None


def texts(value: object) -> list[str]:
    """A scalar, or the scalars of a list, as plain strings."""
    items = value if isinstance(value, list) else [value]
    return [item.meant() for item in items if isinstance(item, Scalar)]


class _Composer:
    """Builds values from the parser's events, because PyYAML's own composer has no limits."""

    def __init__(self, name: str, text: str, caseless: Container[str]) -> None:
        self.name, self.caseless = name, caseless
        self.restored: dict[int, int] = {}
        if any(separator in text for separator in _SEPARATORS):
            text = text.translate(str.maketrans(_SEPARATORS, _STAND_INS))
            self.restored = str.maketrans(_STAND_INS, _SEPARATORS)
        self.events = yaml.parse(text, _LOADER)
        self.lines = Lines()
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.aliased = 0

    def documents(self) -> Iterator[Record]:
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self._value(event, 0)
                fields = value if isinstance(value, dict) else {TOP_LIST: value}
                yield Record(fields, self._place(event), self.lines)

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if depth > MAX_DEPTH:
            raise DataError(f"{self._place(event)}: the YAML is nested over {MAX_DEPTH} deep.")
        aliased_before, last = self.aliased, event
        value: Any = None
        if isinstance(event, yaml.CollectionStartEvent):
            items, lines = [], []
            while not isinstance(last := next(self.events), yaml.CollectionEndEvent):
                lines.append(_line(last))
                items.append(self._value(last, depth + 1))
            if isinstance(event, yaml.SequenceStartEvent):
                value, self.lines.items[id(items)] = items, lines
            else:
                value = self._mapping(items, self._place(event))
        elif event.value or event.style:
            value = Scalar(event.value.translate(self.restored) if self.restored else event.value)
            value.style = event.style or ""
            value.line = _line(event) + (value.style in ("|", ">"))
        if event.anchor:
            size = last.end_mark.index - event.start_mark.index
            self.anchors[event.anchor] = value, size + self.aliased - aliased_before
        return value

    def _mapping(self, items: list[Any], place: Source) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key, Scalar):
                raise DataError(f"{place}: broken YAML: a key is not text.")
            name = key.lower() if key.lower() in self.caseless else str(key)
            if name in fields:
                raise DataError(
                    f"{Source(self.name, key.line)}: the key {key!r} is repeated in one mapping, "
                    "so one of the two would be lost. Merge them, or start a new item with '- '."
                )
            fields[name] = value
        if isinstance(fields.get("<<"), dict):
            fields = fields.pop("<<") | fields
        self.lines.objects[id(fields)] = place.line
        return fields

    def _alias(self, event: yaml.AliasEvent) -> Any:
        if event.anchor not in self.anchors:
            raise DataError(f"{self._place(event)}: broken YAML: *{event.anchor} is not defined.")
        value, size = self.anchors[event.anchor]
        self.aliased += size
        if self.aliased > MAX_ALIASED_CHARACTERS:
            raise DataError(
                f"{self._place(event)}: the YAML aliases expand to more than "
                f"{MAX_ALIASED_CHARACTERS:,} characters."
            )
        return value

    def _place(self, event: Any) -> Source:
        return Source(self.name, _line(event))


def _line(event: Any) -> int:
    return event.start_mark.line + 1

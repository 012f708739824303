"""JSON and JSON Lines, parsed into records with their line numbers."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from framevec.data import DataError, Notice, Source
from framevec.formats.syntax.record import TOP_LIST, Lines, Record

STRING = r'"(?:[^"\\]++|\\.)*+"'

_OBJECT_A_LINE = re.compile(r"\s*+\{.*[^\s\[,:][ \t]*+\n\s*+\{")
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)", re.IGNORECASE)
_PLAIN = json.JSONDecoder()

Pairs = list[tuple[str, Any]]


def decoded(text: str, source: Source, decoder: json.JSONDecoder = _PLAIN) -> Any:
    """Parse one line or, if `source.line` is 0, a file. Raises `DataError` with the place."""
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        place = Source(source.file, source.line or error.lineno)
        cause = error.msg.removesuffix(" at")
        raise DataError(f"{place}: broken JSON at column {error.colno}: {cause}.") from None
    except RecursionError:
        raise DataError(f"{source}: the JSON is nested too deeply.") from None
    except ValueError:
        raise DataError(f"{source}: the JSON holds a number that is too long.") from None


def record_on(line: str, source: Source, decode: Callable[[str, Source], Any] = decoded) -> Record:
    """The object on one line of JSON Lines."""
    fields = decode(line, source)
    if not isinstance(fields, dict):
        raise DataError(f"{source}: each line should be a JSON object.")
    return Record(fields, source)


class JsonFile:
    """A parsed JSON or JSON Lines file. For JSON Lines, `root` is empty."""

    def __init__(self, name: str, text: str) -> None:
        self.notices: dict[Notice, None] = {}
        self._name, self._text = name, text
        self._repeated: list[str] = []
        self._decoder = json.JSONDecoder(object_pairs_hook=self._object)
        self._objects: list[tuple[dict[str, Any], Pairs]] | None = None
        self._refuse_half_characters()
        self.is_lines = bool(_OBJECT_A_LINE.match(text))
        self.root = Record({}, Source(name, 1)) if self.is_lines else self._whole()

    def records(self) -> Iterator[Record]:
        """The objects of the top-level array, or of the lines, or else the only one."""
        if not self.is_lines:
            yield from self.root.records(TOP_LIST) if TOP_LIST in self.root else (self.root,)
            return
        for number, line in enumerate(self._text.split("\n"), 1):
            if line and not line.isspace():
                yield record_on(line, Source(self._name, number), self._decode)

    def _whole(self) -> Record:
        self._objects = []
        value = self._decode(self._text, Source(self._name, 0))
        fields = value if isinstance(value, dict) else {TOP_LIST: value}
        lines = _lines(self._text, value, self._objects) if "\n" in self._text.strip() else Lines()
        blank_start = self._text[: len(self._text) - len(self._text.lstrip())]
        return Record(fields, Source(self._name, blank_start.count("\n") + 1), lines)

    def _object(self, pairs: Pairs) -> dict[str, Any]:
        fields = dict(pairs)
        if len(fields) < len(pairs):
            self._repeated += (key for key, n in Counter(key for key, _ in pairs).items() if n > 1)
        if self._objects is not None:
            self._objects.append((fields, pairs))
        return fields

    def _decode(self, text: str, source: Source) -> Any:
        value = decoded(text, source, self._decoder)
        while self._repeated:
            reason = f"the key {self._repeated.pop()!r} is repeated in an object; the last is read"
            self.notices[Notice("warning", source, reason)] = None
        return value

    def _refuse_half_characters(self) -> None:
        """Python would read a lone surrogate, and fail much later on encoding it."""
        if "\\ud" not in self._text and "\\uD" not in self._text:
            return
        for escape in _ESCAPE.finditer(self._text):
            if escape[1]:
                place = Source(self._name, self._text.count("\n", 0, escape.start()) + 1)
                raise DataError(f"{place}: {escape[0]} is half of a character, such as an emoji.")


def _lines(text: str, root: Any, objects: list[tuple[dict[str, Any], Pairs]]) -> Lines:
    """The line of each object and list item, from the brackets: `json` does not give them."""
    members = {id(fields): [value for _, value in pairs] for fields, pairs in objects}
    lines, line = Lines(), 1
    opened: list[tuple[Iterator[Any], list[int]]] = [(iter([root]), [])]
    for mark in _structure(text):
        if mark == "\n":
            line += 1
        elif mark in "]}":
            opened.pop()
        else:
            values, starts = opened[-1]
            value = next(values)
            starts.append(line)
            if mark == "{":
                lines.objects[id(value)] = line
                opened.append((iter(members[id(value)]), []))
            elif mark == "[":
                opened.append((iter(value), lines.items.setdefault(id(value), [])))
    return lines


def _structure(text: str) -> str:
    """JSON with only its brackets and line feeds left, and a 0 for each other value."""
    bare = re.sub(STRING, "0", text).translate({ord(" "): None, ord("\t"): None})
    return re.sub(r"[^\[\]{},\n]++", "0", re.sub(r"0(\n*+):", r"\1", bare)).replace(",", "")

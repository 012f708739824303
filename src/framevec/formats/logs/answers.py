"""A row of a log joined with its answer, as a record or as a row of a table."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from framevec.formats.logs.rows import Log, Row

Answered = tuple[Row, dict[str, Any]]
"""A row and what is added to it."""

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def spelled(value: Any) -> str:
    """A value as one cell, or a record as one line."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value if isinstance(value, str) else _ENCODER.encode(value)


def joined(answered: Answered) -> dict[str, Any]:
    """The answer, and then the row's own fields. Its text is not said twice under one name."""
    row, answer = answered
    fault = {"error": row.fault, "rest": row.rest} if row.fault else {}
    own = {k: v for k, v in row.fields.items() if k != "text" or v != answer["text"]}
    if not own and not fault:
        return answer
    names = _apart(own, {*answer, "error", "rest"})
    return answer | fault | dict(zip(names, own.values(), strict=True))


class TableShape:
    """The log's columns, then those of the answers, `error` and `rest`."""

    def __init__(self, log: Log, answer_columns: Sequence[str]) -> None:
        self.log, self._answer_columns = log, answer_columns
        self.added = [*answer_columns, "error", "rest"]
        self.names = [*_apart(log.columns, self.added), *self.added]
        self._known = set(log.columns)

    def cells(self, answered: Answered) -> list[Any]:
        row, answer = answered
        unforeseen = {key: value for key, value in row.fields.items() if key not in self._known}
        rest = row.rest or (spelled(unforeseen) if unforeseen else None)
        own, added = map(row.fields.get, self.log.columns), map(answer.get, self._answer_columns)
        return [*own, *added, row.fault, rest]


def _apart(names: Collection[str], taken: Collection[str]) -> Iterable[str]:
    """The names, with `input_` before those that an answer takes."""
    for name in names:
        if name in taken:
            while name in taken or name in names:
                name = f"input_{name}"
        yield name

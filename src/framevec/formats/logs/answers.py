"""A row of a log joined with its answer, as a record or as a row of a table."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from framevec.formats.logs.rows import Log, Row

Answered = tuple[Row, dict[str, Any]]
"""A row and what is added to it."""

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str)


def as_text(value: Any) -> str:
    """A string as it is, bytes decoded, and any other value as JSON."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value if isinstance(value, str) else _ENCODER.encode(value)


def joined(answered: Answered) -> dict[str, Any]:
    """One record: the answer, any error, then the row's own fields but an identical `text`."""
    row, answer = answered
    error = {"error": row.error, "rest": row.rest} if row.error else {}
    own = {k: v for k, v in row.fields.items() if k != "text" or v != answer["text"]}
    if not own and not error:
        return answer
    names = _renamed(own, {*answer, "error", "rest"})
    return answer | error | dict(zip(names, own.values(), strict=True))


class TableShape:
    """The log's columns, then those of the answers, `error` and `rest`."""

    def __init__(self, log: Log, answer_columns: Sequence[str]) -> None:
        self.log, self._answer_columns = log, answer_columns
        self.added = [*answer_columns, "error", "rest"]
        self.names = [*_renamed(log.columns, self.added), *self.added]
        self._known = set(log.columns)

    def cells(self, answered: Answered) -> list[Any]:
        """The values of one row, in the order of `names`."""
        row, answer = answered
        unknown = {key: value for key, value in row.fields.items() if key not in self._known}
        rest = row.rest or (as_text(unknown) if unknown else None)
        own, added = map(row.fields.get, self.log.columns), map(answer.get, self._answer_columns)
        return [*own, *added, row.error, rest]


def _renamed(names: Collection[str], taken: Collection[str]) -> Iterable[str]:
    """The names, with `input_` before those that an answer takes."""
    for name in names:
        if name in taken:
            while name in taken or name in names:
                name = f"input_{name}"
        yield name

"""The messages of a chat log, from the shapes of OpenAI (chat and responses) and Anthropic."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from framevec.data import DataError
from framevec.data.calls import Call
from framevec.formats.syntax.json_schema import MAX_DEPTH
from framevec.formats.syntax.record import Record

ARGUMENT_KEYS = ("arguments", "args", "input", "parameters")

_TIME_KEYS = ("timestamp", "created", "created_at")
_FIRST_MILLISECONDS = 10**11
"""As seconds this is in the year 5138, and as milliseconds in 1973."""
_YEARS = range(1970, 2200)
_CALL_TYPES = {"tool_use", "function_call"}
_RESULT_TYPES = {"tool_result", "function_call_output"}
_ROLES: dict[str, "Role"] = {
    **{"system": "system", "developer": "system", "user": "user", "human": "user"},
    **{"assistant": "assistant", "ai": "assistant", "tool": "tool", "function": "tool"},
}

Role = Literal["system", "user", "assistant", "tool", "attachment"]


class Message(NamedTuple):
    """A message, or one part of it."""

    role: Role
    text: str = ""
    call: Call | str | None = None
    """A call, or why it cannot be read."""
    now: datetime | None = None


def parts_of(record: Record) -> list[Record]:
    """A logged exchange, and the request and the response in it."""
    parts = [record]
    for key in ("request", "body", "response"):
        if record.has(key, dict):
            inner = record.record(key)
            parts.append(inner.record("body") if inner.has("body", dict) else inner)
    return parts


def has_messages(record: Record) -> bool:
    """Whether a record is a logged exchange."""
    return any(
        part.lists("messages", "role")
        or part.lists("input", "role")
        or part.lists("output", "type")
        for part in parts_of(record)
    )


def messages_of(parts: list[Record]) -> Iterator[Message]:
    """The messages of an exchange, the reply among them."""
    for part in parts:
        for key in filter(part.fields.get, ("system", "instructions")):
            yield Message("system", json.dumps(part.fields[key], ensure_ascii=False))
    for part in parts:
        if part.has("input", str):
            yield Message("user", part.fields["input"])
        else:
            for item in part.records("messages" if "messages" in part else "input"):
                yield from item_messages(item)
    for part in parts:
        replies = [choice.record("message") for choice in part.records("choices")][:1]
        replies += part.records("output") if part.has("output", list) else ()
        replies += [part] if "content" in part or "tool_calls" in part else []
        for reply in replies:
            yield from item_messages(reply, "assistant")
        if part.has("response", str):
            yield Message("assistant", part.fields["response"])


def item_messages(item: Record, usual_role: str | None = None) -> Iterator[Message]:
    """The parts of one message, or of one item of the responses API."""
    kind = item.get("type", str)
    if kind not in (None, "message") and "role" not in item:
        yield from _block(item, "assistant")
        return
    stated = item.get("role", str) or usual_role or item.need("role", str)
    if (role := _ROLES.get(stated.strip().lower())) is None:
        raise DataError(f"{item.source}: a message has the unknown role {stated!r:.60}.")
    if not item.has("content", list):
        content = item.fields.get("content") or ""
        text = item.get("content", str) or "" if role == "user" else str(content)
        yield Message(role, text, now=time_of(item))
    else:
        for source, block in item.items("content"):
            fields = block if isinstance(block, dict) else {"text": block}
            for message in _block(Record(fields, source), role):
                yield message._replace(now=time_of(item))
    for call in item.records("tool_calls"):
        yield Message("assistant", call=call_of(call))
    if item.has("function_call", dict):
        yield Message("assistant", call=call_of(item.record("function_call")))


def _block(block: Record, role: Role) -> Iterator[Message]:
    kind = block.get("type", str)
    if kind in _CALL_TYPES:
        yield Message("assistant", call=call_of(block))
    elif kind in _RESULT_TYPES:
        yield Message("tool", json.dumps(block.fields, ensure_ascii=False))
    elif block.has("text", str):
        yield Message(role, block.fields["text"])
    elif role == "user":
        yield Message("attachment")
    else:  # Thinking, a refusal, or a tool that the provider ran itself.
        yield Message(role)


def call_of(record: Record) -> Call | str:
    """The call in a record, or why it is of no use. Arguments may be JSON in a string."""
    record = record.record("function") if record.has("function", dict) else record
    if not (name := record.need("name", str).strip()):
        return "a call has no name"
    arguments: Any = next((record.fields[k] for k in ARGUMENT_KEYS if record.fields.get(k)), {})
    try:
        if isinstance(arguments, str):
            arguments = json.loads(arguments) if arguments.strip() else {}
        json.dumps(arguments, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, TypeError, RecursionError):
        return f"the arguments of {name!r:.100} are not valid JSON"
    if not isinstance(arguments, dict | None):
        return f"the arguments of {name!r:.100} are not a JSON object"
    if _is_deeper(arguments, MAX_DEPTH):
        return f"the arguments of {name!r:.100} are nested more than {MAX_DEPTH} deep"
    return Call(name, arguments or {})


def _is_deeper(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(not levels or _is_deeper(each, levels - 1) for each in inner)


def time_of(record: Record) -> datetime | None:
    """When a record was made: from ISO 8601, or from Unix time in seconds or milliseconds."""
    key = next((key for key in _TIME_KEYS if record.fields.get(key)), None)
    if key is None:
        return None
    stated = str(record.fields[key]).strip()
    with suppress(ValueError, OverflowError, OSError):
        if stated.replace(".", "", 1).isdecimal():
            seconds = float(stated) / (1000 if float(stated) >= _FIRST_MILLISECONDS else 1)
            moment = datetime.fromtimestamp(seconds, UTC)
        else:
            moment = datetime.fromisoformat(stated)
        if moment.year in _YEARS:
            return moment
    raise DataError(
        f"{record.source}: {key!r} is {stated!r:.60}. Give ISO 8601, such as "
        "2027-01-04T09:00:00+01:00, or Unix time."
    )

"""Logs of an LLM's tool calls: chats, and flat rows with a text, a name and arguments."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any

from framevec.data import Source
from framevec.data.calls import MAX_TURN_CHARACTERS, NO_TOOL, Call, Turn, leaves, name_of, spelled
from framevec.data.text import fold
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers import tool_schemas
from framevec.formats.importers.jsonl import missing_key
from framevec.formats.syntax import chat
from framevec.formats.syntax.chat import Message
from framevec.formats.syntax.columns import find_columns, simplified
from framevec.formats.syntax.record import Record

NAME = "tool-calls"

MAX_COUNT = 10

_NAME_KEYS = ("name", "tool", "toolname", "function", "functionname")
_ARGUMENT_KEYS = ("arguments", "args", "parameters")
_LIST_KEYS = ("calls", "tool_calls")
_WORD = re.compile(r"[^\W_]+")
_QUESTION_MARK = re.compile(r"[?？؟]")


def recognises(document: Document) -> bool:
    return are_calls(document.first_records)


def are_calls(records: Iterable[Record]) -> bool:
    """Whether these are chats, the messages of a chat with calls, or flat rows of calls."""
    return any(
        chat.has_messages(record)
        or names_calls(record.fields)
        or any(record.has(key, list) for key in _LIST_KEYS)
        or (_is_message(record) and _has_call(record))
        for record in records
        if not find_columns(record.fields).intent
    )


def names_calls(keys: Collection[str]) -> bool:
    """Whether these are the keys or columns of flat rows. A tool has a name and parameters too."""
    simple, found = {*map(simplified, keys)}, find_columns(keys)
    has_arguments = "arguments" in simple or (found.text and not simple.isdisjoint(_ARGUMENT_KEYS))
    return bool(has_arguments) and not (simple.isdisjoint(_NAME_KEYS) or found.intent)


def _has_call(message: Record) -> bool:
    blocks = message.fields["content"] if message.has("content", list) else ()
    uses = (isinstance(block, dict) and block.get("type") == "tool_use" for block in blocks)
    return "function_call" in message or any(uses)


def read(document: Document, into: Collector) -> None:
    read_records(document.json.records(), into)


def read_records(records: Iterable[Record], into: Collector) -> None:
    into.formats[NAME] = None
    earlier_turns: set[int] = set()
    for are_messages, group in groupby(records, _is_message):
        if are_messages:
            placed = [(item.source, each) for item in group for each in chat.item_messages(item)]
            _read_chat(placed, None, earlier_turns, into)
            continue
        for record in group:
            parts = chat.parts_of(record)
            if any("messages" in part for part in parts) or chat.has_messages(record):
                for part in parts:
                    tool_schemas.add_listed(part, into)
                placed = [(record.source, message) for message in chat.messages_of(parts)]
                now = next(filter(None, map(chat.time_of, parts)), None)
                if not any(message.role == "user" for _, message in placed):
                    into.skip(record.source, "the chat has no message from the user")
                _read_chat(placed, now, earlier_turns, into)
            elif tool_schemas.are_tools([record]) and not names_calls(record.fields):
                tool_schemas.read_records([record], into)
            else:
                _read_row(record, into)


def _is_message(record: Record) -> bool:
    is_item = record.fields.get("type") in ("function_call", "function_call_output", "reasoning")
    has_role = record.has("role", str) and ("content" in record or "tool_calls" in record)
    return (is_item or has_role) and "messages" not in record


def _read_row(record: Record, into: Collector) -> None:
    if not (text_key := find_columns(record.fields, into).text):
        raise missing_key(record, into.text_column or "text", "text")
    tool_schemas.add_listed(record, into)
    fields = {simplified(key): value for key, value in record.fields.items() if key != text_key}
    calls = [chat.call_of(call) for key in _LIST_KEYS for call in record.records(key)]
    if name := next(filter(None, map(fields.get, _NAME_KEYS)), None):
        call = name if isinstance(name, dict) else fields | {"name": name}
        calls.append(chat.call_of(Record(call, record.source)))
    elif not calls and fields.keys().isdisjoint({*_NAME_KEYS, *map(simplified, _LIST_KEYS)}):
        into.skip(record.source, "the row names no tool. For no call, give null as its name")
        return
    elif not calls and record.fields.get("reason"):
        into.skip(record.source, "this is a route that was left to the LLM, not the LLM's reply")
        return
    text = record.get(text_key, str) or ""
    _add(record.source, text, calls, chat.time_of(record), _Context(), into)


@dataclass
class _Context:
    """What the LLM had read before a user's message. Only its words are kept, and only here."""

    prompt: set[str] = field(default_factory=set)
    history: set[str] = field(default_factory=set)
    earlier_values: set[tuple[str, str]] = field(default_factory=set)
    is_follow_up: bool = False
    is_unseen: bool = False
    """Whether any value may come from it: the LLM has asked back, or was shown a file."""

    def take(self, message: Message) -> None:
        (self.prompt if message.role == "system" else self.history).update(_words(message.text))
        self.is_follow_up |= message.role == "user"
        if isinstance(message.call, Call):
            for path, value in leaves(message.call.arguments):
                self.history.update(_words(value))
                self.earlier_values.add((name_of(path), spelled(value)))

    def supplied(self, calls: Sequence[Call]) -> dict[str, Any]:
        """The fields of a `Turn` that tell which arguments this context could have given."""
        in_prompt, in_history = set(), set()
        for path, value in (leaf for call in calls for leaf in leaves(call.arguments)):
            name, items = name_of(path), value if isinstance(value, list) else [value]
            worded = [*filter(None, map(_words, items))]
            # Any long prompt has a 1 or a 5 somewhere.
            is_count = isinstance(value, int) and abs(value) <= MAX_COUNT
            if not is_count and any(words <= self.prompt for words in worded):
                in_prompt.add(name)
            is_repeated = (name, spelled(value)) in self.earlier_values
            if self.is_unseen or is_repeated or any(words <= self.history for words in worded):
                in_history.add(name)
        return {"in_prompt": frozenset(in_prompt), "in_history": frozenset(in_history)}


def _words(value: Any) -> set[str]:
    return set() if isinstance(value, bool) else {*_WORD.findall(fold(str(value)))}


def _exchanges(
    messages: Iterable[tuple[Source, Message]],
) -> Iterator[tuple[Source, list[Message], list[Message]]]:
    """What the user sent each time, and all that followed it. The first has only the latter."""
    source, sent, rest = Source("", 0), list[Message](), list[Message]()
    for place, message in messages:
        is_sent = message.role in ("user", "attachment")
        if is_sent and (rest or not sent):
            yield source, sent, rest
            source, sent, rest = place, [], []
        (sent if is_sent else rest).append(message)
    yield source, sent, rest


def _read_chat(
    messages: list[tuple[Source, Message]], now: datetime | None, seen: set[int], into: Collector
) -> None:
    """Add a turn for each message of the user's, with the calls before the first tool result.

    A log of requests repeats a chat's beginning in each later record. `seen` has the hashes of
    the turns that were read, each with all before it.
    """
    context, digest = _Context(), 0
    exchanges = [*_exchanges(messages)]
    for number, (source, sent, rest) in enumerate(exchanges, 1):
        text = "\n".join(message.text for message in sent if message.text)
        steps = [[*group] for _, group in groupby(rest, lambda message: message.role)]
        reply = next((step for step in steps if step[0].role == "assistant"), [])
        calls = [message.call for message in reply if message.call]
        digest = hash((digest, text, *calls))
        is_last = number == len(exchanges)
        context.is_unseen |= any(message.role == "attachment" for message in sent)
        if sent and not reply:
            into.skip(source, "the user's message has no reply")
        elif sent and (is_last or digest not in seen):
            _add(source, text, calls, sent[0].now or now, context, into)
            seen.add(digest)
        for message in () if is_last else (*sent, *rest):
            context.take(message)
        asks = any(_QUESTION_MARK.search(message.text) for message in reply)
        context.is_unseen = bool(sent) and asks and not calls


def _add(
    source: Source,
    text: str,
    calls: Sequence[Call | str],
    now: datetime | None,
    context: _Context,
    into: Collector,
) -> None:
    readable = tuple(call for call in calls if isinstance(call, Call))
    if fault := next((call for call in calls if isinstance(call, str)), None):
        into.skip(source, fault)
    elif not text.strip():
        into.skip(source, "the text is empty")
    elif len(text) > MAX_TURN_CHARACTERS:
        into.skip(source, f"the text has more than {MAX_TURN_CHARACTERS:,} characters")
    else:
        turn = Turn(
            text=text,
            intent=None if len(readable) > 1 else readable[0].name if readable else NO_TOOL,
            source=source,
            language=into.language,
            calls=readable,
            now=now,
            is_follow_up=context.is_follow_up,
            **context.supplied(readable),
        )
        into.dataset.examples.append(turn)

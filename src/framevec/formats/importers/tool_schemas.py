"""The definitions of an LLM's tools, in the shapes of OpenAI, Anthropic and MCP."""

from collections.abc import Iterable, Iterator
from typing import Any

from framevec.data import DataError
from framevec.data.schema import Tool
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.columns import find_columns
from framevec.formats.syntax.json_schema import self_contained
from framevec.formats.syntax.record import Record

NAME = "tools"

MAX_TOOLS = 5000

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_LIST_KEYS = ("tools", "functions")


def recognises(document: Document) -> bool:
    return are_tools(document.first_records)


def are_tools(records: Iterable[Record]) -> bool:
    """Whether these are tools, or objects that list them."""
    return any(_is_tool(tool.fields) for record in records for tool in _listed(record, True))


def read(document: Document, into: Collector) -> None:
    read_records(document.json.records(), into)


def read_records(records: Iterable[Record], into: Collector) -> None:
    for record in records:
        for definition in _listed(record):
            add_tool(definition, into)


def add_listed(request: Record, into: Collector) -> None:
    """Add the tools that a logged request offered."""
    for key in _LIST_KEYS:
        for source, definition in request.items(key):
            if isinstance(definition, dict):  # Some logs keep only their names.
                add_tool(Record(definition, source), into, is_logged=True)


def add_tool(record: Record, into: Collector, is_logged: bool = False) -> None:
    """Add a tool. Of two with one name, a file of tools wins over a log, and then the later."""
    definition = record.record("function") if record.has("function", dict) else record
    key = next((key for key in _SCHEMA_KEYS if key in definition), None)
    kind = record.get("type", str)
    if not key and kind not in (None, "function"):
        if into.is_new(kind):
            into.skip(record.source, f"a tool of the type {kind!r:.60} has no schema to route by")
        return
    name = definition.need("name", str).strip()
    earlier = into.tool_definitions.get(name)
    if earlier and (earlier == (definition.fields, is_logged) or is_logged > earlier[1]):
        return
    if not name:
        raise DataError(f"{record.source}: a tool's name is blank.")
    if not earlier and len(into.tool_definitions) >= MAX_TOOLS:
        raise DataError(f"{record.source}: there are more than {MAX_TOOLS:,} tools.")
    place = f"{record.source}: in the tool {name!r:.100}"
    parameters = self_contained(definition.get(key or "parameters", dict) or {}, place)
    tool = Tool(name, definition.get("description", str) or "", parameters, record.source)
    known = into.dataset.tools.get(name)
    if known and known.parameters != parameters and into.is_new(name, "redefined"):
        into.warn(record.source, f"this schema of {name!r} replaces another at {known.source}")
    into.tool_definitions[name] = definition.fields, is_logged
    into.dataset.tools[name] = tool


def _listed(record: Record, leniently: bool = False) -> Iterator[Record]:
    """The record itself, or the tools in its list. MCP's reply has that under `result`."""
    holder = record.record("result") if record.has("result", dict) else record
    key = next((key for key in _LIST_KEYS if holder.has(key, list)), None)
    if key is None:
        yield record
    elif not leniently or all(isinstance(item, dict) for item in holder.fields[key]):
        yield from holder.records(key)


def _is_tool(fields: dict[str, Any]) -> bool:
    if isinstance(fields.get("function"), dict):
        return "arguments" not in fields["function"] and not find_columns(fields).text
    has_schema = any(isinstance(fields.get(key), dict) for key in _SCHEMA_KEYS)
    is_function = has_schema or fields.get("type") == "function"
    # Dialogflow's intents have a name too, and a list of parameters.
    return is_function and "name" in fields and not find_columns(fields).text

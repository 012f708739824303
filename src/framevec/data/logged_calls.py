"""Checking the calls of a log against the schemas of their tools."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

from framevec._util.errors import DataError
from framevec.data.calls import Call, Turn
from framevec.data.dataset import Dataset, Notice
from framevec.data.example import Example, Source
from framevec.data.schema import Tool, inferred_tools

log = logging.getLogger(__name__)


def turns_of(examples: Iterable[Example]) -> list[Turn]:
    return [example for example in examples if isinstance(example, Turn)]


def has_calls(dataset: Dataset) -> bool:
    """Whether a dataset is for a router: it has tools, or turns of a chat log."""
    return bool(dataset.tools) or any(isinstance(example, Turn) for example in dataset)


def with_tools(dataset: Dataset, tools: Mapping[str, Tool] | None = None) -> Dataset:
    """`with_valid_calls` for these tools, or else its own, or else those that its calls show."""
    if not (tools := tools or dataset.tools):
        tools = inferred_tools(call for turn in turns_of(dataset) for call in turn.calls)
        if not tools:
            raise DataError("The logs have no tool call, and no tool's schema is given.")
        log.warning("No tool's schema is given, so they are inferred from the calls.")
    checked = with_valid_calls(dataset, tools)
    if skipped := checked.notices[len(dataset.notices) :]:
        log.warning(f"{len(skipped):,} turns are skipped. The first is {skipped[0]}.")
    return checked


def with_valid_calls(dataset: Dataset, tools: Mapping[str, Tool]) -> Dataset:
    """The dataset with these tools, and with a notice in place of each turn that misuses one."""
    kept, notices = [], []
    for example in dataset:
        calls = example.calls if isinstance(example, Turn) else ()
        if fault := next(filter(None, (_fault(call, tools) for call in calls)), None):
            notices.append(Notice("skipped", example.source or Source("the data", 0), fault))
        else:
            kept.append(example)
    return replace(dataset, examples=kept, tools=dict(tools), notices=dataset.notices + notices)


def _fault(call: Call, tools: Mapping[str, Tool]) -> str | None:
    if call.name not in tools:
        return f"it calls the unknown tool {call.name!r:.100}"
    # LLMs often write null for an argument that they mean to leave out.
    given = {key: value for key, value in call.arguments.items() if value is not None}
    tool = tools[call.name]
    if tool.fault(call.arguments) and (fault := tool.fault(given)):
        return f"the call does not fit the schema of {call.name}: {fault.message}"
    return None

"""How much of each argument could be aligned, and which ones the LLM composes."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any

from framevec.data import Dataset
from framevec.data.logged_calls import turns_of, with_tools
from framevec.learn.routing.alignment import Alignment, language_for
from framevec.learn.routing.usage import HOWS, Usage

MIN_ALIGNED = 0.5
MIN_USED = 0.25
"""An optional argument in a smaller share of its tool's calls only keeps those from an answer."""


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """The logged values of one argument, counted by how they were found in their texts."""

    tool: str
    argument: str
    values: int
    literal: int
    resolved: int
    """Through the readers of numbers, dates, times and durations."""
    alias: int
    predicted: int
    """Options and defaults that have no words of their own."""
    context: int
    """From earlier turns or the system prompt."""
    unaligned: int
    aligned: float
    """The share of the first four kinds."""
    is_composed: bool
    """Whether the LLM writes it from elsewhere so often that its tool is left to the LLM."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def aligned(dataset: Dataset) -> tuple[Dataset, list[Coverage]]:
    """Logs with their spans, as training sees them, and the coverage of each argument used."""
    dataset = with_tools(dataset)
    turns = turns_of(dataset)
    alignment = Alignment(turns, dataset.tools, language_for(turns))
    examples = {id(text.turn): alignment.example(text) for text in alignment.texts}
    coverages = [coverage_of(each, alignment) for each in alignment.usages.values() if each.given]
    return replace(dataset, examples=[examples.get(id(e), e) for e in dataset]), coverages


def coverage_of(usage: Usage, alignment: Alignment) -> Coverage:
    counts = Counter(given.how for given in usage.given)
    # A turn that needs earlier ones is not routed at all, so it tells nothing of the argument.
    own = [given for given in usage.given if alignment.is_self_contained(given.text)]
    lacking = [given for given in own if given.how in ("context", "unaligned")]
    calls = sum(map(alignment.is_self_contained, alignment.by_tool[usage.tool]))
    is_usual = len({given.text for given in lacking}) >= MIN_USED * calls
    return Coverage(
        tool=usage.tool,
        argument=usage.argument.name,
        values=len(usage.given),
        **{how: counts[how] for how in HOWS},
        aligned=1 - (counts["context"] + counts["unaligned"]) / max(len(usage.given), 1),
        is_composed=is_usual and len(lacking) > (1 - MIN_ALIGNED) * len(own),
    )

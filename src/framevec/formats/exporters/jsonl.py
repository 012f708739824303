"""Our JSON Lines, which hold any example."""

import json
from collections.abc import Iterator

from framevec.data import Dataset, Example
from framevec.formats.exporters.losses import Losses

SUFFIXES = (".jsonl", ".ndjson")


def spell(example: Example) -> str:
    """One example as a line of JSON."""
    return json.dumps(example.to_json(), ensure_ascii=False)


def lines(dataset: Dataset, losses: Losses) -> Iterator[str]:
    losses.drop_dictionary(dataset.dictionary)
    return map(spell, dataset)

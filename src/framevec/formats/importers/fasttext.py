"""fastText's supervised format: a text on each line, with words such as `__label__greet`."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.intents import combined

NAME = "fasttext"

# fastText's own example data has a comma after the label.
_LABEL = re.compile(r"__label__([^\s,]*+)\s*+,?\s*+")


def recognises(document: Document) -> bool:
    return sum("__label__" in line for line in document.head) >= len(document.head) / 2


def read(document: Document, into: Collector) -> None:
    unlabelled = []
    for source, line in document.lines():
        if line := line.strip():
            if line.startswith('"__label__') and line.endswith('"'):  # As a CSV writer saves it.
                line = line[1:-1].replace('""', '"')
            parts = _LABEL.split(line)
            if not (intent := combined(parts[1::2])):
                unlabelled.append(source)
            into.add(source, "".join(parts[::2]).rstrip(), intent)
    if unlabelled:
        into.warn(unlabelled[0], f"the line has no __label__ ({len(unlabelled)} such in all)")

"""Plain text: an unlabelled utterance on each line."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document

NAME = "text"

_SUFFIX = re.compile(r"|\.(?:txt|text|log|[\d-]+)")
_MARKUP = re.compile(r"\s*+(?:<[?!a-zA-Z]|%PDF|\{\\rtf)")
_STRUCTURE = re.compile(r"""\s*+(?:[-*] |##|\{\s*+["']|"\w++"\s*+:|\w++:\s*+\|?$)""")


def recognises(document: Document) -> bool:
    """Whether the file has no markup, so that a broken YAML or JSON file is not read as text."""
    structured = sum(bool(_STRUCTURE.match(line)) for line in document.head)
    return (
        bool(_SUFFIX.fullmatch(document.suffix))
        and not _MARKUP.match(document.text)
        and structured < len(document.head) / 2
    )


def read(document: Document, into: Collector) -> None:
    for source, line in document.lines():
        if line.strip():
            into.add(source, line, None)

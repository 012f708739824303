"""ATIS `.iob`: `BOS words EOS`, then a tag for each. The tag of EOS is the intent."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.tags import tagged_spans

NAME = "atis-iob"

_LINE = re.compile(r"\s*+BOS\s(.*)\sEOS\s++O\s++(\S.*)")


def recognises(document: Document) -> bool:
    return any(map(_LINE.match, document.head[:5]))


def read(document: Document, into: Collector) -> None:
    for source, line in document.lines():
        if parts := _LINE.match(line):
            words, (*tags, intent) = parts[1].split(), parts[2].split()
            text = " ".join(words)
            spans = tagged_spans(text, words, tags, source, into)
            into.add(source, text, None if intent == "O" else intent, spans)
        elif line.strip():
            into.skip(source, "the line is not 'BOS words EOS' followed by tags")

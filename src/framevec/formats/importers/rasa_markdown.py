"""Rasa 1 Markdown: `## intent:name`, then a bullet for each example."""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.rasa_blocks import KINDS, Block

NAME = "rasa-md"

_HEADING = re.compile(rf"^[ \t]*+##[ \t]*+({'|'.join(KINDS)})[ \t]*+:(.*)", re.I | re.M)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)


def recognises(document: Document) -> bool:
    return bool(_HEADING.search(document.text))


def read(document: Document, into: Collector) -> None:
    def blanked(comment: re.Match[str]) -> str:
        return "\n" * comment[0].count("\n") if comment[1] else comment[0]

    block = None
    for number, line in enumerate(_COMMENT.sub(blanked, document.text).split("\n"), 1):
        source = document.at(number)
        if (heading := _HEADING.match(line)) and heading[2].strip():
            block = Block(heading[1].lower(), heading[2].strip(), into)
        elif line.lstrip().startswith("##"):
            block = None
            into.skip(source, "the section is not an intent, a synonym, a lookup or a regex")
        elif block:
            block.add_line(source, line, "-*+")
        elif line.strip():
            into.skip(source, "the line is not under '## intent:name'")

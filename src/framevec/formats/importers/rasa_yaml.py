"""Rasa 2 and 3 YAML: the blocks under `nlu:`."""

import re

from framevec.data import DataError, Source
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.rasa_blocks import KINDS, Block
from framevec.formats.syntax import yaml as yaml_syntax
from framevec.formats.syntax.record import TOP_LIST, Record
from framevec.formats.syntax.yaml import Scalar

NAME = "rasa-yaml"

_KEYS = {"nlu", *KINDS, "examples", "text", "metadata"}
_BLOCK = rf"- ++(?:{'|'.join(KINDS)}) *+:.*+\n\s*+examples *+:"
_SIGN = re.compile(rf"""^ *+(?:["']?nlu["']? *+:[ \t]*+(?:$|[\[#&])|{_BLOCK})""", re.I | re.M)


def recognises(document: Document) -> bool:
    return bool(_SIGN.search(document.text))


def read(document: Document, into: Collector) -> None:
    for root in yaml_syntax.documents(document.name, document.text, _KEYS):
        if "nlu" in root or root.has(TOP_LIST, list):
            for block in root.records("nlu" if "nlu" in root else TOP_LIST):
                _read_block(block, into)
        elif any(root.fields.values()):
            into.skip(root.source, "there is no 'nlu:' at the top level")


def _read_block(record: Record, into: Collector) -> None:
    kinds = [kind for kind in KINDS if kind in record]
    if len(kinds) > 1:
        raise DataError(f"{record.source}: the block has two kinds. Put '- ' before {kinds[1]}.")
    if not kinds:
        into.skip(record.source, "the block is not an intent, a synonym, a lookup or a regex")
        return
    for key in sorted(record.fields.keys() - {*KINDS, "examples", "metadata"}):
        into.skip(record.source, f"the key {key!r} is not known; examples go under 'examples'")
    metadata = record.fields["metadata"] if record.has("metadata", dict) else {}
    language, split = (
        str(metadata[key]) if isinstance(metadata.get(key), str) else None
        for key in ("language", "split")
    )
    name = record.need(kinds[0], Scalar).meant()
    block = Block(kinds[0], name, into, language, split, yaml_syntax.texts(metadata.get("expect")))
    examples = record.fields.get("examples")
    if isinstance(examples, Scalar):
        _read_lines(examples, block, record.source.file)
        return
    for source, item in record.items("examples"):
        text = item.get("text") if isinstance(item, dict) else item
        if isinstance(text, Scalar):
            block.add(Source(source.file, text.line), text.meant())
        else:
            into.skip(source, "not text; write 'examples: |' above it")


def _read_lines(examples: Scalar, block: Block, file: str) -> None:
    if examples.style == ">":
        place = Source(file, examples.line - 1)
        raise DataError(f"{place}: '>' would join the examples into one. Write 'examples: |'.")
    step = examples.style == "|"  # In any other style, the line feeds are escapes.
    for offset, line in enumerate(examples.split("\n")):
        block.add_line(Source(file, examples.line + offset * step), line, "-")

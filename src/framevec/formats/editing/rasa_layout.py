"""Which lines of a Rasa YAML file each intent's block, and each of its examples, takes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from framevec.data.text import canonical
from framevec.formats.editing.editor import CannotEdit

Home = tuple[str | None, str | None, str | None, tuple[str | None, ...]]
"""The intent, language, split and expected slots that a block gives to its examples."""


class Item(NamedTuple):
    """One example. A line under `examples: |` has no node of its own."""

    lines: range
    text: yaml.ScalarNode | None = None
    has_more: bool = False
    """Whether it has keys beside its text."""


@dataclass
class Block:
    home: Home
    is_list: bool
    """Whether its examples are a YAML list, and not the lines of one string."""
    indent: str
    end: int
    """The line before which one more example would go."""
    added: list[str] = field(default_factory=list)


class Layout:
    def __init__(self, text: str) -> None:
        # YAML counts these as line breaks, and editors do not.
        if any(character in text for character in "\x85\u2028\u2029"):
            raise CannotEdit("it has Unicode line separators, so its line numbers are uncertain")
        self.lines = text.split("\n")
        self.blocks: list[Block] = []
        self.items: dict[int, Item] = {}
        """By the line that the reader gives as the example's."""
        self.names: list[tuple[str, yaml.ScalarNode]] = []
        """Each name of an intent or a slot outside the examples, with the key that it is under."""
        self.end, self.indent, self.is_spaced = 0, "", False
        """Where a new block would go, and whether a blank line sets the last one apart."""
        for root in yaml.compose_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            blocks = _fields(root).get("nlu", root)
            if isinstance(blocks, yaml.SequenceNode) and not blocks.flow_style:
                for block in blocks.value:
                    self._take_block(block)
            elif blocks is not root and not self.blocks:
                self.end = self.stop_of(blocks)

    def indent_at(self, line: int) -> str:
        return self.lines[line].removesuffix(self.lines[line].lstrip())

    def stop_of(self, node: Any) -> int:
        """The line after a node. Its own mark would take in the comments that follow it."""
        while isinstance(node, yaml.CollectionNode) and not node.flow_style:
            node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        stop = min(node.end_mark.line + bool(node.end_mark.column), len(self.lines))
        while not self.lines[stop - 1].strip():
            stop -= 1
        return stop

    def _take_block(self, node: Any) -> None:
        fields, first = _fields(node), node.start_mark.line
        metadata = _fields(fields.get("metadata"))
        asked = metadata.get("expect")
        expect = asked.value if isinstance(asked, yaml.SequenceNode) else [asked] if asked else []
        named = [(kind, fields.get(kind)) for kind in ("intent", "lookup", "regex")]
        named += (("expect", name) for name in expect)
        self.names += ((kind, name) for kind, name in named if isinstance(name, yaml.ScalarNode))
        if "intent" in fields or not self.blocks:
            self.is_spaced = not all(map(str.strip, self.lines[self.end or first : first]))
            self.end, self.indent = self.stop_of(node), self.indent_at(first)
        examples = fields.get("examples")
        if "intent" not in fields or examples is None or node.flow_style:
            return
        if (items := self._items_of(examples)) is None:
            return
        self.items |= items
        language, split = (_name(metadata.get(key)) for key in ("language", "split"))
        home = _name(fields["intent"]), language, split, tuple(map(_name, expect))
        is_list = getattr(examples, "style", None) != "|"
        if last := next(reversed(items.values()), None):
            indent, end = self.indent_at(last.lines.start), last.lines.stop
        else:
            indent, end = " " * (node.start_mark.column + 2), examples.start_mark.line + 1
        self.blocks.append(Block(home, is_list, indent, end))

    def _items_of(self, examples: Any) -> dict[int, Item] | None:
        """None if the examples do not each have lines to themselves."""
        if isinstance(examples, yaml.SequenceNode) and not examples.flow_style:
            return dict(self._listed(examples))
        if isinstance(examples, yaml.ScalarNode) and (examples.style == "|" or not examples.value):
            lines = range(examples.start_mark.line + 1, self.stop_of(examples))
            return {at: Item(range(at, at + 1)) for at in lines if self._is_bullet(at)}
        return None

    def _listed(self, examples: yaml.SequenceNode) -> Iterator[tuple[int, Item]]:
        for node in examples.value:
            fields, first = _fields(node), node.start_mark.line
            text = fields.get("text", node)
            if isinstance(text, yaml.ScalarNode) and self._is_bullet(first):
                item = Item(range(first, self.stop_of(node)), text, len(fields) > 1)
                yield text.start_mark.line + (text.style in ("|", ">")), item

    def _is_bullet(self, line: int) -> bool:
        return self.lines[line].lstrip().startswith("-")


def _fields(node: object) -> dict[str, Any]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {str(key.value).lower(): value for key, value in pairs}


def _name(node: object) -> str | None:
    return canonical(node.value) or None if isinstance(node, yaml.ScalarNode) else None

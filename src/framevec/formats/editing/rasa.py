"""Rasa YAML: new spans rewrite an example where it is, and a new intent moves it."""

from collections.abc import Iterable
from dataclasses import replace

from framevec.data import Dataset, Example
from framevec.data.renaming import Renaming
from framevec.data.text import canonical
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.editing.editor import CannotEdit, Editor, index_of
from framevec.formats.editing.rasa_layout import Block, Item, Layout
from framevec.formats.exporters import rasa
from framevec.formats.exporters.losses import Losses


class RasaEditor(Editor):
    def __init__(self, document: Document, options: Collector) -> None:
        super().__init__(document, options)
        self._layout = Layout(document.text)
        self._made: list[tuple[list[str], Block]] = []

    def lines_of(self, example: Example) -> range:
        return self._item(example).lines

    def relabel(self, old: Example, new: Example) -> None:
        item = self._item(old)
        lines = self._layout.lines[item.lines.start : item.lines.stop]
        if new.slots != old.slots:
            lines = self._respelled(item, lines, rasa.spell(new))
        if new.intent == old.intent:
            self.draft.rewrite(item.lines, lines)
            return
        margin = self._layout.indent_at(item.lines.start)
        lines = [line.removeprefix(margin) for line in lines]
        if item.text is None:
            self._place(new, as_line=lines)
        else:
            is_bare = not item.has_more and not any("#" in line for line in lines)
            self._place(new, as_item=lines, needs_list=not is_bare)
        self.draft.remove(item.lines)

    def add(self, new: Example) -> None:
        self._place(new)

    def rename(self, renaming: Renaming, examples: Iterable[Example]) -> None:
        """Blocks get their new name in place. Rasa allows several blocks of one name."""
        lines = dict[int, str]()
        # From the end, so that a name's columns hold while another on its line changes.
        for kind, node in reversed(self._layout.names):
            old, start, end = node.value.strip(), node.start_mark, node.end_mark
            new = renaming.intent(old) if kind == "intent" else renaming.label(old)
            if new and new != old:
                line = lines.get(start.line, self._layout.lines[start.line])
                lines[start.line] = line[: start.column] + _scalar(new) + line[end.column :]
        for at, line in lines.items():
            self.draft.rewrite(range(at, at + 1), [line])
        for example in examples:
            if (spans := renaming.example(example).slots) != example.slots:
                self.relabel(example, replace(example, slots=spans))

    def finish(self) -> str:
        layout = self._layout
        for block in layout.blocks:
            self.draft.insert(block.end, block.added)
        for heading, block in self._made:
            self.draft.insert(layout.end, [""] * layout.is_spaced + heading + block.added)
        comment = rasa.keep_backslashes(super().finish())
        if comment and not rasa.keep_backslashes("".join(self.draft.lines)):
            self.draft.insert(0, [comment.rstrip()])
        return super().finish()

    def _item(self, example: Example) -> Item:
        if item := self._layout.items.get(index_of(example)):
            return item
        raise CannotEdit("the example has no line to itself; list it under 'examples: |'")

    def _respelled(self, item: Item, lines: list[str], marked: str) -> list[str]:
        if item.text is None:
            return [f"{self._layout.indent_at(item.lines.start)}- {marked}"]
        start, end = item.text.start_mark, item.text.end_mark
        first, stop = start.line - item.lines.start, self._layout.stop_of(item.text)
        above, below = lines[:first], lines[stop - item.lines.start :]
        is_block = item.text.style in ("|", ">")
        if is_block and rasa.fits_a_line(marked):
            return [*above, lines[first], self._layout.indent_at(start.line + 1) + marked, *below]
        after = "" if is_block else self._layout.lines[end.line][end.column :]
        return [*above, lines[first][: start.column] + rasa.quoted(marked) + after, *below]

    def _place(
        self,
        new: Example,
        as_line: list[str] | None = None,
        as_item: list[str] | None = None,
        needs_list: bool = False,
    ) -> None:
        """Put an example at the end of its intent's block, as it was written if that can be."""
        marked = as_line[0][1:].strip() if as_line else rasa.spell(new)
        block = self._block_for(new, needs_list or not (as_line or rasa.fits_a_line(marked)))
        if block.is_list:
            lines = as_item or [f"- text: {rasa.quoted(marked)}"]
        else:
            lines = as_line or [f"- {marked}"]
        block.added += (line and block.indent + line for line in lines)

    def _block_for(self, new: Example, needs_list: bool) -> Block:
        home = new.intent and canonical(new.intent), new.language, new.split, new.expect
        for block in [*self._layout.blocks, *(block for _, block in self._made)]:
            if block.home == home and (block.is_list or not needs_list):
                return block
        margin = self._layout.indent
        heading = [*_name_and_metadata(new), "  examples:" if needs_list else "  examples: |"]
        block = Block(home, needs_list, margin + ("  " if needs_list else "    "), self._layout.end)
        self._made.append(([margin + line for line in heading], block))
        return block


def _scalar(name: str) -> str:
    """A name as the writer spells it."""
    return _name_and_metadata(Example("", name))[0].removeprefix("- intent: ")


def _name_and_metadata(example: Example) -> list[str]:
    """The first lines of a block, as the writer spells them."""
    alone = Dataset([replace(example, text="example", slots=())])
    _version, *heading, _examples, _example = rasa.lines(alone, Losses("rasa", ""))
    return heading

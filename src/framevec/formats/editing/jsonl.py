"""JSON Lines: only the values of the intent and the slots are written anew."""

import json
import re
from typing import Any

from framevec.data import Example
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.editing.editor import CannotEdit, Editor, index_of
from framevec.formats.editing.json_text import member, span_list, spell, with_member
from framevec.formats.syntax.columns import find_columns

_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")


class JsonLinesEditor(Editor):
    def __init__(self, document: Document, options: Collector) -> None:
        super().__init__(document, options)
        if document.head and not document.json.is_lines:
            is_one_object = len(document.head) == 1 and document.text.lstrip().startswith("{")
            if not is_one_object:
                raise CannotEdit("it is JSON, but not with one object on each line")
        self._first = document.first_records[0].fields if document.head else {}

    def lines_of(self, example: Example) -> range:
        # An object that is alone in its file is said to be on line 1, whatever is above it.
        rest = range(index_of(example), len(self.draft.lines))
        at = next(at for at in rest if self.draft.lines[at].strip())
        return range(at, at + 1)

    def relabel(self, old: Example, new: Example) -> None:
        lines = self.lines_of(old)
        line = self.draft.text(lines)
        self.draft.replace(lines, self._labelled(line, old, new, json.loads(line)))

    def add(self, new: Example) -> None:
        key = find_columns(self._first, self.options).text or self.options.text_column or "text"
        line = spell({key: new.text})
        self.draft.append(self._labelled(line, Example(new.text), new, self._first))

    def _labelled(self, line: str, old: Example, new: Example, like: dict[str, Any]) -> str:
        """The line with new labels, under the keys of the record `like`, or else of the first."""
        keys = find_columns(like, self.options)
        usual = find_columns(self._first, self.options)
        if new.intent != old.intent:
            key = keys.intent or usual.intent or self.options.intent_column or "intent"
            intent = new.intent or ""
            is_numbered = type(like.get(key)) is int and _NUMBER.fullmatch(intent)
            line = with_member(line, key, intent if is_numbered else spell(intent))
        if new.slots != old.slots:
            key = keys.slots or usual.slots or "slots"
            line = with_member(line, key, span_list(member(line, key), old.slots, new, key))
        if new.expect != old.expect:
            line = with_member(line, "expect", spell(new.expect))
        return line

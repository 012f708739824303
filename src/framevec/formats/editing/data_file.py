"""A data file, and revisions of it that the reader has confirmed."""

import difflib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from framevec._util.files import replacing
from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.data.renaming import Renaming
from framevec.formats import detection
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.editing.delimited import TableEditor
from framevec.formats.editing.draft import BOM, lines_of
from framevec.formats.editing.editor import CannotEdit, Editor
from framevec.formats.editing.jsonl import JsonLinesEditor
from framevec.formats.editing.rasa import RasaEditor
from framevec.formats.exporters.losses import CannotHold

_EDITORS: dict[str | None, type[Editor]] = {
    "rasa-yaml": RasaEditor,
    "jsonl": JsonLinesEditor,
    "csv": TableEditor,
}
_BLANK = {
    **dict.fromkeys((".yml", ".yaml"), 'version: "3.1"\n\nnlu:\n'),
    **dict.fromkeys((".jsonl", ".ndjson"), ""),
    ".csv": "text,intent\n",
    ".tsv": "text\tintent\n",
}
_EDITABLE = "only Rasa YAML, JSON Lines, CSV and TSV files can be edited"
_MISREAD = "the edited file would not read back with this change alone; make it by hand"


class Change(NamedTuple):
    """With no `old` it adds an example, and with no `new` it deletes one."""

    old: Example | None
    new: Example | None


@dataclass(frozen=True)
class Revision:
    path: Path
    before: bytes | None
    """None if the file does not exist yet."""
    after: bytes
    refused: dict[Change, str]

    def diff(self) -> str:
        old, new = (lines_of(content.decode()) for content in (self.before or b"", self.after))
        lines = difflib.unified_diff(old, new, str(self.path), str(self.path))
        unended = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith(("\n", "\r")) else line + unended for line in lines)

    def check(self) -> None:
        """Raise `DataError` if the file is no longer what the diff was made from."""
        if _content(self.path) != self.before:
            raise DataError(f"{self.path} has changed since the diff was made. Try again.")

    def save(self) -> None:
        self.check()
        if self.after != (self.before or b""):
            with replacing(self.path) as file:
                file.write(self.after)


class DataFile:
    """A file whose examples can be edited. One that is absent or blank is as its suffix says."""

    def __init__(
        self, path: Path, text_column: str | None = None, intent_column: str | None = None
    ) -> None:
        self.path, self._columns = path, (text_column, intent_column)
        self._before = _content(path)
        content = self._before or b""
        self._is_new = not content.removeprefix(BOM.encode()).strip()
        if self._is_new and path.suffix.lower() not in _BLANK:
            raise DataError(f"{path}: the name gives no format. End it in .yml, .jsonl or .csv.")
        if self._is_new:
            content = _BLANK[path.suffix.lower()].encode()
        self._document = self._opened(content)
        if self._document.is_zip or self._document.content != content:
            raise DataError(f"{path} is gzipped, a zip or a workbook, and {_EDITABLE}.")
        self._dataset = self._read(self._document)
        self.examples = self._dataset.examples

    def revised(self, changes: Sequence[Change]) -> Revision:
        """The file with each of these changes that can be made exactly. Nothing is written."""
        refused: dict[Change, str] = {}
        made: list[Change] = []
        after = self._before or b""
        batches = [list(changes)]
        # A batch that is misread is halved, so that one bad change does not stop the others.
        while batches:
            batch = batches.pop()
            text = self._edited([*made, *batch], refused)
            batch = [change for change in batch if change not in refused]
            if not batch:
                continue
            if self._reads_back(text, [*made, *batch], self._dataset.dictionary):
                made, after = [*made, *batch], text.encode()
            elif half := len(batch) // 2:
                batches += [batch[half:], batch[:half]]
            else:
                refused[batch[0]] = _MISREAD
        return Revision(self.path, self._before, after, refused)

    def renamed(self, renaming: Renaming) -> Revision:
        """The file with an intent or slot renamed, or `DataError`. Nothing is written."""
        editor = self._editor()
        try:
            editor.rename(renaming, self.examples)
        except (CannotEdit, CannotHold) as cause:
            raise DataError(f"{self.path} cannot be edited: {cause}.") from None
        text, dictionary = editor.finish(), renaming.dictionary(self._dataset.dictionary)
        changes = [Change(example, renaming.example(example)) for example in self.examples]
        if not self._reads_back(text, changes, dictionary):
            raise DataError(f"{self.path}: {_MISREAD}.")
        return Revision(self.path, self._before, text.encode(), {})

    def _editor(self) -> Editor:
        if self._before is not None and not os.access(self.path, os.W_OK):
            raise DataError(f"{self.path} is read-only.")
        try:
            return _EDITORS[self._dataset.format or "jsonl"](self._document, self._collector())
        except CannotEdit as cause:
            raise DataError(f"{self.path} cannot be edited: {cause}.") from None

    def _edited(self, changes: Sequence[Change], refused: dict[Change, str]) -> str:
        editor = self._editor()
        for change in changes:
            try:
                match change:
                    case Example() as old, Example() as new:
                        editor.relabel(old, new)
                    case Example() as old, None:
                        editor.delete(old)
                    case None, Example() as new:
                        editor.add(new)
            except CannotEdit as cause:
                refused[change] = str(cause)
            except CannotHold as cause:
                refused[change] = f"the format cannot hold {cause}"
        text = editor.finish()
        # Excel takes a file for UTF-8 only if it starts with a byte order mark.
        needs_bom = self._is_new and isinstance(editor, TableEditor) and not text.isascii()
        return BOM + text if needs_bom else text

    def _reads_back(self, text: str, changes: Sequence[Change], dictionary: Dictionary) -> bool:
        try:
            before, after = self._dataset, self._read(self._opened(text.encode()))
        except (DataError, UnicodeEncodeError):
            return False
        intended = _counted([*before, *(change.new for change in changes)])
        return (
            _counted([*after, *(change.old for change in changes)]) == intended
            and _unordered(after.dictionary) == _unordered(dictionary)
            and _skipped(after) == _skipped(before)
        )

    def _read(self, document: Document) -> Dataset:
        into = self._collector()
        if document.head:
            found = detection.format_of(document, into)
            if found is None or found.NAME not in _EDITORS:
                what = f"its format is {found.NAME if found else 'another one'}"
                raise DataError(f"{self.path}: {what}, and {_EDITABLE}.")
            into.formats[found.NAME] = None
            found.read(document, into)
        return into.finish()

    def _opened(self, content: bytes) -> Document:
        return Document(str(self.path), lambda: content)

    def _collector(self) -> Collector:
        return Collector(*self._columns)


def labels_of(example: Example) -> tuple[object, ...]:
    """What two examples share if they are the same, whatever the order of their spans."""
    spans = frozenset((span.label, span.value, span.start, span.end) for span in example.slots)
    return example.text, example.intent, spans


def _counted(examples: Iterable[Example | None]) -> Counter[object]:
    return Counter((labels_of(e), e.language, e.split, frozenset(e.expect)) for e in examples if e)


def _unordered(dictionary: Dictionary) -> object:
    lists = dictionary.lookups, dictionary.regexes
    return dictionary.synonyms, [{name: set(row) for name, row in each.items()} for each in lists]


def _skipped(dataset: Dataset) -> int:
    return sum(notice.kind == "skipped" for notice in dataset.notices)


def _content(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise DataError(f"{path} is not a file, and {_EDITABLE}.")
    return path.read_bytes()

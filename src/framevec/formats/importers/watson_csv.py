"""Watson Assistant's CSV files, which have no header.

Intents are rows of `example,intent`. Entities are rows of `entity,value,synonym...`, and are told
from other tables only by "entit" in the file's name, as Watson's downloads have it.
"""

import re

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers import delimited
from framevec.formats.importers.entity_types import EntityTypes
from framevec.formats.importers.table import filled

NAME = "watson"

_NAME = re.compile(r"[#@]?[\w.-]+")


def recognises(document: Document) -> bool:
    """Whether the first column is texts and the second names, and the first row is no header."""
    if document.suffix not in delimited.SUFFIXES:
        return False
    head = [_cells(row) for _, row in delimited.layout_of(document, Collector()).head]
    if _is_entities(document):
        return all(len(row) > 1 and _NAME.fullmatch(row[0]) for row in head)
    pairs = [row for row in head if len(row) == 2 and _NAME.fullmatch(row[1])]
    if not pairs or pairs[0] is not head[0] or len(pairs) < 0.9 * len(head):
        return False
    is_example = _recurs(head[0][1], document)
    return is_example and any(" " in text or not text.isascii() for text, _ in pairs)


def read(document: Document, into: Collector) -> None:
    types, is_entities = EntityTypes(into), _is_entities(document)
    for source, row in filled(delimited.all_rows(document, delimited.layout_of(document, into))):
        match _cells(row):
            case [entity, value, *others] if is_entities:
                name = entity.removeprefix("@")
                patterns = [cell[1:-1] for cell in others if re.fullmatch("/.+/", cell)]
                for pattern in patterns:
                    types.add_regex(source, name, pattern)
                if not patterns:
                    types.add_value(source, name, value, others)
            case [_, intent]:
                into.add(source, row[0], intent.removeprefix("#"))
            case _:
                into.skip(source, "the row is not 'example,intent'; quote a text that has a comma")


def _recurs(intent: str, document: Document) -> bool:
    """Whether several rows end in this intent, as none but the first would in a header's cell."""
    ends = re.findall(rf'[,;|\t][ "]*+{re.escape(intent)}[ ",;|\t]*+$', document.text, re.M)
    return len(ends) > 1


def _is_entities(document: Document) -> bool:
    return "entit" in document.path.name.lower()


def _cells(row: list[str]) -> list[str]:
    """The cells without their spaces, and without the empty ones that pad the row."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells

"""CLINC150: a list of `[text, intent]` pairs for each split, and `oos_` lists beside them."""

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import Document

NAME = "clinc"


def recognises(document: Document) -> bool:
    match document.json.root.fields:
        case {"train": [[str(), str()], *_]} | {"test": [[str(), str()], *_]}:
            return True
    return False


def read(document: Document, into: Collector) -> None:
    root = document.json.root
    for key in root.fields:
        for source, pair in root.items(key):
            match pair:
                case [str(text), str(intent)]:
                    into.add(source, text, intent, split=key.removeprefix("oos_"))
                case _:
                    raise DataError(f"{source}: each item of {key!r} should be [text, intent].")

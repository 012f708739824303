"""Parallel files: words in `seq.in`, their tags in `seq.out`, intents in `label`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import PurePath

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.tags import tagged_spans

NAME = "seq"

_WORDS, _TAGS, _INTENTS = "seq.in", "seq.out", "label"


def find(documents: Sequence[Document]) -> Iterable[list[Document]]:
    folders: dict[PurePath, list[Document]] = defaultdict(list)
    for document in documents:
        if document.path.name in (_WORDS, _TAGS, _INTENTS):
            folders[document.path.parent].append(document)
    return folders.values()


def read(documents: Sequence[Document], into: Collector) -> None:
    files = {document.path.name: document for document in documents}
    if _WORDS not in files or len(files) == 1:
        raise DataError(
            f"{documents[0].name}: {_WORDS} is read together with {_TAGS}, {_INTENTS} or both. "
            "Give the folder that holds them."
        )
    columns = {name: file.text.rstrip().split("\n") for name, file in files.items()}
    for name, lines in columns.items():
        if len(lines) != len(columns[_WORDS]):
            raise DataError(
                f"{files[name].name} has {len(lines)} lines, and {_WORDS} beside it has "
                f"{len(columns[_WORDS])}. They must match line for line."
            )
    rows = zip_longest(*(columns.get(name, ()) for name in (_WORDS, _TAGS, _INTENTS)), fillvalue="")
    for number, (line, tags, intent) in enumerate(rows, 1):
        if (line + tags + intent).strip():
            source, words = files[_WORDS].at(number), line.split()
            text = " ".join(words)
            spans = tagged_spans(text, words, tags.split(), source, into) if _TAGS in files else []
            into.add(source, text, intent.strip(), spans)

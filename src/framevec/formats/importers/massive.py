"""MASSIVE: JSON Lines with spans marked as `[slot : words]` in `annot_utt`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from framevec.data import Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.offsets import joined
from framevec.formats.syntax.record import Record

NAME = "massive"

_MARK = re.compile(r"\[([^\[\]:\s]++) : ([^\[\]]++)\]")


def recognises(document: Document) -> bool:
    return document.mentions("annot_utt")


def read(document: Document, into: Collector) -> None:
    read_records(document.json.records(), into)


def read_records(records: Iterable[Record], into: Collector) -> None:
    for record in records:
        plain = record.need("utt", str)
        text, spans = _unmarked(record.get("annot_utt", str) or plain)
        if text != plain:
            if "".join(text.split()) == "".join(plain.split()):
                spans = _respaced(spans, text, plain)
            else:
                into.warn(record.source, "annot_utt does not spell utt; kept without spans")
                spans = []
        language, split = record.get("locale", str), record.get("partition", str)
        into.add(record.source, plain, record.word("intent"), spans, language, split)


def _unmarked(marked: str) -> tuple[str, list[Span]]:
    first, *rest = _MARK.split(marked)
    chunks: list[tuple[str, str | None]] = [(first, None)]
    for name, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        chunks += (words, name), (after, None)
    return joined(chunks)


def _respaced(spans: list[Span], text: str, plain: str) -> list[Span]:
    """Move spans from `text` to `plain`, which lacks some of its spaces (Chinese, Japanese)."""
    old, new = (
        [at for at, sign in enumerate(each) if not sign.isspace()] for each in (text, plain)
    )
    moved = dict(zip(old, new, strict=True))
    respaced = []
    for span in spans:
        if places := [moved[at] for at in range(span.start, span.end) if at in moved]:
            respaced.append(replace(span, value=None, start=places[0], end=places[-1] + 1))
    return respaced

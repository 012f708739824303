"""CoNLL: a row for each token, its tag last, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from framevec.data import Source
from framevec.formats.collector import Collector
from framevec.formats.document import HEAD_RECORDS, Document
from framevec.formats.syntax.tags import TAG, aligned_text, tagged_spans

NAME = "conll"

_FIELD = re.compile(r"#\s*+([\w-]++)\s*+[=:] ?(.*)")

Line = tuple[Source, str]


def recognises(document: Document) -> bool:
    """Whether most rows end in a tag and have the same number of columns."""
    rows = [_cells(line) for line in document.head if not _is_comment(line)]
    widths = Counter(len(row) for row in rows if _is_tagged(row))
    return max(widths.values(), default=0) > len(rows) / 2


def read(document: Document, into: Collector) -> None:
    sentences = list(_sentences(document))
    # Many slot-filling sets put the intent alone on the last line of a sentence.
    bare_ends = sum(len(lines) > 1 and len(_cells(lines[-1][1])) == 1 for lines in sentences)
    ends_on_intent = bare_ends > len(sentences) / 2
    head = [
        [_cells(line) for _, line in s if not _is_comment(line)] for s in sentences[:HEAD_RECORDS]
    ]
    is_numbered = sum(map(_is_numbered, head)) > sum(map(bool, head)) / 2
    for lines in sentences:
        comments = (_FIELD.match(line) for _, line in lines if _is_comment(line))
        fields = {field[1].lower(): field[2] for field in comments if field}
        rows = [_cells(line) for _, line in lines if not _is_comment(line)]
        if ends_on_intent and rows and len(rows[-1]) == 1:
            fields.setdefault("intent", rows.pop()[0])
        if rows and rows[0][0] == "-DOCSTART-":
            del rows[0]
        if "text" in fields or any(map(_is_tagged, rows)):
            rows = [row[1:] if is_numbered and len(row) > 2 else row for row in rows]
            _read_sentence(lines[0][0], fields, rows, into)
        elif rows:
            into.skip(lines[0][0], "no token here has a BIO or BIOES tag")


def _read_sentence(
    source: Source, fields: dict[str, str], rows: list[list[str]], into: Collector
) -> None:
    tokens = [row[0] for row in rows]
    text = aligned_text(tokens, fields.get("text"), source, into)
    spans = tagged_spans(text, tokens, [row[-1] for row in rows], source, into)
    intent, language, split = (
        fields.get(key, "").strip() for key in ("intent", "language", "split")
    )
    into.add(source, text, intent, spans, language, split)


def _is_numbered(rows: list[list[str]]) -> bool:
    """Whether a sentence's first column counts its tokens, and is not a token such as `1996`."""
    firsts = [row[0] for row in rows if len(row) > 2]
    counts = ([str(start + n) for n in range(len(firsts))] for start in (0, 1))
    return bool(firsts) and firsts in counts


def _sentences(document: Document) -> Iterator[list[Line]]:
    runs = groupby(document.lines(), key=lambda line: bool(line[1].strip()))
    return (list(lines) for is_filled, lines in runs if is_filled)


def _cells(line: str) -> list[str]:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _is_tagged(row: list[str]) -> bool:
    return len(row) > 1 and bool(TAG.fullmatch(row[-1]))


def _is_comment(line: str) -> bool:
    """Whether a line is a comment, and not the row of a token such as `#` or `#tbt`."""
    return line.startswith("#") and (bool(_FIELD.match(line)) or not _is_tagged(_cells(line)))

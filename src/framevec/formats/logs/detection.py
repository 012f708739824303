"""Which reader a log file gets, by its name and its first lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from framevec._util.errors import require_extra
from framevec.data import DataError
from framevec.formats import detection, listing
from framevec.formats.collector import Collector
from framevec.formats.document import (
    HEAD_CHARACTERS,
    HEAD_RECORDS,
    MAX_UNPACKED_BYTES,
    YAML_SUFFIXES,
    Document,
)
from framevec.formats.importers import delimited, jsonl, plain_text
from framevec.formats.importers.table import missing_text_column
from framevec.formats.logs.readers import DataLog, Lines, RecordLog, TableLog, TextLog, records_on
from framevec.formats.logs.rows import Log
from framevec.formats.streams import STANDARD_INPUT, Line, name_of, streamed_lines
from framevec.formats.syntax.columns import find_columns
from framevec.formats.syntax.record import Record

PARQUET = (".parquet", ".pq")
RECORDS = (".jsonl", ".ndjson")

_READ_WHOLE = (*YAML_SUFFIXES, ".xlsx", ".xlsm", ".zip")
_STREAMED = {*PARQUET, *RECORDS, *delimited.SUFFIXES, "", ".txt", ".text", ".log"}
_ROTATED = re.compile(r"\.[\d-]+")


def suffix_of(path: Path) -> str:
    """The suffix in lower case, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_streamed(path: Path) -> bool:
    """Whether the name is that of a log, as `calls.csv` and `app.log.1` are."""
    return suffix_of(path) in _STREAMED or bool(_ROTATED.fullmatch(suffix_of(path)))


def open_file(path: Path, options: Collector) -> Log:
    """Open a file or, for `-`, standard input. The rows of a pipe can be read only once."""
    text_column, suffix = options.text_column, suffix_of(path)
    if suffix in PARQUET:
        require_extra("logs", "pyarrow")
        from framevec.formats.logs.parquet import ParquetLog

        return ParquetLog(path, options)
    if suffix in _READ_WHOLE:
        return open_whole(path, options)

    head, lines = _peek(path, text_column)
    content = "\n".join(line.text for line in head).replace("\0", "").encode()
    document = Document(name_of(path), lambda: content)
    records = [each for each in records_on(head) if isinstance(each, Record)][:HEAD_RECORDS]
    keys = _keys(records)
    is_json = suffix in RECORDS or document.is_json
    if is_json and find_columns(keys, options).text and not _is_one_document(document):
        return RecordLog(path, lambda: records_on(lines()), keys, options)
    if not document.head:
        return TextLog(path, lines if suffix not in (*RECORDS, *delimited.SUFFIXES) else _nothing)
    if suffix in (*RECORDS, ".json") or len(records) > max(len(document.head) / 2, 1):
        if len(records) > 1 and not _format(document, options):
            raise jsonl.missing_key(records[0], text_column or "text", "text")
        return open_whole(path, options)
    if suffix in delimited.SUFFIXES or text_column or delimited.recognises(document):
        layout = delimited.layout_of(document, options)
        if not layout.head:
            return TextLog(path, _nothing)
        source, cells = layout.head[layout.header.row if layout.header else 0]
        head[source.line - 1].checked()
        if not layout.header:
            cause = missing_text_column(cells, options)
            raise DataError(f"{source}: {cause}. Give its name or number as --text-column.")
        return TableLog(path, lines, layout, options)
    if path.is_file() and _format(document, options) not in (None, plain_text, delimited):
        return open_whole(path, options)
    return TextLog(path, lines)


def _peek(path: Path, text_column: str | None) -> tuple[list[Line], Lines]:
    """The first lines, and a way to read all of them."""
    is_file = path != STANDARD_INPUT and path.is_file()
    # A pipe's next line may be long in coming, so it is awaited only to find a column.
    room = HEAD_CHARACTERS if is_file or text_column or path.suffix else 1
    head, rest = [], streamed_lines(path)
    for line in rest:
        head.append(line)
        if (room := room - len(line.text) - 1) <= 0:
            break
    return head, partial(streamed_lines, path) if is_file else partial(chain, head, rest)


def open_whole(path: Path, options: Collector) -> Log:
    """Open data of a format that cannot be streamed."""
    if path.is_file() and path.stat().st_size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"{path}: this format is read whole, and the limit is {MAX_UNPACKED_BYTES >> 20} MiB. "
            "Save it as text, JSON Lines, CSV or Parquet."
        )
    document = listing.on_disk(path)
    if suffix_of(path) in (*RECORDS, ".json") and _format(document, options) is jsonl:
        return RecordLog(path, document.json.records, _keys(document.first_records), options)
    return DataLog(path, options)


def _keys(records: list[Record]) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in record.fields))


def _is_one_document(document: Document) -> bool:
    """Whether it is JSON that spans lines or is a bot's export, though some line is an object."""
    opening = document.head[0].strip()
    is_lone = document.suffix == ".json" and len(document.head) == 1
    return is_lone or (document.is_json and (opening[0] == "[" or opening == "{"))


def _format(document: Document, options: Collector) -> detection.FileFormat | None:
    with suppress(DataError):
        return detection.format_of(document, options)
    return None


def _nothing() -> Iterator[Line]:
    return iter(())

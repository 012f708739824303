"""Writing a log with an answer added to each row."""

import csv
import gzip
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from framevec._util.errors import require_extra
from framevec.data import DataError
from framevec.formats.importers.table import guarded
from framevec.formats.logs.answers import Answered, TableShape, as_text, joined
from framevec.formats.logs.detection import PARQUET, RECORDS, suffix_of
from framevec.formats.logs.rows import Log

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?")
_QUICK_GZIP = 3


def check_format(path: Path) -> None:
    """Raise `DataError` unless the name gives a format that can be written."""
    if path.suffix.lower() in PARQUET:
        require_extra("logs", "pyarrow")
    elif suffix_of(path) not in (*RECORDS, *_SEPARATORS):
        raise DataError(
            f"{path}: the name gives no format. End it in .jsonl, .csv, .tsv or .parquet."
        )


def is_table(path: Path) -> bool:
    """Whether the output has columns, as all but JSON Lines do."""
    return suffix_of(path) not in RECORDS


def is_text_table(path: Path) -> bool:
    """Whether every cell of the output is text, as in CSV."""
    return suffix_of(path) in _SEPARATORS


def needs_fields(path: Path, log: Log) -> bool:
    """Whether rows need their other columns. From Parquet to Parquet, those are copied whole."""
    return not (
        path.suffix.lower() in PARQUET and log.path.suffix.lower() in PARQUET and log.path.is_file()
    )


def write_answered(
    answered: Iterator[Answered], log: Log, columns: Sequence[str], path: Path, file: BinaryIO
) -> None:
    """Write to `file` in the format that `path` names. A table gets these answer `columns`."""
    shape, suffix = TableShape(log, columns), suffix_of(path)
    with ExitStack() as stack:
        if suffix in PARQUET:
            from framevec.formats.logs import parquet

            parquet.write(answered, shape, file)
            return
        if path.suffix.lower() == ".gz":
            packer = gzip.GzipFile("", "wb", _QUICK_GZIP, file, mtime=0)
            file = cast(BinaryIO, stack.enter_context(packer))
        # Excel needs the byte order mark. Half an emoji leaves JSON as its escape, a table as "?".
        codec = ("utf-8", "backslashreplace") if suffix in RECORDS else ("utf-8-sig", "replace")
        text = io.TextIOWrapper(file, *codec, newline="")
        stack.callback(text.detach)
        if suffix in RECORDS:
            text.writelines(as_text(joined(each)) + "\n" for each in answered)
        else:
            _write_table(answered, shape, _SEPARATORS[suffix], text)


def _write_table(
    answered: Iterator[Answered], shape: TableShape, separator: str, file: TextIO
) -> None:
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(_cell, shape.names))
    writer.writerows(map(_cell, shape.cells(each)) for each in answered)


def _cell(value: Any) -> str:
    cell = "" if value is None else as_text(value)
    return cell if cell[:1] == "-" and _NEGATIVE_NUMBER.fullmatch(cell) else guarded(cell)

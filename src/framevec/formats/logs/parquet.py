"""Logs in Parquet, a batch of rows at a time."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from framevec.data import DataError, Source
from framevec.formats.collector import Collector
from framevec.formats.importers.table import missing_text_column
from framevec.formats.logs.answers import Answered, TableShape, as_text
from framevec.formats.logs.rows import Log, Row, distinct_names
from framevec.formats.syntax.columns import find_columns

BATCH_ROWS = 8192
_READ_BUFFER_BYTES = 2**20

_OFFSETS = dict.fromkeys(("start", "end"), pa.int64())
_SLOT = pa.struct(
    dict.fromkeys(("name", "value", "role", "group"), pa.string())
    | _OFFSETS
    | {"confidence": pa.float64(), "resolved": pa.string()}
)
_REQUEST_TYPES = {
    "intent": pa.string(),
    "slots": pa.list_(_SLOT),
    **dict.fromkeys(("confidence", "frame_confidence"), pa.float64()),
    **dict.fromkeys(("in_scope", "negated"), pa.bool_()),
}
_ANSWER_TYPES = _REQUEST_TYPES | {"requests": pa.list_(pa.struct(_OFFSETS | _REQUEST_TYPES))}


class ParquetLog(Log):
    """Parquet. A row's number, from 1, stands for its line."""

    def __init__(self, path: Path, options: Collector) -> None:
        with _reading(path):
            self.schema = pq.read_schema(path)
        names = self.schema.names
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        text = find_columns(names, options).text or numbered.get(options.text_column or "")
        if text is None:
            raise DataError(f"{path}: {missing_text_column(names, options)}.")
        self._text_at = names.index(text)
        columns = distinct_names(names)
        super().__init__(path, columns, columns[self._text_at])

    def batches(self, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        # By default, pyarrow holds whole row groups, which may be the whole file.
        unbuffered = {"pre_buffer": False, "buffer_size": _READ_BUFFER_BYTES}
        with _reading(self.path), pq.ParquetFile(self.path, **unbuffered) as file:
            yield from file.iter_batches(BATCH_ROWS, columns=columns, use_threads=False)

    def rows(self, texts_only: bool = False) -> Iterator[Row]:
        names = [self.text_column] if texts_only else self.columns
        name, number = str(self.path), 0
        for batch in self.batches([self.schema.names[self._text_at]] if texts_only else None):
            with _reading(self.path):
                columns = [_plain(column) for column in batch.columns[: len(names)]]
            for values in zip(*columns, strict=True):
                fields = dict(zip(names, values, strict=True))
                yield self._row(Source(name, number := number + 1), fields)

    def _row(self, source: Source, fields: dict[str, Any]) -> Row:
        text = fields[self.text_column]
        try:
            text = text.decode() if isinstance(text, bytes) else text
        except UnicodeDecodeError as cause:
            return Row(source, "", fields, f"{source}: byte {cause.start + 1} is not UTF-8.")
        if not isinstance(text, str | None):
            error = f"{source}: {self.text_column!r} holds no text. See --text-column."
            return Row(source, "", fields, error)
        return Row(source, text or "", fields)


def write(answered: Iterator[Answered], shape: TableShape, file: BinaryIO) -> None:
    """Write the rows as Parquet. Columns from Parquet keep their types, and others become text."""
    log, copied = shape.log, 0
    types = [pa.string()] * len(log.columns)
    batches: Iterator[tuple[list[pa.Array], int]] = repeat(([], BATCH_ROWS))
    if isinstance(log, ParquetLog):
        types, copied = log.schema.types, len(log.columns)
        batches = ((batch.columns, len(batch)) for batch in log.batches() if len(batch))
    types += [_ANSWER_TYPES.get(name, pa.string()) for name in shape.added]
    schema = pa.schema(zip(shape.names, types, strict=True))
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for kept, size in chain(batches, [([], 1)]):  # The last one lets `answered` end.
            if not (rows := [*map(shape.cells, islice(answered, size))]):
                return
            made = map(_array, list(zip(*rows, strict=True))[copied:], types[copied:])
            writer.write_batch(pa.record_batch([*kept, *made], schema=schema))


def _array(values: tuple[Any, ...], kind: pa.DataType) -> pa.Array:
    return pa.array(map(_converter(kind), values), kind)


def _converter(kind: pa.DataType) -> Callable[[Any], Any]:
    """Fits a value to a type: at any depth, what is to be a string becomes UTF-8 text or JSON."""
    if pa.types.is_list(kind):
        item = _converter(kind.value_type)
        return lambda values: [*map(item, values)]
    if pa.types.is_struct(kind):
        parts = [(field.name, _converter(field.type)) for field in kind]
        return lambda record: {name: convert(record.get(name)) for name, convert in parts}
    if pa.types.is_string(kind):  # Half an emoji becomes one "?", which keeps the offsets.
        return lambda value: None if value is None else as_text(value).encode(errors="replace")
    return lambda value: value


def _plain(column: pa.Array) -> list[Any]:
    """The values as JSON can hold them: times as text, and NaN or infinity as None."""
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        return [x if x is not None and math.isfinite(x) else None for x in column.to_pylist()]
    return column.to_pylist()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{path}: cannot read it as Parquet: {error}") from None

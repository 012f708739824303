"""Parquet and Arrow files, as Hugging Face and pandas save them. A row's line is its number."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from framevec._util.errors import require_extra
from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers import huggingface
from framevec.formats.syntax.json import record_on
from framevec.formats.syntax.record import Record

if TYPE_CHECKING:
    import pyarrow as pa

NAME = "parquet"

_PARQUET, _ARROW_FILE, _ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"
_BATCH_ROWS = 1024


def recognises(document: Document) -> bool:
    is_binary = b"\0" in document.content[:4096]
    return is_binary and document.content.startswith((_PARQUET, _ARROW_FILE, _ARROW_STREAM))


def read(document: Document, into: Collector) -> None:
    require_extra("logs", "pyarrow")
    import pyarrow as pa

    try:
        schema, batches = _opened(document)
        metadata = (schema.metadata or {}).get(b"huggingface", b"{}").decode()
        features = record_on(metadata, document.at()).record("info").record("features").fields
        huggingface.read_records(_records(batches, document), features, into)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise DataError(f"{document.name}: cannot read it as Parquet or Arrow: {error}") from None


def _opened(document: Document) -> tuple[pa.Schema, Iterable[pa.RecordBatch]]:
    """The schema, and the batches of those columns that may hold text or labels."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def wanted(schema: pa.Schema) -> list[str]:
        kept = (field for field in schema if "binary" not in str(field.type))  # Audio, images.
        return [field.name for field in kept if not pa.types.is_temporal(field.type)]

    content = pa.BufferReader(document.content)
    if document.content.startswith(_PARQUET):
        file = pq.ParquetFile(content)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        document.check_unpacked_size(sum(group.total_byte_size for group in groups))
        return file.schema_arrow, file.iter_batches(_BATCH_ROWS, columns=wanted(file.schema_arrow))
    if document.content.startswith(_ARROW_FILE):
        file = pa.ipc.open_file(content)
        batches = map(file.get_batch, range(file.num_record_batches))
    else:
        batches = file = pa.ipc.open_stream(content)
    return file.schema, (batch.select(wanted(file.schema)) for batch in batches)


def _records(batches: Iterable[pa.RecordBatch], document: Document) -> Iterator[Record]:
    size = number = 0
    for batch in batches:
        document.check_unpacked_size(size := size + batch.nbytes)
        for fields in batch.to_pylist():
            yield Record(fields, document.at(number := number + 1))

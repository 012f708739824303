"""Where the texts of a bulk job are analysed: on this machine's cores, or on a Ray cluster."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Protocol

from framevec.data import DataError
from framevec.formats.logs.rows import Row
from framevec.runtime.context import NO_CONTEXT, Context
from framevec.runtime.pipeline import Describe, Pipeline, Result
from framevec.runtime.units import MAX_CHARACTERS

BATCH_TEXTS = 8192
BATCH_CHARACTERS_A_TEXT = 1000
"""A batch of long texts is cut short, to bound memory."""

Results = Generator[Result, None, None]
"""Close it, so that after an error its threads are not left to the garbage collector."""


class Executor(Protocol):
    """Runs a model over batches of texts."""

    @property
    def batch_size(self) -> int:
        """How many texts keep it busy for a while."""

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result | DataError]:
        """Each text's result in order, or the `DataError` that this text raised."""


class LocalExecutor:
    """An `Executor` on this machine's cores."""

    def __init__(self, pipeline: Pipeline, context: Context = NO_CONTEXT) -> None:
        self._pipeline, self._context, self.batch_size = pipeline, context, BATCH_TEXTS

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result | DataError]:
        return self._pipeline.map(describe, texts, self._context, len(texts))


def batches_of(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    """The rows in lists of up to `size`, with an error on any whose text is too long."""
    batch: list[Row] = []
    characters = 0
    for row in rows:
        if len(row.text) > MAX_CHARACTERS and not row.error:
            cause = f"the text has {len(row.text):,} characters; the limit is {MAX_CHARACTERS:,}"
            row = row._replace(error=f"{row.source}: {cause}.")
        batch.append(row)
        characters += len(row.text)
        if len(batch) >= size or characters >= size * BATCH_CHARACTERS_A_TEXT:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch

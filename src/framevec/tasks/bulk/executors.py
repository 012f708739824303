"""Where the texts of a bulk job are analysed: on this machine's cores, or on a Ray cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from framevec.data import DataError
from framevec.formats.logs.rows import Row
from framevec.runtime.analysis import Analysis
from framevec.runtime.context import NO_CONTEXT, Context
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.units import MAX_CHARACTERS

BATCH_TEXTS = 8192
BATCH_CHARACTERS_A_TEXT = 1000
"""A batch of long texts is cut short, to bound memory."""

Result = TypeVar("Result")
Describe = Callable[[Pipeline, Analysis], Result]
"""Turns the analysis of one text into a job's result for it."""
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
    """An `Executor` with a thread for each core."""

    def __init__(self, pipeline: Pipeline, context: Context = NO_CONTEXT) -> None:
        self._pipeline, self._context, self.batch_size = pipeline, context, BATCH_TEXTS

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result | DataError]:
        done = 0
        while done < len(texts):
            try:
                for analysis in self._pipeline.analyze_many(texts[done:], self._context):
                    yield describe(self._pipeline, analysis)
                    done += 1
            except DataError:  # Texts are read ahead, so the error may be a later one's.
                yield describe_one(self._pipeline, self._context, describe, texts[done])
                done += 1


def describe_one(
    pipeline: Pipeline, context: Context, describe: Describe[Result], text: str
) -> Result | DataError:
    """One text's result, or the `DataError` that it raised."""
    try:
        return describe(pipeline, pipeline.analyze(text, context))
    except DataError as error:
        return error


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

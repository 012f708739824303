"""Who reads the texts of a bulk job: this machine's cores, or a Ray cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol, TypeVar

from framevec._util.errors import require_extra
from framevec.formats.logs.rows import Row
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.tokenizer import MAX_CHARACTERS

ROUND_TEXTS = 8192
ROUND_CHARACTERS_A_TEXT = 1000
"""A round of long texts is cut short, to bound memory."""

Result = TypeVar("Result")
Describe = Callable[[Pipeline, Analysis], Result]
Results = Generator[Result, None, None]
"""Close it, so that after an error its threads are not left to the garbage collector."""


class Executor(Protocol):
    @property
    def round_texts(self) -> int:
        """How many texts keep it busy for a while."""

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result]:
        """What `describe` makes of each text, in order."""


class LocalExecutor:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self.round_texts = pipeline, ROUND_TEXTS

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result]:
        return (describe(self._pipeline, each) for each in self._pipeline.analyze_many(texts))


def executor_of(
    pipeline: Pipeline, ray: str | None, ray_device: str = "cpu"
) -> AbstractContextManager[Executor]:
    if ray is None:
        return nullcontext(LocalExecutor(pipeline))
    require_extra("cluster", "ray", "pyarrow", "pandas")
    from framevec.tasks.bulk.ray_executor import connected

    return connected(pipeline, ray, ray_device)


def rounds_of(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    """The rows in lists, with a fault on any whose text is too long to read."""
    taken: list[Row] = []
    characters = 0
    for row in rows:
        if len(row.text) > MAX_CHARACTERS and not row.fault:
            cause = f"the text has {len(row.text):,} characters; the limit is {MAX_CHARACTERS:,}"
            row = row._replace(fault=f"{row.source}: {cause}.")
        taken.append(row)
        characters += len(row.text)
        if len(taken) >= size or characters >= size * ROUND_CHARACTERS_A_TEXT:
            yield taken
            taken, characters = [], 0
    if taken:
        yield taken

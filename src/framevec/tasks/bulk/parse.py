"""Parsing a log of any size, in order and in constant memory."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from framevec._util.outputs import check_output, open_output
from framevec._util.progress import Progress, silent
from framevec.formats.logs.answers import Answered
from framevec.formats.logs.opening import open_log
from framevec.formats.logs.readers import DataLog
from framevec.formats.logs.rows import Row
from framevec.formats.logs.writing import check_format, is_table, needs_fields, write_answered
from framevec.formats.reading import PathLike
from framevec.runtime.explanation import Explained, Extras
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Analysis, Pipeline
from framevec.runtime.results import Parse
from framevec.tasks.bulk.bad_rows import Faults
from framevec.tasks.bulk.executors import (
    Describe,
    Executor,
    Result,
    Results,
    executor_of,
    rounds_of,
)

TABLE_COLUMNS = ("intent", "confidence", "in_scope", "frame", "slots")

_PROGRESS_ROWS = 256


class Parsed(NamedTuple):
    rows: int
    bad: int


class Bulk:
    """One pass over rows."""

    def __init__(self, executor: Executor, progress: Progress = silent) -> None:
        self.executor, self.progress = executor, progress
        self.rows, self.faults = 0, Faults()

    def each(
        self, describe: Describe[Result], rows: Iterable[Row], at_once: int | None = None
    ) -> Iterator[tuple[Row, Result | None]]:
        """Every row with what `describe` makes of it, or with None if it is bad."""
        for taken in rounds_of(rows, at_once or self.executor.round_texts):
            results = self.executor.map(describe, [row.text for row in taken if not row.fault])
            for row in taken:
                if row.fault:
                    self.faults.report(row.fault)
                yield row, None if row.fault else next(results)
                self.rows += 1
                if self.rows % _PROGRESS_ROWS == 0:
                    self.progress("Parsing", self.rows, 0)
            next(results, None)  # Lets the crew end its round.
        self.progress("Parsing", self.rows, self.rows)
        self.faults.sum_up("kept with an `error` and no parse")

    def records(
        self, rows: Iterable[Row], extras: Extras, at_once: int | None = None, frames: bool = False
    ) -> Results[Answered]:
        for row, record in self.each(partial(_record, extras, frames), rows, at_once):
            yield row, record or Parse(row.text, None, 0.0, False, (), (), 0.0).to_json()


def parse_file(
    model: Model,
    source: PathLike,
    output: PathLike,
    *,
    text_column: str | None = None,
    explain: bool = False,
    nbest: int | None = None,
    ray: str | None = None,
    ray_device: str = "cpu",
    force: bool = False,
    progress: Progress = silent,
) -> Parsed:
    """Copy a log to `output` with a parse added to each row. A bad row gets an `error` instead."""
    source, output, extras = Path(source), Path(output), Extras(explain, nbest)
    check_output(output, "parses", [source], force)
    check_format(output)
    log = open_log(source, text_column)
    if isinstance(log, DataLog):
        logging.getLogger(__name__).warning(f"Only the texts of {source} are kept in {output}.")
    with executor_of(model.pipeline, ray, ray_device) as executor:
        bulk = Bulk(executor, progress)
        rows = log.rows(texts_only=not needs_fields(output, log))
        with (
            closing(bulk.records(rows, extras, frames=is_table(output))) as records,
            open_output(output, "parses", force=force) as file,
        ):
            write_answered(records, log, [*TABLE_COLUMNS, *extras.names], output, file)
    return Parsed(bulk.rows, bulk.faults.count)


def _record(extras: Extras, frames: bool, pipeline: Pipeline, analysis: Analysis) -> Any:
    explained = Explained.of(extras, pipeline, analysis)
    return explained.to_json() | ({"frame": str(explained.parse.frame)} if frames else {})

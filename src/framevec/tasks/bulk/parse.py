"""Parsing a log of any size, in order and in constant memory."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from framevec._util.outputs import check_output, open_output
from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.formats.logs.answers import Answered, as_text
from framevec.formats.logs.bad_rows import BadRows
from framevec.formats.logs.opening import open_log
from framevec.formats.logs.readers import DataLog, FolderLog
from framevec.formats.logs.rows import Row
from framevec.formats.logs.writing import (
    check_format,
    is_table,
    is_text_table,
    needs_fields,
    write_answered,
)
from framevec.formats.reading import PathLike
from framevec.runtime.analysis import Analysis
from framevec.runtime.context import Context, Lookups, Names
from framevec.runtime.explanation import Explained, Extras
from framevec.runtime.model import Model
from framevec.runtime.network import Device
from framevec.runtime.pipeline import Describe, Pipeline, Result
from framevec.runtime.results import Parse
from framevec.tasks.bulk.backend import executor_of
from framevec.tasks.bulk.executors import Executor, Results, batches_of

TABLE_COLUMNS = (
    *("intent", "confidence", "in_scope", "frame", "slots"),
    *("frame_confidence", "negated", "requests"),
)

_PROGRESS_ROWS = 256

logger = logging.getLogger(__name__)


class Parsed(NamedTuple):
    """What `parse_file` wrote: all its rows, and how many of them have an `error`."""

    rows: int
    bad: int


class Bulk:
    """One pass over the rows of a log, which counts them and reports the bad ones."""

    def __init__(self, executor: Executor, extras: Extras, progress: Progress) -> None:
        self.executor, self.extras, self.progress = executor, extras, progress
        self.rows, self.bad_rows = 0, BadRows()

    def explained(
        self, rows: Iterable[Row], at_once: int | None = None
    ) -> Iterator[tuple[Row, Explained | None]]:
        """Every row with its parse and extras, or with None if it has an error."""
        return self._each(partial(Explained.of, self.extras), rows, at_once)

    def records(
        self, rows: Iterable[Row], at_once: int | None = None, output: Path | None = None
    ) -> Results[Answered]:
        """Every row with its parse as JSON, which is empty for a bad row, in `output`'s form."""
        frames, flat = (is_table(output), is_text_table(output)) if output else (False, False)
        for row, record in self._each(partial(_record, self.extras, frames, flat), rows, at_once):
            yield row, record or Parse(text=row.text).to_json()

    def _each(
        self, describe: Describe[Result], rows: Iterable[Row], at_once: int | None
    ) -> Iterator[tuple[Row, Result | None]]:
        for batch in batches_of(rows, at_once or self.executor.batch_size):
            results = self.executor.map(describe, [row.text for row in batch if not row.error])
            for row in batch:
                result = None if row.error else next(results)
                if isinstance(result, DataError):
                    row, result = row._replace(error=f"{row.source}: {result}"), None
                if row.error:
                    self.bad_rows.report(row.error)
                yield row, result
                self.rows += 1
                if self.rows % _PROGRESS_ROWS == 0:
                    self.progress("Parsing", self.rows, 0)
            next(results, None)  # Lets the executor finish its batch.
        self.progress("Parsing", self.rows, self.rows)
        self.bad_rows.summarise("kept with an `error` and no parse")
        if not self.rows:
            logger.warning("The input has no rows.")


@contextmanager
def open_bulk(
    pipeline: Pipeline,
    context: Context,
    extras: Extras,
    ray: str | None,
    device: Device,
    progress: Progress = silent,
) -> Iterator[Bulk]:
    """Start a pass on this machine or on Ray. A bad option fails here, and not on every row."""
    Explained.of(extras, pipeline, pipeline.analyze("a", context))
    with executor_of(pipeline, ray, device, context) as executor:
        yield Bulk(executor, extras, progress)


def parse_file(
    model: Model,
    source: PathLike,
    output: PathLike,
    *,
    text_column: str | None = None,
    explain: bool = False,
    nbest: int | None = None,
    now: datetime | str | None = None,
    expect: Names | None = None,
    lookups: Lookups | None = None,
    intents: Names | None = None,
    ray: str | None = None,
    ray_device: Device = "cpu",
    force: bool = False,
    progress: Progress = silent,
) -> Parsed:
    """Copy a log to `output` with a parse added to each row. A bad row gets an `error` instead.

    `source` is a file or a folder. `output` ends in .jsonl, .csv, .tsv or .parquet. It needs
    `force` if it exists and is not an unchanged earlier output. `ray` is a cluster's address.
    `now`, `expect`, `lookups` and `intents` are those of `Model.parse`, and hold for every row.

        rows, bad = framevec.parse_file(model, "calls.csv", "parsed.parquet")
    """
    source, output, extras = Path(source), Path(output), Extras(explain, nbest)
    check_output(output, "parses", [source], force)
    check_format(output)
    context = model.pipeline.context(now=now, expect=expect, lookups=lookups, intents=intents)
    log = open_log(source, text_column)
    for each in log.logs if isinstance(log, FolderLog) else [log]:
        if isinstance(each, DataLog):
            logger.warning(f"Only the texts of {each.path} are kept in {output}.")
    with open_bulk(model.pipeline, context, extras, ray, ray_device, progress) as bulk:
        rows = log.rows(texts_only=not needs_fields(output, log))
        with (
            closing(bulk.records(rows, output=output)) as records,
            open_output(output, "parses", force=force) as file,
        ):
            write_answered(records, log, [*TABLE_COLUMNS, *extras.names], output, file)
    return Parsed(bulk.rows, bulk.bad_rows.count)


def _record(
    extras: Extras, frames: bool, flat: bool, pipeline: Pipeline, analysis: Analysis
) -> Any:
    """`flat` makes the cells text already, which is work that the processes can share."""
    explained = Explained.of(extras, pipeline, analysis)
    record = explained.to_json()
    if frames:
        record["frame"] = str(explained.parse.frame)
        record = {name: record[name] for name in (*TABLE_COLUMNS, *extras.names)}
    return {n: v if v is None else as_text(v) for n, v in record.items()} if flat else record

"""The `parse` command."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import framevec
from framevec._util.outputs import check_output
from framevec.cli import rendering
from framevec.cli.options import (
    AsJson,
    Device,
    Force,
    Input,
    ModelPath,
    Now,
    RayAddress,
    TextColumn,
    Threads,
)
from framevec.cli.output import (
    BAD_INPUT,
    out,
    print_json,
    progress_bars,
    results_only,
    tell,
    warn,
    warn_of,
)
from framevec.data import DataError

if TYPE_CHECKING:
    from framevec.formats.logs.rows import Log
    from framevec.tasks.bulk.parse import Bulk

PIPED_AT_ONCE = 512


def parse(
    model_path: ModelPath,
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT...")] = None,
    input_path: Input = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A .jsonl, .csv, .tsv or .parquet file."
        ),
    ] = None,
    text_column: TextColumn = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the nearest examples.")] = False,
    nbest: Annotated[
        int | None, typer.Option(metavar="N", help="Show the N likeliest whole frames.")
    ] = None,
    now: Now = None,
    expect: Annotated[
        list[str] | None, typer.Option(metavar="SLOT", help="A slot that the bot just asked for.")
    ] = None,
    lookups_path: Annotated[
        Path | None,
        typer.Option("--lookups", metavar="FILE", help="This user's own names by slot, in JSON."),
    ] = None,
    intents: Annotated[
        list[str] | None,
        typer.Option("--intent", metavar="NAME", help="Allow only the intents that are named."),
    ] = None,
    ray: RayAddress = None,
    device: Device = "cpu",
    as_json: AsJson = False,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Find the intent and slots of each text, or of each row of a log."""
    from framevec.runtime.explanation import Explained, Extras

    if (not texts) == (input_path is None):
        raise DataError("Give texts to parse, or else --input with a file or - for standard input.")
    if texts and (output or text_column or ray):
        raise DataError("--output, --text-column and --ray need --input.")
    if output:
        check_output(output, "parses", [model_path, input_path, lookups_path], force)
    model, extras = framevec.load(model_path, "cpu" if ray else device), Extras(explain, nbest)
    lookups, intents = _read_lookups(lookups_path) if lookups_path else None, intents or None
    context = model.pipeline.context(now=now, expect=expect, lookups=lookups, intents=intents)
    if model.slots and not model.finds_spans:
        warn("This model has the paper's recipe, so it gives intents and no slot spans.")
    if input_path is None:
        for analysis in model.pipeline.analyze_many(texts or [], context):
            explained = Explained.of(extras, model.pipeline, analysis)
            print_json(explained.to_json()) if as_json else rendering.show_all(explained)
        return

    from framevec.formats.logs.opening import open_log
    from framevec.tasks.bulk.parse import open_bulk

    if output:
        with results_only(), progress_bars() as progress:
            rows, bad = framevec.parse_file(
                model,
                input_path,
                output,
                text_column=text_column,
                explain=explain,
                nbest=nbest,
                now=now,
                expect=expect,
                lookups=lookups,
                intents=intents,
                ray=ray,
                ray_device=device,
                force=force,
                progress=progress,
            )
        tell(f"Wrote {rows:,} rows to {output}.")
    else:
        log = open_log(input_path, text_column)
        with results_only(), open_bulk(model.pipeline, context, extras, ray, device) as bulk:
            _print_rows(bulk, log, as_json, is_local=ray is None)
        bad = bulk.bad_rows.count
    if bad:
        raise typer.Exit(BAD_INPUT)


def _read_lookups(path: Path) -> dict[str, Any]:
    from framevec.formats.listing import on_disk

    document = on_disk(path)
    if not document.text.lstrip().startswith("{"):
        raise DataError(f'{path}: expected a JSON object, such as {{"city": ["Oslo", "Lima"]}}.')
    records = list(document.json.records())
    for notice in document.close():
        warn_of(notice)
    if len(records) > 1:
        raise DataError(f"{records[1].source}: the lookups must be one JSON object.")
    return records[0].fields


def _print_rows(bulk: Bulk, log: Log, as_json: bool, is_local: bool) -> None:
    from framevec.formats.logs.answers import as_text, joined

    at_once = None
    if is_local and str(log.path) == "-":
        at_once = 1 if sys.stdin.isatty() else PIPED_AT_ONCE
    if as_json:
        for answered in bulk.records(log.rows(), at_once):
            out.file.write(as_text(joined(answered)) + "\n")
        return
    for row, explained in bulk.explained(log.rows(texts_only=True), at_once):
        rendering.show_all(explained) if explained else rendering.show_fault(str(row.error))

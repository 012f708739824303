"""The `compact` command."""

import time
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli.options import Effort, Force, ModelPath, Seed, TextColumn, Threads
from framevec.cli.output import progress_bars, tell


def compact(
    model_path: ModelPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="SMALL")],
    logs: Annotated[
        list[Path] | None,
        typer.Option("--logs", metavar="LOGS", help="Unlabelled lines to learn from too."),
    ] = None,
    seed: Seed = 0,
    effort: Effort = "normal",
    keep_teacher: Annotated[
        bool, typer.Option("--teacher/--no-teacher", help="Ask the large network when unsure.")
    ] = True,
    text_column: TextColumn = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Distil a model into a faster one, for parsing and indexing in bulk."""
    from framevec.formats.logs.opening import read_logs
    from framevec.runtime.storage import model_folder
    from framevec.tasks import compacting

    started = time.perf_counter()
    model = framevec.load(model_path)
    model_folder(output).check_output("compact model", [model_path], force)
    with progress_bars() as progress:
        texts = read_logs(logs or [], text_column)
        small = compacting.compact(
            model, texts, seed=seed, effort=effort, keep_teacher=keep_teacher, progress=progress
        )
    small.save(output)
    model_folder(output).stamp("compact model")
    tell(f"Saved {output} in {time.perf_counter() - started:.0f} s.")
    tell("See what it lost: run `framevec eval` on both models, with your test data.")

"""The `index` command."""

from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli.options import AsJson, Device, ModelPath, RayAddress, TextColumn, Threads
from framevec.cli.output import print_json, progress_bars, results_only, tell


def index(
    model_path: ModelPath,
    logs: Annotated[
        list[Path],
        typer.Argument(
            metavar="LOGS...", help="Text, JSON Lines, CSV or Parquet files, or folders."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="INDEX")],
    text_column: TextColumn = None,
    ray: RayAddress = None,
    device: Device = "cpu",
    as_json: AsJson = False,
    threads: Threads = None,
) -> None:
    """Make logs searchable. Run it again to go on after a stop, or to add lines."""
    model = framevec.load(model_path, "cpu" if ray else device)
    with results_only(), progress_bars() as progress:
        done = framevec.index(
            model,
            logs,
            output,
            text_column=text_column,
            ray=ray,
            ray_device=device,
            progress=progress,
        )
    if as_json:
        print_json(vars(done))
    earlier = f", after {done.earlier:,} rows that it had already" if done.earlier else ""
    tell(
        f"Added {done.new:,} lines and {done.repeats:,} repeats to {output}{earlier}. "
        f"It holds {done.lines:,} distinct lines."
    )

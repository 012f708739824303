"""Results go to standard output; progress and warnings go to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from framevec._util.progress import Progress
from framevec.data import Notice

BAD_INPUT = 2


# Users' text is never read as markup or emoji codes.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], str(text))


def print_mistake(text: str, source: object, expected: str, found: str, confidence: float) -> None:
    """Frames and calls are too long for a terminal's columns, so a mistake takes three lines."""
    lines = Text.assemble(
        (f" {plain(text)}  ", "cyan"),
        (plain(source or ""), "dim"),
        f"\n   {plain(expected)}",
        f"\n   {plain(found)}  {confidence:.3f}",
    )
    out.print(lines, soft_wrap=True)


def print_json(record: dict[str, Any]) -> None:
    """Print a record as one line of JSON."""
    out.file.write(json.dumps(record, ensure_ascii=False) + "\n")


@contextmanager
def results_only() -> Iterator[None]:
    """Send what libraries print, such as Ray's news of a lost worker, to standard error."""
    out.file = sys.stdout
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        out.file = None  # type: ignore[assignment]


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Print rows under their headings. Numbers are set to the right, floats to three places."""
    rows = list(rows)
    if title:
        out.print(plain(title), style="bold")
    table = Table(box=None)
    for place, heading in enumerate(columns):
        numeric = any(isinstance(row[place], int | float) for row in rows)
        table.add_column(Text(heading), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    out.print(table)


def _cell(value: object) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, float):
        return Text(f"{value:.3f}")
    return Text("" if value is None else plain(value))


def tell(message: object, style: str | None = None) -> None:
    """Print a message to standard error."""
    err.print(plain(message), style=style, soft_wrap=True)


def warn(message: object) -> None:
    """Print a warning to standard error."""
    tell(f"warning: {message}", "yellow")


def warn_of(notice: Notice) -> None:
    """Warn of what a reader skipped or doubted."""
    warn(f"{notice} (skipped)" if notice.kind == "skipped" else notice)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage that the job reports."""
    from rich import progress

    stage_name = progress.TextColumn("{task.description}", markup=False)
    share = progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,}")
    columns = progress.BarColumn(), share, progress.TimeElapsedColumn()
    with progress.Progress(stage_name, *columns, console=err, refresh_per_second=2) as bars:
        stages: dict[str, progress.TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=None)
            bars.update(stages[stage], completed=done, total=total or None)

        yield report

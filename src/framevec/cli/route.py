"""The `route` command, and what `eval` and `inspect` show of logged tool calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

import framevec
from framevec._util.parallel import in_chunks
from framevec.cli.options import AsJson, Input, ModelPath, TextColumn, Threads
from framevec.cli.output import BAD_INPUT, out, plain, print_json, print_mistake, print_table
from framevec.cli.rendering import show_fault
from framevec.data import DataError
from framevec.data.calls import Turn

if TYPE_CHECKING:
    from framevec.learn.routing.coverage import Coverage
    from framevec.runtime.routing.route import Route
    from framevec.tasks.routing.evaluation import RouteEvaluation

SHOWN_TOOLS = 3

Message = tuple[str, datetime | None, str | None]
"""A text of a log, its time if it has one, and why it cannot be routed if so."""


def route(
    model_path: ModelPath,
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT...")] = None,
    input_path: Input = None,
    now: Annotated[
        str | None,
        typer.Option(metavar="TIME", help='What "tomorrow" counts from. By default, local time.'),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least confidence to answer at, for the trained one."),
    ] = None,
    text_column: TextColumn = None,
    as_json: AsJson = False,
    threads: Threads = None,
) -> None:
    """Give the tool calls for each text, or the reason to leave it to the LLM."""
    from framevec.runtime.pipeline import Pipeline

    if (not texts) == (input_path is None):
        raise DataError("Give texts to route, or else --input with a file or - for standard input.")
    model = framevec.load(model_path)
    model.route("", now=now)  # A model without tools, or a bad time, fails before any input.
    for text in texts or ():
        _show(model.route(text, now=now, threshold=threshold), as_json)
    if input_path is None:
        return

    def routed(messages: list[Message]) -> list[tuple[str, Route | None, str | None]]:
        route = partial(model.pipeline.run, Pipeline.route)
        return [
            (text, None if fault else route(text, now or own_time, threshold), fault)
            for text, own_time, fault in messages
        ]

    # A program at the other end of a pipe waits for each answer, so nothing is read ahead.
    is_pipe, has_faults = not (input_path.is_file() or input_path.is_dir()), False
    sharing = partial(in_chunks, threads=1, size=1) if is_pipe else in_chunks
    for text, found, fault in sharing(routed, _messages(input_path, text_column)):
        if found is not None:
            _show(found, as_json)
        elif as_json:
            print_json({"text": text, "calls": [], "error": fault})
        else:
            show_fault(str(fault))
        has_faults |= bool(fault)
        out.file.flush()
    if has_faults:
        raise typer.Exit(BAD_INPUT)


def _messages(path: Path, text_column: str | None) -> Iterator[Message]:
    from framevec.formats.logs.opening import open_log
    from framevec.formats.logs.readers import DataLog
    from framevec.formats.syntax.chat import time_of
    from framevec.formats.syntax.record import Record

    if isinstance(log := open_log(path, text_column), DataLog):  # Its rows have only texts.
        for example in framevec.read(path, text_column=text_column):
            yield example.text, example.now if isinstance(example, Turn) else None, None
        return
    for row in log.rows():
        try:
            yield row.text, time_of(Record(row.fields, row.source)), row.error
        except DataError as error:
            yield row.text, None, str(error)


def _show(route: Route, as_json: bool) -> None:
    if as_json:
        print_json(route.to_json())
        return
    lines = [Text(plain(route.text))]
    lines += [Text(f"{plain(call)}  {route.confidence:.3f}", "green") for call in route.calls]
    if route.reason:
        lines.append(Text(plain(f"to the LLM ({route.reason}): {route.detail}"), "yellow"))
        if shortlist := ", ".join(guess.name for guess in route.ranking[:SHOWN_TOOLS]):
            lines.append(Text(plain(f"shortlist: {shortlist}"), "dim"))
    out.print(Text("\n  ").join(lines), soft_wrap=True)


def show_routing(evaluation: RouteEvaluation, listed: int, as_json: bool) -> None:
    """Print a router's scores, and the most confident of its wrong answers."""
    if as_json:
        print_json(evaluation.to_json())
        return
    scores = [[name.replace("_", " "), score] for name, score in evaluation.summary.items()]
    print_table(["measure", "score"], scores, f"In all: {len(evaluation.outcomes):,} turns")
    trade_offs = [
        [threshold, *row[1:], "this model's" * (threshold == evaluation.threshold)]
        for threshold, row in evaluation.trade_offs.items()
    ]
    tables: dict[tuple[str, ...], Sequence[Sequence[object]]] = {
        ("tool", "calls", "answered", "precision"): [[n, *r] for n, r in evaluation.tools.items()],
        ("threshold", "answered", "precision", ""): trade_offs,
        ("left to the LLM", "calls"): [*evaluation.reasons.items()],
    }
    for columns, rows in tables.items():
        if rows:
            out.print()
            print_table(columns, rows)
    if errors := evaluation.errors:
        out.print(f"\nWrong answers: {len(errors):,}", style="bold")
    for turn, answer in errors[:listed]:
        logged = f"logged   {', '.join(map(str, turn.calls)) or 'no call'}"
        answered = f"answered {', '.join(map(str, answer.calls))}"
        print_mistake(turn.text, turn.source, logged, answered, answer.confidence)


def show_coverage(coverages: Sequence[Coverage]) -> None:
    """Print, for each argument, how its values were found in their texts."""
    from framevec.learn.routing.usage import HOWS

    def row(each: Coverage) -> list[object]:
        kinds = ", ".join(f"{count} {how}" for how in HOWS if (count := getattr(each, how)))
        return [f"{each.tool}.{each.argument}", each.aligned, kinds]

    if coverages:
        out.print()
        print_table(["argument", "aligned", "values"], map(row, coverages))
    for each in coverages:
        if each.is_composed:
            remark = f"{each.tool} is left to the LLM, which writes its {each.argument}."
            out.print(plain(remark), style="yellow", soft_wrap=True)

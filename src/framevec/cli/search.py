"""The `search` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli import rendering
from framevec.cli.options import AsJson, ModelPath
from framevec.cli.output import print_json, warn
from framevec.data import Frame, Slot


def search(
    model_path: ModelPath,
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    frame: Annotated[
        bool, typer.Option("--frame", help="QUERY is a frame, such as flight(city:to=LA, date).")
    ] = False,
    k: Annotated[int, typer.Option("-k", metavar="N", help="How many hits.")] = 10,
    plus: Annotated[
        list[str] | None, typer.Option(metavar="SLOT", help="As if QUERY had this slot too.")
    ] = None,
    minus: Annotated[
        list[str] | None, typer.Option(metavar="SLOT", help="As if QUERY lacked this slot.")
    ] = None,
    index: Annotated[
        Path | None, typer.Option("--in", metavar="INDEX", help="Search these logs instead.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Compare with every line, however large the index.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find the examples, or the lines of an index, nearest to a text or a frame."""
    model = framevec.load(model_path)
    if not frame and query.endswith(")") and query.partition("(")[0] in model.intents:
        warn("The query is read as text. To search by frame, add --frame.")
    asked = Frame.parse(query) if frame else query
    find = partial(framevec.open_index(index, model).search, exact=exact) if index else model.search
    hits = find(asked, k, plus=_slots(plus), minus=_slots(minus))
    if as_json:
        for hit in hits:
            print_json(hit.to_json())
    else:
        rendering.show_hits(hits)


def _slots(as_text: list[str] | None) -> tuple[Slot, ...]:
    return Frame.parse(f"({', '.join(as_text or ())})").slots

"""The commands that ask a model something."""

import sys
from typing import Annotated, Any

import typer

import framevec
from framevec.cli import rendering, screen
from framevec.cli.lines import input_texts
from framevec.cli.options import Input, ModelPath
from framevec.cli.screen import AsJson
from framevec.data import DataError, Frame, Slot

EXPLAINING_EXAMPLES = 3


def parse(
    model_path: ModelPath,
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT...")] = None,
    input_path: Input = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the nearest examples.")] = False,
    nbest: Annotated[
        int | None, typer.Option(metavar="N", help="Show the N likeliest whole frames.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the intent and slots of each text."""
    if (not texts) == (input_path is None):
        raise DataError("Give texts to parse, or else --input with a file or - for standard input.")
    model = framevec.load(model_path)
    if model.slots and not model.finds_spans:
        screen.warn("This model has the paper's recipe, so it gives intents and no slot spans.")
    lines = input_texts(input_path) if input_path else texts or []
    is_typed = not texts and str(input_path) == "-" and sys.stdin.isatty()
    for result in map(model.parse, lines) if is_typed else model.parse_many(lines):
        text = result.text
        frames = model.nbest(text, nbest) if nbest is not None else []
        hits = model.search(text, EXPLAINING_EXAMPLES) if explain and text.strip() else []
        if as_json:
            extras: dict[str, Any] = {"nbest": frames} if nbest else {}
            extras |= {"neighbours": hits} if explain else {}
            records = {name: [each.to_json() for each in found] for name, found in extras.items()}
            screen.print_json(result.to_json() | records)
            continue
        rendering.show_parse(result)
        if frames:
            rendering.show_ranking(frames)
        if hits:
            rendering.show_hits(hits)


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
    as_json: AsJson = False,
) -> None:
    """Find the examples nearest to a text or a frame."""
    model = framevec.load(model_path)
    if not frame and query.endswith(")") and query.partition("(")[0] in model.intents:
        screen.warn("The query is read as text. To search by frame, add --frame.")
    asked = Frame.parse(query) if frame else query
    hits = model.search(asked, k, plus=_slots(plus), minus=_slots(minus))
    if as_json:
        for hit in hits:
            screen.print_json(hit.to_json())
    else:
        rendering.show_hits(hits)


def _slots(spelled: list[str] | None) -> tuple[Slot, ...]:
    return Frame.parse(f"({', '.join(spelled or ())})").slots

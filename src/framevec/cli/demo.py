"""The `demo` command: a small travel bot, trained and put to work."""

from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli import rendering
from framevec.cli.options import Force, Threads
from framevec.cli.output import out, progress_bars, tell
from framevec.data import Example, Frame

_TRIP = "I need to get to Oslo from Lisbon on Friday"
_STAY = "hi, I need a hotle in Lisbon tomorrow for three nights, thanks"
_NEGATED = "please don't cancel my booking"
_TWO_REQUESTS = "book a hotel in Oslo and then what's the weather in Lima tomorrow"
_CANDIDATES = [
    "book_flight(city:from=Oslo, city:to=Lisbon, date=Friday)",
    "book_flight(city:from=Lisbon, city:to=Oslo, date=Friday)",
    "book_flight(city:to=Oslo, date=Friday)",
]
_FRAMES = ["book_flight(city:from=Denver, city:to=Boston)", "book_hotel(city, nights)"]
_PETS = ["can I bring my dog", "are cats allowed on board", "what is your policy on pets"]
_PET_QUESTION = "can my puppy come along?"


def demo(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="MODEL", help="Keep the model here.")
    ] = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Train a small travel bot, and show what it can do."""
    from framevec.runtime.storage import model_folder

    if output:
        model_folder(output).check_output("demo model", (), force)
    with as_file(files("framevec") / "demo" / "travel.yml") as path:
        data = framevec.read(path)
    data.examples = [
        replace(example, source=example.source and example.source._replace(file=path.name))
        for example in data
    ]
    tell(f"Training on {len(data)} utterances of {len(data.intents)} intents.")
    with progress_bars() as progress:
        model = framevec.train(data, progress=progress)
    if output:
        model.save(output)
        model_folder(output).stamp("demo model")

    _heading("Parse")
    rendering.show_parse(model.parse(_TRIP))
    _heading("Resolve a date and a number, amid chat and a typo")
    rendering.show_parse(model.parse(_STAY))
    _heading('Take the answer to a follow-up question: "Where to?"')
    rendering.show_parse(model.parse("Boston", expect=["city:to"]))
    _heading("Leave a negated order alone")
    rendering.show_parse(model.parse(_NEGATED))
    _heading("Tell two requests apart")
    rendering.show_parse(model.parse(_TWO_REQUESTS))
    _heading("Search by text: will I need an umbrella in Rome?")
    rendering.show_hits(model.search("will I need an umbrella in Rome?", k=3))
    for sentence in _FRAMES:
        _heading(f"Search by frame: {sentence}")
        rendering.show_hits(model.search(Frame.parse(sentence), k=3))
    _heading(f"Re-rank candidates for: {_TRIP}")
    rendering.show_ranking(model.rerank(_TRIP, _CANDIDATES))
    _heading("Know what it does not know")
    rendering.show_parse(model.parse(_PET_QUESTION))
    _heading(f"Add an intent from {len(_PETS)} examples, with no training")
    model.add(Example(text, "pet_policy") for text in _PETS)
    rendering.show_parse(model.parse(_PET_QUESTION))


def _heading(title: str) -> None:
    out.print(f"\n{title}", style="bold")

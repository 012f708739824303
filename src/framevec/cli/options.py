"""Arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from framevec._util.parallel import set_threads
from framevec.cli.output import warn, warn_of
from framevec.data import Dataset
from framevec.learn import config

FAILED_CHECK = 1
SHOWN_NOTICES = 5
DECISIONS = Path("framevec-decisions.jsonl")

ModelPath = Annotated[Path, typer.Argument(metavar="MODEL", help="A model's folder.")]
DecisionsPath = Annotated[
    Path, typer.Option(metavar="FILE", help="Where accepted and dismissed findings are kept.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result on one machine.")]
Effort = Annotated[config.Effort, typer.Option(help="How long to train.")]
Recipe = Annotated[config.RecipeName, typer.Option(help="What to learn, and how.")]
TextReader = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="english, multilingual, lstm, bert, albert, roberta, mbert, kobert, or a Hugging "
        "Face name or folder. By default it follows the data's language.",
    ),
]
FrameReader = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="bound, or any text reader's name. By default bound, and lstm in the paper's recipe.",
    ),
]
Input = Annotated[
    Path | None, typer.Option("--input", metavar="FILE|-", help="Read one a line from here.")
]
VECTORS_HELP = (
    "A folder from `words train`, a file in word2vec's or GloVe's format, or an encoder's name."
)
Vectors = Annotated[str, typer.Argument(help=VECTORS_HELP)]
DataPaths = Annotated[
    list[Path], typer.Argument(metavar="DATA...", help="Files, folders or zips, in any format.")
]
TextColumn = Annotated[
    str | None, typer.Option(help="The column that holds the text: its name or its number.")
]
IntentColumn = Annotated[
    str | None, typer.Option(help="The column that holds the intent: its name or its number.")
]
Language = Annotated[str | None, typer.Option(help="Keep one language, such as en or pt-BR.")]
Device = Annotated[Literal["cpu", "cuda"], typer.Option(help="cuda needs the extra `gpu`.")]
RayAddress = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read the texts on this Ray cluster.")
]
Now = Annotated[
    str | None,
    typer.Option(
        metavar="TIME",
        help="When it was said, in ISO 8601: 2027-01-04T09:00. By default, the local time.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        callback=lambda count: count and set_threads(count),
        help="How many cores to use. By default, all that the machine or container allows.",
    ),
]
Force = Annotated[
    bool, typer.Option("--force", help="Replace the output even if it holds other work.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def read_data(
    paths: Sequence[Path],
    text_column: str | None = None,
    intent_column: str | None = None,
    language: str | None = None,
) -> Dataset:
    """Read a DATA argument, and warn of the first things that were skipped or look wrong."""
    from framevec.formats import read

    dataset = read(paths, text_column=text_column, intent_column=intent_column, language=language)
    notices = [notice for notice in dataset.notices if notice.kind != "ignored"]
    for notice in notices[:SHOWN_NOTICES]:
        warn_of(notice)
    if len(notices) > SHOWN_NOTICES:
        warn(f"{len(notices) - SHOWN_NOTICES} more; `framevec inspect` lists them all.")
    return dataset

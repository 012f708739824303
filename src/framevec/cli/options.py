"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

FAILED_CHECK = 1
DECISIONS = Path("framevec-decisions.jsonl")

ModelPath = Annotated[Path, typer.Argument(metavar="MODEL", help="A model's folder.")]
DecisionsPath = Annotated[
    Path, typer.Option(metavar="FILE", help="Where accepted and dismissed findings are kept.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result on one machine.")]
Effort = Annotated[str, typer.Option(metavar="quick|normal|best", help="How long to train.")]
Recipe = Annotated[str, typer.Option(metavar="default|paper", help="What to learn, and how.")]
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

"""`framevec words`: the group, and its commands that query and export vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

import framevec
from framevec import words
from framevec._util.outputs import check_output
from framevec.cli.options import (
    AsJson,
    DataPaths,
    Force,
    IntentColumn,
    Language,
    TextColumn,
    Vectors,
    read_data,
)
from framevec.cli.output import plain, print_json, print_table, tell
from framevec.cli.words import evaluate as words_scoring
from framevec.cli.words import train as words_training
from framevec.data import DataError

if TYPE_CHECKING:
    from framevec.words.senses import SimilarUse

app = typer.Typer(
    no_args_is_help=True, help="Word vectors, from LSA to BERT, and n-gram language models."
)
app.command()(words_training.train)
app.command()(words_training.lm)
app.command()(words_scoring.score)
app.command("eval")(words_scoring.evaluate)
app.command()(words_scoring.compare)

Count = Annotated[int, typer.Option("-k", help="How many to give.")]


@app.command()
def similar(
    vectors: Vectors,
    word: str,
    k: Count = 10,
    context: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A sentence that has the word in it.")
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The text to search.", show_default="the vectors' own"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the words nearest to a word or, with --context, sentences that use it alike."""
    if context is None:
        if corpus:
            raise DataError("--corpus is searched for sentences like the --context. Give that too.")
        _print(["Word", "Cosine"], framevec.open_vectors(vectors).similar(word, k), as_json)
        return
    uses = words.similar_uses(framevec.open_vectors(vectors), word, context, corpus or (), k)
    rows = uses if as_json else [(use.score, _marked(use)) for use in uses]
    _print(["Cosine", "Sentence"], rows, as_json)


@app.command()
def analogy(
    vectors: Vectors, a: str, b: str, c: str, k: Count = 10, as_json: AsJson = False
) -> None:
    """A is to B as C is to what? `man king woman` gives queen."""
    _print(["Word", "Cosine"], framevec.open_vectors(vectors).analogy(a, b, c, k), as_json)


@app.command()
def export(
    vectors: Vectors,
    output: Annotated[Path, typer.Option("-o", "--output", help="FILE.txt, .vec or .bin.")],
    force: Force = False,
) -> None:
    """Write word2vec's text or binary format, commonest word first."""
    check_output(output, "word vectors", [vectors], force)
    framevec.open_vectors(vectors).export(output, force=force)
    tell(f"Wrote {output}.")


@app.command()
def expand(
    data: DataPaths,
    vectors: Vectors,
    k: Annotated[int, typer.Option("-k", help="How many of each kind for a slot.")] = 10,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """Propose further values and misspellings for each slot's lookup table."""
    dataset = read_data(data, text_column, intent_column, language)
    proposals = words.expand(dataset, framevec.open_vectors(vectors), k)
    _print(["Slot", "Kind", "Proposal", "Like", "Score"], proposals, as_json)


def _print(columns: list[str], results: Sequence[Any], as_json: bool) -> None:
    if as_json:
        for result in results:
            print_json(result._asdict())
    else:
        print_table(columns, results)


def _marked(use: "SimilarUse") -> Text:
    parts = use.text[: use.start], use.text[use.start : use.end], use.text[use.end :]
    before, word, after = map(plain, parts)
    return Text.assemble(before, (word, "bold"), after)

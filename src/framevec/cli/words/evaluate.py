"""The `framevec words` commands that score vectors, or score texts with a language model."""

from collections.abc import Iterable
from contextlib import nullcontext
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import framevec
from framevec import words
from framevec._util.progress import silent
from framevec.cli.options import (
    VECTORS_HELP,
    AsJson,
    Effort,
    Input,
    IntentColumn,
    Language,
    Seed,
    TextColumn,
    Vectors,
    read_data,
)
from framevec.cli.output import out, plain, print_json, print_table, progress_bars
from framevec.data import DataError
from framevec.words.settings import ANALOGY_WORDS

if TYPE_CHECKING:
    from framevec.tasks.word_vectors.compare import Row
    from framevec.words.backoff import Likelihood
    from framevec.words.evaluation import Evaluation, Score

Analogies = Annotated[Path | None, typer.Option(help="A file of analogies, four words a line.")]
Pairs = Annotated[
    list[Path] | None, typer.Option(help="A file of two words and a score a line. May be repeated.")
]
Top = Annotated[int, typer.Option(help="How many of the commonest words the analogies use.")]
Wic = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="The word-in-context data set, WiC.")
]


def evaluate(
    vectors: Vectors,
    analogies: Analogies = None,
    pairs: Pairs = None,
    top: Top = ANALOGY_WORDS,
    wic: Wic = None,
    as_json: AsJson = False,
) -> None:
    """Score on analogies (accuracy), word pairs (Spearman) and word-in-context (accuracy)."""
    if not (analogies or pairs or wic):
        raise DataError("Nothing to score on. Give --analogies FILE, --pairs FILE or --wic FOLDER.")
    result = framevec.open_vectors(vectors).eval(analogies, pairs or [], top, wic)
    if as_json:
        print_json(result.to_json())
        return
    if analogies:
        sections = [*result.sections.items(), ("all", result.analogy)]
        _print_scores("Analogies", "Accuracy", sections)
    if pairs:
        _print_scores("Word pairs", "Spearman", list(result.pairs.items()))
    if result.unseen.covered:
        _print_scores("Unseen words", "Found", [("misspellings", result.unseen)])
    if result.wic:
        print_table(["Word in context", "Dev", "Threshold", "Train"], [("WiC", *result.wic)])


def compare(
    vectors: Annotated[list[str], typer.Argument(help=VECTORS_HELP)],
    analogies: Analogies = None,
    pairs: Pairs = None,
    top: Top = ANALOGY_WORDS,
    wic: Wic = None,
    task: Annotated[
        list[Path] | None,
        typer.Option(metavar="DATA", help="Also train parsers on this data, and score them."),
    ] = None,
    per_intent: Annotated[
        int | None, typer.Option(help="Train on this many of the task's examples for each intent.")
    ] = None,
    examples: Annotated[
        int | None, typer.Option(help="Train on this many of the task's examples in all.")
    ] = None,
    effort: Effort = "normal",
    seed: Seed = 0,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """Put the quality, size and training time of several vectors in one table."""
    from framevec.tasks.word_vectors.compare import compare_vectors
    from framevec.tasks.word_vectors.downstream import Task
    from framevec.words.io.wordsets import WordSets

    if not task and (per_intent, examples) != (None, None):
        raise DataError("--per-intent and --examples draw from a data set. Name it with --task.")
    sets = WordSets.read(analogies, pairs or [], wic)
    data = read_data(task, text_column, intent_column, language) if task else None
    with progress_bars() if task else nullcontext(silent) as progress:
        job = None if data is None else Task.of(data, per_intent, examples, seed, effort, progress)
        rows = list(compare_vectors(vectors, sets, top, job))
    if as_json:
        for row in rows:
            print_json(row.to_json())
    elif task:
        _print_rows("On their own", {row.name: _score_cells(row.scores) for row in rows})
        _print_rows("Intent / slot F1", {row.name: _parser_cells(row) for row in rows})
    else:
        cells = [_description_cells(row) for row in rows]
        columns = [each.values() for each in cells]
        print_table(["", *map(plain, vectors)], zip(cells[0], *columns, strict=True))


def score(
    lm: Annotated[Path, typer.Argument(metavar="LM", help="From `words lm`, or any ARPA file.")],
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT...")] = None,
    input_path: Input = None,
    total: Annotated[bool, typer.Option("--total", help="One line for all the texts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Give each sentence's log probability and perplexity under a language model."""
    from framevec.formats.streams import streamed_lines

    if (not texts) == (input_path is None):
        raise DataError("Give some texts, or else --input.")
    model = words.NgramModel.load(lm)
    given = (line.checked() for line in streamed_lines(input_path)) if input_path else texts
    lines, again = tee(given or ())
    if total:
        del again
        results: Iterable[tuple[str | None, Likelihood]] = [(None, model.total(lines))]
    else:
        results = zip(again, model.score_many(lines), strict=True)
    if as_json or (input_path and not total and not out.is_terminal):
        for text, likelihood in results:
            print_json(({} if total else {"text": text}) | likelihood.to_json())
    else:
        show_likelihoods(results)


def show_likelihoods(results: "Iterable[tuple[str | None, Likelihood]]") -> None:
    rows = [(text, found.perplexity, *found) for text, found in results]
    print_table(["", "Perplexity", "Log10 probability", "Tokens", "Unknown"], rows)


def _score_cells(result: "Evaluation | None") -> dict[str, str | None]:
    if result is None:
        return {}
    scores = {"Analogies": result.analogy, **result.pairs, "Unseen words": result.unseen}
    cells: dict[str, str | None] = {
        f"{name} (coverage)": _with_coverage(score) for name, score in scores.items() if score.total
    }
    return cells | ({"Word in context": f"{result.wic.accuracy:.3f}"} if result.wic else {})


def _description_cells(row: "Row") -> dict[str, str | None]:
    return {
        "Method": row.scores.method if row.scores else None,
        **_score_cells(row.scores),
        "Words": f"{row.facts['words']:,}",
        "Dimensions": str(row.facts["dim"]),
        "Size": f"{row.facts['bytes'] / 1e6:,.1f} MB",
        "Training time": _seconds(row.facts["seconds"]),
    }


def _parser_cells(row: "Row") -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for way, (*scores, seconds) in row.parsers.items():
        name = way.replace("_", "-").capitalize()
        cells[name] = " / ".join("-" if value is None else f"{value:.3f}" for value in scores)
        cells[f"{name} CPU"] = _seconds(seconds)
    return cells | {"Vectors CPU": _seconds(row.facts.get("cpu_seconds"))}


def _print_rows(heading: str, rows: dict[str, dict[str, str | None]]) -> None:
    """The last row has every column."""
    if labels := list([*rows.values()][-1]):
        lines = [[name, *map(cells.get, labels)] for name, cells in rows.items() if cells]
        print_table([heading, *labels], lines)


def _seconds(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:,.1f} s"


def _print_scores(test: str, measure: str, scores: "list[tuple[str, Score]]") -> None:
    rows = [(name, *score, score.coverage) for name, score in scores]
    print_table([test, measure, "Covered", "Of", "Coverage"], rows)


def _with_coverage(score: "Score") -> str:
    value = "-" if score.value is None else f"{score.value:.3f}"
    return f"{value} ({score.coverage:.0%})"

"""The `eval` command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import framevec
from framevec._util.outputs import check_output
from framevec.cli.options import (
    FAILED_CHECK,
    AsJson,
    Effort,
    Force,
    FrameReader,
    IntentColumn,
    Language,
    Recipe,
    Seed,
    TextColumn,
    TextReader,
    Threads,
    read_data,
)
from framevec.cli.output import (
    out,
    plain,
    print_json,
    print_mistake,
    print_table,
    progress_bars,
    warn,
)
from framevec.cli.route import show_routing
from framevec.data import DataError
from framevec.data.logged_calls import has_calls

if TYPE_CHECKING:
    from framevec.tasks.comparison import Changes
    from framevec.tasks.evaluation.evaluate import Evaluation
    from framevec.tasks.evaluation.metrics import Scores
    from framevec.tasks.evaluation.outcome import Outcome
    from framevec.tasks.training import TrainOptions

SHOWN_CONFUSIONS = 10


def evaluate(
    paths: Annotated[
        list[Path], typer.Argument(metavar="MODEL DATA...", help="With --folds, DATA alone.")
    ],
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with charts.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="OTHER", help="Test the difference to another model.")
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="OLD.json", help="Exit 1 if worse than this earlier --json output."),
    ] = None,
    max_broken: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="With --baseline, exit 1 if more break, whatever is mended."
        ),
    ] = None,
    errors: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many wrong utterances to list.")
    ] = 20,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Cross-validate, with the options below.")
    ] = None,
    seed: Seed = 0,
    effort: Effort = "normal",
    recipe: Recipe = "default",
    text_reader: TextReader = None,
    frame_reader: FrameReader = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
    as_json: AsJson = False,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Score a model on labelled data, or cross-validate on the data alone."""
    from framevec.tasks.comparison import Difference, changes_since, compare
    from framevec.tasks.evaluation.report import write_report

    if folds is None and len(paths) < 2:
        raise DataError("Give a model and data to score it on, or data alone with --folds N.")
    if folds is not None and against:
        raise DataError("--against compares two saved models, so it does not go with --folds.")
    if max_broken is not None and not baseline:
        raise DataError("--max-broken counts what broke since a --baseline. Give one.")
    if report and (report.suffix.lower() not in (".html", ".htm") or report.is_dir()):
        raise DataError(
            f"--report writes a page, so give it a name like report.html, not {report}."
        )
    if report:  # No page in a data folder is read, so only named files are inputs.
        check_output(report, "report", [baseline, *filter(Path.is_file, paths)], force)
    model = framevec.load(paths[0]) if folds is None else None
    other = framevec.load(against) if against else None
    dataset = read_data(paths[1:] if model else paths, text_column, intent_column, language)
    options: TrainOptions = {"seed": seed, "effort": effort, "recipe": recipe}
    options |= {"text_reader": text_reader, "frame_reader": frame_reader}
    if has_calls(dataset):
        if report or against or baseline:
            raise DataError("--report, --against and --baseline do not take logs of tool calls.")
        with progress_bars() as progress:
            routing = (
                framevec.evaluate_routes(model, dataset, progress=progress)
                if model
                else framevec.cross_validate_routes(
                    dataset, folds or 0, progress=progress, **options
                )
            )
        show_routing(routing, errors, as_json)
        return
    with progress_bars() as progress:
        if model:
            evaluation = framevec.evaluate(model, dataset, progress=progress)
        else:
            evaluation = framevec.cross_validate(dataset, folds or 0, progress=progress, **options)
    differences = compare(evaluation, framevec.evaluate(other, dataset)) if other else {}
    changes = changes_since(baseline, evaluation, max_broken=max_broken) if baseline else None
    if report:
        name = paths[0].absolute().name if model else f"{folds} folds"
        losses = model.training["losses"] if model else None
        write_report(evaluation, report, losses, name=name, force=force)

    if as_json:
        record = evaluation.to_json() | (changes.to_json() if changes else {})
        tests = {name: difference._asdict() for name, difference in differences.items()}
        print_json(record | ({"against": tests} if other else {}))
    else:
        show_headline(evaluation, "In all")
        rows = [[name, *difference] for name, difference in differences.items()]
        _section(f"{paths[0]} (first) against {against}", ["measure", *Difference._fields], rows)
        if changes:
            _show_outcomes(f"Broke: {len(changes.broke)}", changes.broke)
        _show_details(evaluation, errors)
        if changes:
            _show_verdict(changes)
    if changes and changes.is_regression:
        raise typer.Exit(FAILED_CHECK)


def show_headline(evaluation: Evaluation, title: str) -> None:
    """Print the main scores as a table."""
    rows = list(evaluation.summary.items())
    _section(f"{title}: {len(evaluation.outcomes):,} utterances", ["measure", "score"], rows)


def _show_verdict(changes: Changes) -> None:
    new = f" {changes.new:,} are not in the baseline." if changes.new else ""
    out.print(f"\n{len(changes.broke):,} broke, {len(changes.mended):,} mended.{new}")
    if changes.lost_intents:
        out.print(plain(f"Lost intents: {', '.join(changes.lost_intents)}."), style="red")


def _show_details(evaluation: Evaluation, listed: int) -> None:
    errors = evaluation.errors
    rest = f"; the {listed} most confident (--errors N lists more)" * (len(errors) > listed)
    _show_outcomes(f"Wrong or refused: {len(errors):,}{rest}", errors[:listed])
    confusions = evaluation.confusions[:SHOWN_CONFUSIONS]
    _section("Most confused", ["expected", "found", "times"], confusions)
    _show_scores("Intents", evaluation.intents)
    _show_scores("Slots", evaluation.slots)
    rates = [[name, *kinds.values()] for name, kinds in evaluation.search.items()]
    _section("Search: a match among the nearest", ["query", "intent", "slots", "joint"], rates)
    if evaluation.intents:
        _section("Intent by a vote", ["neighbours", "accuracy"], [*evaluation.votes.items()])
    trade_offs = [
        [*row, "this model's" if row.threshold == evaluation.threshold else ""]
        for row in evaluation.trade_offs
    ]
    _section("Refusals against wrong intents", ["threshold", "refused", "wrong", ""], trade_offs)
    if any(o.example.slots and not o.has_spans for o in evaluation.outcomes):
        warn("The paper's recipe finds no spans, so it has no slot F1 or exact match.")


def _show_scores(title: str, scores: Mapping[str, Scores]) -> None:
    rows = [[name, *row] for name, row in scores.items()]
    _section(title, ["name", "precision", "recall", "F1", "support"], rows)


def _show_outcomes(title: str, outcomes: Sequence[Outcome]) -> None:
    if outcomes:
        out.print(f"\n{title}", style="bold")
    for outcome in outcomes:
        example = outcome.example
        expected, found = f"expected {example.frame}", f"found    {outcome.answer}"
        print_mistake(example.text, example.source, expected, found, outcome.parse.confidence)


def _section(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        out.print()
        print_table(columns, rows, title)

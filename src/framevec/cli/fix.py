"""The commands that edit data files in place, after showing the diff."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli.options import DECISIONS, FAILED_CHECK, DecisionsPath, IntentColumn, TextColumn
from framevec.cli.output import tell, warn
from framevec.cli.prompts import DryRun, Yes, may_apply, show_diffs
from framevec.data import DataError


def fix(
    decisions: DecisionsPath = DECISIONS,
    yes: Yes = False,
    dry_run: DryRun = False,
    into: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the accepted labels to this file.")
    ] = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
) -> None:
    """Apply accepted findings and labels to Rasa YAML, JSON Lines or CSV, diff first."""
    if not decisions.exists():
        raise DataError(f"{decisions} is not found. `framevec review FILE` makes it.")
    fixes = framevec.fix(
        decisions, dry_run=True, into=into, text_column=text_column, intent_column=intent_column
    )
    show_diffs(fixes.diffs.values())
    _show_refusals(fixes.refusals)
    if fixes.waiting:
        tell(f"Labels that wait for `framevec fix --into FILE`: {len(fixes.waiting)}.")
    if not fixes.pending:
        tell("There is nothing to apply.")
    elif may_apply(yes, dry_run):
        shown = len(fixes.refusals)
        fixes.apply()
        _show_refusals(fixes.refusals[shown:])
        tell(f"Applied: {len(fixes.applied)}.")
    if fixes.refusals:
        tell("A refused item stays accepted until `framevec review FILE --forget ID`.")
        raise typer.Exit(FAILED_CHECK)


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="If it exists, the two are merged.")],
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATA...", help="Files or folders of Rasa YAML, JSON Lines or CSV."),
    ] = None,
    slot: Annotated[bool, typer.Option("--slot", help="OLD is a slot, not an intent.")] = False,
    model: Annotated[
        Path | None,
        typer.Option("--model", metavar="MODEL", help="Rename it in this model too."),
    ] = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    decisions: DecisionsPath = DECISIONS,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
) -> None:
    """Rename an intent or slot, or merge it into another, in data files and in a model."""
    from framevec.tasks import renaming

    renamed = renaming.rename(
        old,
        new,
        data or (),
        slot=slot,
        model=model,
        decisions=decisions,
        dry_run=True,
        text_column=text_column,
        intent_column=intent_column,
    )
    show_diffs(renamed.diffs.values())
    places = [*renamed.diffs, *[f"the model {model}"] * renamed.changes_model]
    change = f"merges {old} into {new}" if renamed.is_merge else f"renames {old} to {new}"
    tell(f"This {change} in {', '.join(places)}.")
    if model and not renamed.changes_model:
        warn(f"The model {model} has no {old}, so it stays as it is.")
    if renamed.mentions:
        warn(f"{old} is also in files that are yours to change: {', '.join(renamed.mentions)}.")
    if may_apply(yes, dry_run):
        renamed.apply()
        tell(
            f"Done: {renamed.examples:,} examples in data files have changed." if data else "Done."
        )


def _show_refusals(refusals: Iterable[tuple[str, str]]) -> None:
    for key, reason in refusals:
        tell(f"refused {key}: {reason}", "red")

"""The commands that decide on an audit's findings, and apply the accepted ones."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from framevec._util.errors import unknown_name
from framevec.cli import rendering
from framevec.cli.options import DECISIONS, FAILED_CHECK, DecisionsPath, IntentColumn, TextColumn
from framevec.cli.output import err, out, plain, tell
from framevec.data import DataError

if TYPE_CHECKING:
    from framevec.tasks.auditing.decisions import Decisions
    from framevec.tasks.auditing.fix import Fixes
    from framevec.tasks.auditing.items import Json

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def review(
    findings_path: Annotated[
        Path, typer.Argument(metavar="FINDINGS", help="The file from `framevec audit -o`.")
    ],
    accept: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Let `fix` apply this finding.")
    ] = None,
    dismiss: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Leave this finding out of audits.")
    ] = None,
    forget: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Undo the decision on this finding.")
    ] = None,
    decisions: DecisionsPath = DECISIONS,
) -> None:
    """Accept or dismiss an audit's findings: by id, or one by one in the terminal."""
    from framevec.tasks.auditing.decisions import Decisions
    from framevec.tasks.auditing.items import findings_to_decide

    findings, decided = findings_to_decide(findings_path), Decisions(decisions)
    if accept or dismiss or forget:
        _decide(findings, decided, accept or [], dismiss or [], forget or [])
    else:
        _walk(findings, decided)
    accepted, undecided = len(decided.accepted()), len(findings.keys() - decided.all().keys())
    tell(
        f"{decisions}: {accepted} accepted, {len(decided.dismissed())} dismissed; "
        f"{undecided} undecided."
    )
    if accepted:
        option = "" if decisions == DECISIONS else f" --decisions {decisions}"
        tell(f"`framevec fix{option}` applies the accepted ones.")


def fix(
    decisions: DecisionsPath = DECISIONS,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Apply without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the diff.")] = False,
    into: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the accepted labels to this file.")
    ] = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
) -> None:
    """Apply accepted findings to Rasa YAML, JSON Lines or CSV in place, after showing the diff."""
    from framevec.tasks.auditing import fix as fixing

    if not decisions.exists():
        raise DataError(f"{decisions} is not found. `framevec review FINDINGS` makes it.")
    fixes = fixing.fix(
        decisions, dry_run=True, into=into, text_column=text_column, intent_column=intent_column
    )
    for diff in fixes.diffs.values():
        _show_diff(diff)
    _show_refusals(fixes)
    if fixes.waiting:
        tell(f"Labels that wait for `framevec fix --into FILE`: {len(fixes.waiting)}.")
    if not fixes.pending:
        tell("There is nothing to apply.")
    elif dry_run or not (yes or _confirmed()):
        tell("Nothing was changed.")
    else:
        shown = len(fixes.refusals)
        fixes.apply()
        _show_refusals(fixes, shown)
        tell(f"Findings applied: {len(fixes.applied)}.")
    if fixes.refusals:
        tell("A refused finding stays accepted until `framevec review FINDINGS --forget ID`.")
        raise typer.Exit(FAILED_CHECK)


def _decide(
    findings: dict[str, list[Json]],
    decided: Decisions,
    accept: list[str],
    dismiss: list[str],
    forget: list[str],
) -> None:
    for ids, known in ([*accept, *dismiss], findings), (forget, decided.all()):
        if unknown := [key for key in ids if key not in known]:
            raise unknown_name("id", unknown[0], known)
    given = [*set(accept), *set(dismiss), *set(forget)]
    if twice := [key for key in given if given.count(key) > 1]:
        raise DataError(f"The finding {twice[0]} is given two decisions. Choose one.")
    decided.accept(*(copy for key in accept for copy in findings[key]))
    decided.dismiss(*(findings[key][0] for key in dismiss))
    decided.forget(*forget)


def _walk(findings: dict[str, list[Json]], decided: Decisions) -> None:
    known = decided.all()
    undecided = [copies for key, copies in findings.items() if key not in known]
    for number, copies in enumerate(undecided, 1):
        rendering.show_finding(copies[0])
        if len(copies) > 1:
            tell(f"The decision holds for all {len(copies)} copies.")
        choices = ["accept"] * bool(copies[0]["suggestion"]) + ["dismiss", "skip", "quit"]
        match _choose(f"{number}/{len(undecided)}", choices):
            case "accept":
                decided.accept(*copies)
            case "dismiss":
                decided.dismiss(*copies)
            case "quit":
                return


def _confirmed() -> bool:
    if not sys.stdin.isatty():
        tell("Nothing was changed: there is no terminal to ask in. --yes applies the diff.")
        raise typer.Exit(FAILED_CHECK)
    return _choose("Apply this?", ["yes", "no"]) == "yes"


def _choose(question: str, choices: list[str]) -> str:
    """Ask until the answer starts a choice. The end of input takes the last one."""
    menu = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices)
    while True:
        err.print(f"{question} {menu}: ", end="")
        if not (line := sys.stdin.readline()):
            err.print()
            return choices[-1]
        answer = line.strip().lower()
        if chosen := [choice for choice in choices if answer and choice.startswith(answer)]:
            return chosen[0]


def _show_diff(diff: str) -> None:
    lines = diff.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    shown = (Text(plain(line), _DIFF_STYLES.get(line[:1], "")) for line in lines)
    out.print(Text("\n").join(shown), soft_wrap=True)


def _show_refusals(fixes: Fixes, already_shown: int = 0) -> None:
    for refusal in fixes.refusals[already_shown:]:
        tell(f"refused {refusal.id}: {refusal.reason}", "red")

"""Asking in the terminal, and showing a diff before it is written."""

import sys
from collections.abc import Iterable
from typing import Annotated

import typer
from rich.text import Text

from framevec.cli.options import FAILED_CHECK
from framevec.cli.output import err, out, plain, tell

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Apply without asking.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show the diff.")]

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def ask(question: str) -> str | None:
    """A line from standard input, or None at its end."""
    err.print(plain(f"{question}: "), end="")
    if not (line := sys.stdin.readline()):
        err.print()
        return None
    return line.strip()


def choose(question: str, choices: list[str]) -> str:
    """Ask until the answer starts a choice. The end of input takes the last one."""
    menu = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices)
    while (answer := ask(f"{question} {menu}")) is not None:
        if chosen := [choice for choice in choices if answer and choice.startswith(answer.lower())]:
            return chosen[0]
    return choices[-1]


def may_apply(yes: bool, dry_run: bool) -> bool:
    """Whether to write what was shown. Exits 1 if that needs a terminal and there is none."""
    if not (dry_run or yes or sys.stdin.isatty()):
        tell("Nothing was changed: there is no terminal to ask in. --yes applies the diff.")
        raise typer.Exit(FAILED_CHECK)
    if not dry_run and (yes or choose("Apply this?", ["yes", "no"]) == "yes"):
        return True
    tell("Nothing was changed.")
    return False


def show_diffs(diffs: Iterable[str]) -> None:
    for diff in diffs:
        lines = diff.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
        shown = (Text(plain(line), _DIFF_STYLES.get(line[:1], "")) for line in lines)
        out.print(Text("\n").join(shown), soft_wrap=True)

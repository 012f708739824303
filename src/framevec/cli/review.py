"""The `review` command: decide on findings and suggested labels in the terminal."""

from __future__ import annotations

import shlex
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from framevec._util.errors import unknown_name
from framevec.cli import rendering
from framevec.cli.options import DECISIONS, DecisionsPath, read_data
from framevec.cli.output import out, plain, tell, warn
from framevec.cli.prompts import ask, choose
from framevec.data import DataError, Frame, Span

if TYPE_CHECKING:
    from framevec.tasks.auditing.decisions import Changes, Decisions
    from framevec.tasks.auditing.items import Items, Json

TYPICAL_LINES, UNTYPICAL_LINES = 8, 4


def review(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="What `audit -o` or `suggest -o` wrote.")
    ],
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Let `fix` apply this item, or this proposed intent."),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--as", metavar="INTENT", help="Accept under this intent instead.")
    ] = None,
    dismiss: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Leave it out of later audits and suggestions."),
    ] = None,
    forget: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Undo the decision on it.")
    ] = None,
    decisions: DecisionsPath = DECISIONS,
) -> None:
    """Accept or dismiss findings or suggested labels: by id, or in turn in the terminal."""
    from framevec.tasks.auditing.decisions import Decisions

    if name is not None and not (accept and name.strip()):
        raise DataError("--as takes the intent for the items that --accept names. Give both.")
    items, decided = _items_in(path), Decisions(decisions)
    if accept or dismiss or forget:
        _decide(items, decided, accept or [], dismiss or [], forget or [], name)
    else:
        _walk(items, decided)

    records = decided.all()
    counts = Counter(record["decision"] for record in records.values())
    tell(
        f"{decisions}: {counts['accept']} accepted, {counts['dismiss']} dismissed, "
        f"{counts['applied']} applied; {len(items.keys() - records.keys())} undecided."
    )
    if accepted := decided.accepted():
        command = "framevec fix" + " --into FILE" * any(r["kind"] == "label" for r in accepted)
        command += f" --decisions {shlex.quote(str(decisions))}" * (decisions != DECISIONS)
        tell(f"`{command}` applies the accepted ones.")


def _items_in(path: Path) -> Items:
    from framevec.tasks.auditing.findings import records_in
    from framevec.tasks.auditing.items import findings_to_decide, suggestions_in

    has_findings = False
    with suppress(DataError):
        first = next(records_in(path), None)
        has_findings = first is None or "kind" in first
    return findings_to_decide(path) if has_findings else suggestions_in(read_data([path]), path)


def _groups(items: Items) -> dict[str, list[str]]:
    """The ids of each proposed intent: the largest group and its most typical line first."""
    groups: dict[str, list[str]] = {}
    for key, (item, *_) in sorted(items.items(), key=lambda e: -(e[1][0].get("typicality") or 0)):
        if item.get("group"):
            groups.setdefault(item["group"], []).append(key)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _decide(
    items: Items,
    decided: Decisions,
    accept: list[str],
    dismiss: list[str],
    forget: list[str],
    intent: str | None,
) -> None:
    groups, records = _groups(items), decided.all()
    for given, known in ([*accept, *dismiss], items), (forget, records):
        if unknown := [key for key in given if key not in known and key not in groups]:
            raise unknown_name("id", unknown[0], groups or known)
    counts = Counter(key for given in (accept, dismiss, forget) for key in set(given))
    if twice := [key for key, count in counts.items() if count > 1]:
        raise DataError(f"{twice[0]} is given two decisions. Choose one.")

    def ids(given: list[str], *left_alone: str) -> list[str]:
        """A group stands for its lines, but for those named by id, or in one of these states."""
        lines = (key for name in given for key in groups.get(name, ()) if key not in counts)
        free = (key for key in lines if records.get(key, {}).get("decision") not in left_alone)
        return [*free, *(key for key in given if key not in groups)]

    accepted = _accepting(items, ids(accept, "dismiss", "applied"), intent)
    decided.update({**accepted, **_dismissing(items, ids(dismiss, "accept", "applied"))})
    decided.forget(*ids(forget))


def _walk(items: Items, decided: Decisions) -> None:
    """Ask about each undecided group, then about each other item. Every answer is saved at once."""
    known = decided.all()
    items = {key: copies for key, copies in items.items() if key not in known}
    turns = [*_groups(items).values(), *([k] for k, c in items.items() if not c[0].get("group"))]
    for number, keys in enumerate(turns, 1):
        if not _ask_about(keys, items, decided, f"{number}/{len(turns)}"):
            return


def _ask_about(keys: list[str], items: Items, decided: Decisions, place: str) -> bool:
    """Decide on one item or a group, whose strays may go one by one. False means quit."""
    from framevec.tasks.auditing.decisions import StaleDecision

    intent, singly = None, False
    while keys:
        shown = keys[-1:] if singly else keys
        first = items[shown[0]][0]
        _show([items[key] for key in shown], intent)
        choices = ["accept"] * bool(first["suggestion"]) + ["name"] * (first["kind"] == "label")
        choices += ["rest as a group" if singly else "one by one"] * (len(keys) > 1)
        choices += ["dismiss", "skip", "quit"]
        while (choice := choose(f"{place} as {intent}" if intent else place, choices)) == "name":
            intent = ask("The intent, new or existing") or intent
        if choice == "quit":
            return False
        if choice in ("one by one", "rest as a group"):
            singly = not singly
            continue
        keys = keys[: -len(shown)]
        try:
            if choice == "accept":
                decided.update(_accepting(items, shown, intent), expected=dict.fromkeys(shown))
            elif choice == "dismiss":
                decided.update(_dismissing(items, shown), expected=dict.fromkeys(shown))
        except StaleDecision as error:
            warn(f"{error} This answer was not saved.")
    return True


def _accepting(items: Items, keys: list[str], intent: str | None) -> Changes:
    from framevec.tasks.auditing.decisions import acceptance
    from framevec.tasks.auditing.items import under_intent

    return {
        key: acceptance(items[key], under_intent(items[key][0], intent) if intent else None)
        for key in keys
    }


def _dismissing(items: Items, keys: list[str]) -> Changes:
    from framevec.tasks.auditing.decisions import dismissal

    return {key: dismissal(items[key][0]) for key in keys}


def _show(copies: list[list[Json]], intent: str | None) -> None:
    items = [item for item, *_ in copies]
    first = items[0]
    if first["kind"] != "label":
        rendering.show_finding(first)
        if len(copies[0]) > 1:
            tell(f"The decision holds for all {len(copies[0])} copies.")
        return
    if len(items) > 1:
        texts = [item["text"] for item in items]
        if (hidden := len(texts) - TYPICAL_LINES - UNTYPICAL_LINES) > 1:
            texts[TYPICAL_LINES:-UNTYPICAL_LINES] = [f"… {hidden:,} more …"]
        heading = f"{first['group']}: {len(items):,} lines"
        lines = [Text(plain(heading), "bold"), *(Text(plain(text)) for text in texts)]
    else:
        spans = [Span.from_json(span) for span in first["slots"]]
        lines = [
            rendering.marked(first["text"], spans).append(f"  id {first['id']}", "dim"),
            Text(plain(Frame(intent or first["intent"], spans)), "green"),
        ]
    if first.get("nearest"):
        lines.append(Text(plain(f"near: {first['nearest']}"), "dim"))
    out.print(Text("\n  ").join(lines), end="\n\n", soft_wrap=True)

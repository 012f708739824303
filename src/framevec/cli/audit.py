"""The commands that look for faults in labelled data, and label new data."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec._util.outputs import check_output
from framevec.cli import rendering
from framevec.cli.options import (
    DECISIONS,
    FAILED_CHECK,
    AsJson,
    DataPaths,
    DecisionsPath,
    Force,
    IntentColumn,
    Language,
    ModelPath,
    Seed,
    TextColumn,
    TextReader,
    Threads,
    read_data,
)
from framevec.cli.output import print_json, print_table, progress_bars, tell, warn
from framevec.data import DataError, Example
from framevec.formats.exporters import Format
from framevec.learn.config import Effort

SHOWN_FINDINGS = 30
SHOWN_GROUPS = 30


def audit(
    data: DataPaths,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FINDINGS", help="Save all findings, for review."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on any finding that is not dismissed.")
    ] = False,
    decisions: DecisionsPath = DECISIONS,
    seed: Seed = 0,
    effort: Annotated[
        Effort | None,
        typer.Option(help="By default quick on large data."),
    ] = None,
    text_reader: TextReader = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
    as_json: AsJson = False,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """List likely wrong labels, conflicts, repeats, overlaps and leaks."""
    from framevec.tasks.auditing.decisions import Decisions
    from framevec.tasks.auditing.findings import write_findings
    from framevec.tasks.training import TrainOptions

    if output:
        check_output(output, "findings", [*data, decisions], force)
    decided = Decisions(decisions)
    dismissed = decided.dismissed()
    dataset = read_data(data, text_column, intent_column, language)
    options: TrainOptions = {"seed": seed, "text_reader": text_reader}
    if effort:
        options["effort"] = effort
    with progress_bars() as progress:
        findings = framevec.audit(dataset, dismissed=dismissed, progress=progress, **options)
    if output:
        write_findings(findings, output, force=force)
        decided.reopen(findings)
    for finding in findings if as_json else findings[:SHOWN_FINDINGS]:
        (print_json if as_json else rendering.show_finding)(finding.to_json())

    kinds = Counter(finding.kind for finding in findings).most_common()
    counts = ", ".join(f"{count} {kind}" for kind, count in kinds)
    tell(f"{len(findings)} findings{counts and f': {counts}'}.")
    if findings and not as_json:
        saving = "" if output else "Save them all with -o FINDINGS. "
        tell(f"{saving}`framevec review {output or 'FINDINGS'}` accepts or dismisses them.")
    if strict and findings:
        raise typer.Exit(FAILED_CHECK)


def suggest(
    model_path: ModelPath,
    logs: Annotated[
        list[Path], typer.Argument(metavar="LOGS...", help="Lines in any format, or one index.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT")],
    to: Annotated[Format | None, typer.Option(help="By default, as OUT's name.")] = None,
    decisions: DecisionsPath = DECISIONS,
    text_column: TextColumn = None,
    language: Language = None,
    as_json: AsJson = False,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Pre-label logs in the order that teaches most, and propose the intents that are missing."""
    from framevec.formats.logs.opening import read_logs
    from framevec.formats.writing import target_of
    from framevec.runtime.search.index.index import Index
    from framevec.runtime.search.index.store import index_folder
    from framevec.tasks.auditing.decisions import Decisions

    target_of(output, to)
    check_output(output, "suggestions", [model_path, decisions, *logs], force)
    settled = Decisions(decisions).settled_texts()
    model = framevec.load(model_path)
    lines: list[Example] | Index
    if not any(index_folder(path).is_saved() for path in logs):
        lines = list(read_logs(logs, text_column, language))
    elif len(logs) > 1 or text_column or language:
        raise DataError("Give an index alone, with no other logs, --text-column or --language.")
    else:
        lines = framevec.open_index(logs[0], model)
    with progress_bars() as progress:
        suggestions = framevec.suggest(model, lines, exclude=settled, progress=progress)
    written = framevec.write(suggestions, output, to, force=force)
    for notice in written.notices:
        warn(notice)
    if as_json:
        for group in suggestions.groups:
            print_json(group.to_json())
    elif suggestions.groups:
        rows = [
            [group.intent, len(group.texts), group.nearest_intent, group.texts[0]]
            for group in suggestions.groups[:SHOWN_GROUPS]
        ]
        cut = f"; the {SHOWN_GROUPS} largest" * (len(rows) < len(suggestions.groups))
        title = f"Proposed intents: {len(suggestions.groups)}{cut}"
        print_table(["intent", "lines", "now read as", "typical line"], rows, title)
    tell(
        f"Wrote {written.examples:,} of {len(lines):,} lines to {output}, model-labelled. Repeats, "
        "and lines that the model holds or that were reviewed, are left out."
    )
    if suggestions and not as_json:
        tell(f"`framevec review {output}` accepts or dismisses them.")

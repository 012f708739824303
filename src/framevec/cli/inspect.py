"""The commands that look at data files and convert them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from framevec._util.outputs import check_output
from framevec.cli.options import (
    AsJson,
    DataPaths,
    Force,
    IntentColumn,
    Language,
    TextColumn,
    read_data,
)
from framevec.cli.output import out, plain, print_json, print_table, tell, warn_of
from framevec.cli.route import show_coverage
from framevec.cli.type_option import Types, parse_types
from framevec.data.logged_calls import has_calls
from framevec.data.summary import Summary, summarise
from framevec.formats.exporters import Format

SHOWN_REPEATS = 20
SHOWN_FILES = 10


def inspect(
    data: DataPaths,
    as_json: AsJson = False,
    types: Types = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
) -> None:
    """Show what data files hold, and all that was skipped or looks wrong."""
    from framevec.formats import read
    from framevec.learn.routing.coverage import Coverage, aligned
    from framevec.runtime.values import slot_types

    dataset = read(data, text_column=text_column, intent_column=intent_column, language=language)
    dataset = dataset.with_types(parse_types(types))
    coverages: list[Coverage] = []
    if has_calls(dataset):
        dataset, coverages = aligned(dataset)
    summary = summarise(dataset, slot_types(dataset.for_training(), dataset.dictionary.types))
    if as_json:
        arguments = {"arguments": [each.to_json() for each in coverages]} if summary.tools else {}
        print_json(summary.to_json() | arguments)
    else:
        _show_counts(summary)
        show_coverage(coverages)
        _show_doubts(summary)


def convert(
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    to: Annotated[Format | None, typer.Option(help="By default, by the file's name.")] = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
    force: Force = False,
) -> None:
    """Write data in another format, and say what that format cannot hold."""
    from framevec.formats import write

    check_output(output, "examples", data, force)
    dataset = read_data(data, text_column, intent_column, language)
    written = write(dataset, output, to, force=force)
    for notice in written.notices:
        warn_of(notice)
    tell(f"Wrote {written.examples:,} examples to {output} as {written.format}.")


def _show_counts(summary: Summary) -> None:
    _say(
        f"{summary.format}: {summary.utterances:,} utterances, {summary.intents:,} intents, "
        f"{summary.spans:,} spans",
        "bold",
    )
    remarks = {
        "Tools": summary.tools,
        "Turns with several calls, which only test the router": summary.with_several_calls,
        "Utterances with no intent": summary.without_intent,
        "Templates, filled with slot values for training": summary.templates,
        "Further spans that are children of others": summary.child_spans,
        "Spans that overlap another, and are not trained": summary.untrained_spans,
        "Dev utterances, trained on only if there are no others": summary.by_split.get("dev"),
        "Test utterances, never trained on": summary.by_split.get("test"),
        "Intents with no examples": ", ".join(map(repr, summary.empty_intents)),
    }
    for remark, value in remarks.items():
        if value:
            _say(f"{remark}: {value}")
    lists: dict[tuple[str, str], Mapping[str, object]] = {
        ("intent", "utterances"): summary.by_intent,
        ("slot", "spans"): summary.by_slot,
        ("typed slot", "type"): summary.types,
        ("language", "utterances"): summary.by_language,
        ("split", "utterances"): summary.by_split,
        ("file", "utterances"): summary.by_file if 1 < len(summary.by_file) <= SHOWN_FILES else {},
    }
    for heading, values in lists.items():
        _show_table(heading, list(values.items()))
    tables = summary.lookups, summary.regexes, summary.synonyms
    slots = sorted({slot for table in tables for slot in table})
    rows = [[slot or "(any slot)", *(table.get(slot, 0) for table in tables)] for slot in slots]
    _show_table(("dictionary", "values", "regexes", "synonyms"), rows)


def _show_doubts(summary: Summary) -> None:
    for kind, title in {
        "conflict": "One text under several intents",
        "context": "One text under intents that contexts keep apart",
        "repeat": "Repeated texts",
    }.items():
        if repeats := [repeat for repeat in summary.repeats if repeat.kind == kind]:
            _heading(title, len(repeats))
            for _, text, intents, sources in repeats[:SHOWN_REPEATS]:
                places = ", ".join(map(str, sources[:3])) + (", ..." if sources[3:] else "")
                _say(f"  {text!r} ({', '.join(intents) or 'no intent'}): {places}")
            if repeats[SHOWN_REPEATS:]:
                _say("  ... --json lists them all.")
    for kind, title in {
        "ignored": "Other files",
        "held out": "Held out from training",
        "skipped": "Skipped",
        "warning": "Warnings",
        "unmet": "What the Rasa project needs, and the model will not give",
    }.items():
        if notices := [notice for notice in summary.notices if notice.kind == kind]:
            _heading(title, len(notices))
            for notice in notices:
                _say(f"  {notice}")


def _show_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        _say("")
        print_table(columns, rows)


def _heading(title: str, count: int) -> None:
    _say("")
    _say(f"{title}: {count:,}", "bold")


def _say(line: str, style: str | None = None) -> None:
    if style:
        out.print(plain(line), style=style, soft_wrap=True)
    else:  # There may be a line for every example, and rich is slow.
        print(plain(line))

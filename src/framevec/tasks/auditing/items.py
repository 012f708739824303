"""Items to review, as JSON records: an audit's findings, and the labels that `suggest` proposes."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, cast, get_args

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dataset, Example, Source
from framevec.data.text import canonical
from framevec.formats.importers.jsonl import span_of
from framevec.formats.syntax.record import Record
from framevec.runtime.results import Hit
from framevec.tasks.auditing.findings import Finding, Kind, labels_in, records_in

Json = dict[str, Any]
Items = dict[str, list[Json]]
"""By id, in the file's order. Copies of one example share an id, and are decided together."""

NEW_INTENT_PREFIX = "new_"
_EVIDENCE = ("confidence", "in_scope", "count", "nearest", "group", "typicality")


def findings_to_decide(path: str | Path) -> Items:
    """Read and check the file that `audit -o` wrote."""
    findings: Items = {}
    for record in records_in(path, "id", "kind", "text", "score", "reason"):
        key = record.need("id", str)
        findings.setdefault(key, []).append(_finding(record).to_json() | {"id": key})
    return findings


def suggestions_in(dataset: Dataset, path: Path) -> Items:
    """The items of the file that `suggest` wrote at `path`, which was read as `dataset`.

    An item's `group` is the new intent that it is proposed for, or None. Only JSON Lines keep the
    model's evidence; in other formats a group is known by its name's prefix.
    """
    evidence = {}
    with suppress(DataError, IsADirectoryError):
        for record in records_in(path, "text"):
            kept = {key: record.fields[key] for key in _EVIDENCE if key in record}
            evidence[str(record.fields["text"])] = kept
    items = (label_item(each) | evidence.get(each.text, {}) for each in dataset.flattened())
    return {item["id"]: [item] for item in items}


def under_intent(item: Json, intent: str) -> Example:
    """The example that an item proposes, with another intent and the same spans."""
    record = Record(item, Source(f"The item {item['id']}", 0))
    proposed = suggestion_in(record)
    example = proposed if isinstance(proposed, Example) else example_in(record)
    return replace(example, intent=canonical(intent))


def suggestion_in(record: Record) -> Example | Literal["delete"] | None:
    """The example as an item proposes it. A label that the suggestion leaves out stays as it is."""
    suggestion = record.record("suggestion")
    if not suggestion.fields:
        return None
    actions = ("add",) if record.fields["kind"] == "label" else ("relabel", "delete")
    if (action := suggestion.need("action", str)) not in actions:
        raise DataError(f"{record.source}: {unknown_name('action', action, actions)}")
    if action == "delete":
        return "delete"
    given = {"intent": suggestion.word("intent") or None, "slots": suggestion.get("slots", list)}
    labels = {key: value for key, value in given.items() if value is not None}
    return example_in(Record(record.fields | labels, record.source))


def example_in(record: Record) -> Example:
    """The example that an item is about."""
    text = record.need("text", str)
    spans = tuple(span_of(slot, text) for slot in record.records("slots"))
    # A span outside its text is the fault of this record, and not of the data that it points to.
    example = Example(text, record.word("intent"), spans, record.source)
    return replace(example, source=source_in(record.record("source")))


def source_in(place: Record) -> Source | None:
    return Source(place.need("file", str), place.need("line", int)) if place.fields else None


def label_item(example: Example) -> Json:
    """The item that proposes to add `example` to the data. Its id depends on the text alone."""
    labels = labels_in(example)
    return {
        "id": hashlib.sha256(json.dumps(["label", example.text]).encode()).hexdigest()[:16],
        "kind": "label",
        "text": example.text,
        **labels,
        "source": example.source and example.source._asdict(),
        "suggestion": {"action": "add", **labels},
        "group": example.intent if (example.intent or "").startswith(NEW_INTENT_PREFIX) else None,
    }


def _finding(record: Record) -> Finding:
    kind, score = record.need("kind", str), record.fields["score"]
    if kind not in get_args(Kind):
        raise DataError(f"{record.source}: {unknown_name('kind', kind, get_args(Kind))}")
    return Finding(
        kind=cast(Kind, kind),
        example=example_in(record),
        score=float(score) if score in (0, 1) else record.need("score", float),
        reason=record.need("reason", str),
        suggestion=suggestion_in(record),
        neighbours=tuple(Hit.of(example_in(hit), 0.0) for hit in record.records("neighbours")),
    )

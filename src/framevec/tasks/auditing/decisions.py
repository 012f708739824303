"""The decisions file: which findings and suggested labels were accepted, dismissed or applied."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, get_args

from filelock import FileLock

from framevec.data import DataError, Example, Source
from framevec.data.renaming import Renaming
from framevec.formats.syntax.record import Record
from framevec.tasks.auditing.findings import (
    Finding,
    finding_id,
    labels_in,
    records_in,
    write_records,
)
from framevec.tasks.auditing.items import Json, example_in, source_in, suggestion_in

State = Literal["accept", "dismiss", "applied"]
Changes = Mapping[str, Json | None]
"""Records of the decisions file by id. None stands for no decision."""


class StaleDecision(DataError):
    """An item was decided or applied since the caller last looked at it."""


@dataclass(frozen=True, slots=True)
class Edit:
    """An accepted finding, at one of its places."""

    id: str
    kind: str
    seen: Example | None
    """The example as it was audited, or None for one to add."""
    wanted: Example | None
    """The example as it should be, or None to delete it."""
    original: Source | None = field(default=None, compare=False)
    """For a repeat, where the copy that stays is."""


class Decisions:
    """A JSON Lines file with one record an item, sorted by id so that branches merge cleanly.

    An accepted record holds all that `fix` needs. `fix` marks it as applied, which is final.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.lock = FileLock(self.path.parent / f".{self.path.name}.lock")

    def all(self) -> dict[str, Json]:
        return {key: record.fields for key, record in self._records().items()}

    def having(self, state: State) -> dict[str, Json]:
        return {key: record for key, record in self.all().items() if record["decision"] == state}

    def dismissed(self) -> set[str]:
        return set(self.having("dismiss"))

    def accepted(self) -> list[Json]:
        return list(self.having("accept").values())

    def settled_texts(self) -> list[str]:
        """The log lines whose suggested labels were dismissed or applied."""
        return [
            record.need("text", str)
            for record in self._records().values()
            if record.fields.get("kind") == "label" and record.fields["decision"] != "accept"
        ]

    def edits(self) -> list[Edit]:
        accepted = (
            each for each in self._records().values() if each.fields["decision"] == "accept"
        )
        return [edit for record in accepted for edit in _edits(record)]

    def update(self, changes: Changes, expected: Changes | None = None) -> Changes:
        """Save all of these changes in one write, or none, and return the records they replace.

        Raises `StaleDecision` if one of the items is applied, or if a record in the file is not
        the `expected` one. So `update(replaced, expected=changes)` is a safe undo.
        """
        for key, record in changes.items():
            if record and record["decision"] == "accept":
                _edits(Record(record, Source(f"The finding {key}", 0)))
        with self.lock:
            current = self.all()
            for key in changes.keys() & current.keys():
                if current[key]["decision"] == "applied":
                    raise StaleDecision(
                        f"The decision on {current[key].get('text')!r} is already applied. "
                        "To change the example, edit its data file."
                    )
            for key, record in (expected or {}).items():
                if current.get(key) != record:
                    text = (current.get(key) or record or {}).get("text")
                    raise StaleDecision(f"The decision on {text!r} has been changed elsewhere.")
            self._save({**current, **changes})
        return {key: current.get(key) for key in changes}

    def forget(self, *ids: str) -> None:
        """Make items undecided again, even applied ones. The data files stay as they are."""
        with self.lock:
            self._save({**self.all(), **dict.fromkeys(ids)})

    def reopen(self, findings: Iterable[Finding]) -> None:
        """Forget that these were applied: a fresh audit has found the same faults again."""
        if again := self.having("applied").keys() & {finding.id for finding in findings}:
            self.forget(*again)

    def rename(self, renaming: Renaming, examples: Iterable[Example]) -> None:
        """Carry decisions over to the new name. `examples` are the data as it was before.

        A finding's id depends on its example's labels, and an accepted edit holds labels too.
        """
        with self.lock:
            records = self._records()
            kinds = {str(record.fields.get("kind")) for record in records.values()}
            texts = {record.get("text", str) for record in records.values()}
            ids = {
                finding_id(kind, example): finding_id(kind, renaming.example(example))
                for example in examples
                if example.text in texts
                for kind in kinds
            }
            renamed = {}
            for key, record in records.items():
                fields: Json = record.fields | {"id": ids.get(key, key)}
                if fields["decision"] == "accept":
                    fields |= labels_in(renaming.example(example_in(record)))
                    if isinstance(wanted := suggestion_in(record), Example):
                        action = {"action": fields["suggestion"]["action"]}
                        fields["suggestion"] = action | labels_in(renaming.example(wanted))
                renamed[fields["id"]] = fields
            self._save(renamed)

    def mark_applied(self, edits: Iterable[Edit]) -> None:
        """Record these edits as written. A finding stays accepted for its copies that were not."""
        done = set(edits)
        with self.lock:
            left: dict[str, list[Json]] = {edit.id: [] for edit in done}
            for edit in self.edits():
                if edit.id in left and edit not in done and edit.seen and edit.seen.source:
                    left[edit.id].append(edit.seen.source._asdict())
            records = self.all()
            for key, places in left.items():
                rest = places and {"source": places[0], "copies": places[1:]}
                records[key] |= rest or {"decision": "applied"}
            self._save(records)

    def _records(self) -> dict[str, Record]:
        records = {}
        for record in records_in(self.path, "id", "decision") if self.path.exists() else ():
            if record.fields["decision"] not in get_args(State):
                raise DataError(
                    f"{record.source}: the decision should be accept, dismiss or applied."
                )
            records[record.need("id", str)] = record
        return records

    def _save(self, records: Changes) -> None:
        write_records(filter(None, map(records.get, sorted(records))), self.path)


def acceptance(copies: Sequence[Json], labels: Example | None = None) -> Json:
    """The record that accepts an item at all its places: as proposed, or with other `labels`."""
    first = copies[0]
    record = dismissal(first) | {"decision": "accept"}
    record |= {name: first.get(name) for name in ("intent", "slots", "source", "suggestion")}
    if labels:
        in_order = replace(labels, slots=tuple(sorted(labels.slots, key=lambda span: span.start)))
        action = "add" if first["kind"] == "label" else "relabel"
        record["suggestion"] = {"action": action, **labels_in(in_order)}
    if others := [copy["source"] for copy in copies if copy.get("source") != record["source"]]:
        record["copies"] = others
    match first:
        case {"kind": "repeat", "neighbours": [{"source": original}, *_]}:
            record["original"] = original
    return record


def dismissal(item: Json) -> Json:
    """The record that keeps an item out of later audits and suggestions."""
    return {"id": item["id"], "decision": "dismiss", "kind": item["kind"], "text": item["text"]}


def _edits(record: Record) -> list[Edit]:
    key, kind, example = record.need("id", str), record.need("kind", str), example_in(record)
    suggestion = suggestion_in(record)
    if suggestion is None:
        raise DataError(f"{record.source}: it proposes no edit to accept.")
    wanted = suggestion if isinstance(suggestion, Example) else None
    if kind == "label":
        return [Edit(id=key, kind=kind, seen=None, wanted=wanted)]
    original = source_in(record.record("original"))
    return [
        Edit(id=key, kind=kind, seen=replace(example, source=at), wanted=wanted, original=original)
        for at in dict.fromkeys([example.source, *map(source_in, record.records("copies"))])
    ]

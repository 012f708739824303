"""What a person decided about findings: a small text file that suits git."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, cast, get_args

from filelock import FileLock

from framevec._util.errors import unknown_name
from framevec.data import DataError, Example, Source
from framevec.formats.importers.jsonl import span_of
from framevec.formats.syntax.record import Record
from framevec.runtime.results import Hit
from framevec.tasks.auditing.findings import Finding, Kind, records_in, write_records

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Edit:
    """An accepted finding, at one of its places."""

    id: str
    kind: str
    seen: Example | None
    """The example as it was audited, or None for one to add."""
    wanted: Example | None
    """The example as it should be, or None if it should go."""
    original: Source | None = field(default=None, compare=False)
    """For a repeat, where the copy that stays is."""


class Decisions:
    """One JSON object a line, in the order of their ids, so that branches merge cleanly.

    A dismissal stays for good. An acceptance holds all that `fix` needs, until it is applied.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.lock = FileLock(self.path.parent / f".{self.path.name}.lock")

    def all(self) -> dict[str, Json]:
        return {record.need("id", str): record.fields for record in self._records()}

    def dismissed(self) -> set[str]:
        return {key for key, record in self.all().items() if record["decision"] == "dismiss"}

    def accepted(self) -> list[Json]:
        return [record for record in self.all().values() if record["decision"] == "accept"]

    def edits(self) -> list[Edit]:
        latest = {record.need("id", str): record for record in self._records()}.values()
        accepted = (record for record in latest if record.fields["decision"] == "accept")
        return [edit for record in accepted for edit in _edits(record)]

    def dismiss(self, *findings: Finding | Mapping[str, Any]) -> None:
        self._update(_decided(_json(finding), "dismiss", "kind", "text") for finding in findings)

    def accept(self, *findings: Finding | Mapping[str, Any]) -> None:
        """Copies of one example share an id. Accept them in one call, and all are fixed."""
        records: dict[str, Json] = {}
        for finding in map(_json, findings):
            record = _acceptance(finding)
            first = records.setdefault(record["id"], record)
            if record["source"] not in [first["source"], *first.get("copies", ())]:
                first["copies"] = [*first.get("copies", ()), record["source"]]
        for key, record in records.items():
            _edits(Record(record, Source(f"The finding {key}", 0)))
        self._update(records.values())

    def forget(self, *ids: str) -> None:
        self._update((), ids)

    def applied(self, edits: Iterable[Edit]) -> None:
        """Take these out. A finding stays while some copy of its example is still to be fixed."""
        done = set(edits)
        ids = {edit.id for edit in done}
        with self.lock:
            places: dict[str, list[Json]] = {}
            for edit in self.edits():
                if edit.id in ids and edit not in done and edit.seen and edit.seen.source:
                    places.setdefault(edit.id, []).append(edit.seen.source._asdict())
            records = self.all()
            left = [
                records[key] | {"source": first, "copies": copies}
                for key, (first, *copies) in places.items()
            ]
            self._update(left, ids - places.keys())

    def _records(self) -> Iterator[Record]:
        for record in records_in(self.path, "id", "decision") if self.path.exists() else ():
            if record.fields["decision"] not in ("accept", "dismiss"):
                raise DataError(f"{record.source}: the decision should be accept or dismiss.")
            yield record

    def _update(self, records: Iterable[Json], gone: Iterable[str] = ()) -> None:
        with self.lock:
            current = self.all() | {record["id"]: record for record in records}
            write_records((current[key] for key in sorted(current.keys() - set(gone))), self.path)


def findings_to_decide(path: str | Path) -> dict[str, list[Json]]:
    """The findings of a file, checked and in its order. Those about copies share an id."""
    findings: dict[str, list[Json]] = {}
    for record in records_in(path, "id", "kind", "text", "score", "reason"):
        key = record.need("id", str)
        findings.setdefault(key, []).append(_finding(record).to_json() | {"id": key})
    return findings


def _json(finding: Finding | Mapping[str, Any]) -> Mapping[str, Any]:
    return finding.to_json() if isinstance(finding, Finding) else finding


def _decided(finding: Mapping[str, Any], decision: str, *kept: str) -> Json:
    key = Record(dict(finding), Source("The finding", 0)).need("id", str)
    return {"id": key, "decision": decision} | {name: finding.get(name) for name in kept}


def _acceptance(finding: Mapping[str, Any]) -> Json:
    record = _decided(finding, "accept", "kind", "text", "intent", "slots", "source", "suggestion")
    match finding:
        case {"kind": "repeat", "neighbours": [{"source": original}, *_]}:
            record["original"] = original
    return record


def _edits(record: Record) -> list[Edit]:
    key, kind, example = record.need("id", str), record.need("kind", str), _example(record)
    wanted = _suggestion(record)
    if wanted is None:
        raise DataError(f"{record.source}: it proposes no edit to accept.")
    kept = wanted if isinstance(wanted, Example) else None
    if record.record("suggestion").fields["action"] == "add":
        return [Edit(key, kind, None, kept)]
    places = [example.source, *map(_source, record.records("copies"))]
    original = _source(record.record("original"))
    return [Edit(key, kind, replace(example, source=at), kept, original) for at in places]


def _finding(record: Record) -> Finding:
    kind, example = record.need("kind", str), _example(record)
    if kind not in get_args(Kind):
        raise DataError(f"{record.source}: {unknown_name('kind', kind, get_args(Kind))}")
    score = record.fields["score"]
    return Finding(
        cast(Kind, kind),
        example,
        float(score) if score in (0, 1) else record.need("score", float),
        record.need("reason", str),
        _suggestion(record),
        tuple(Hit.of(_example(hit), 0.0) for hit in record.records("neighbours")),
    )


def _suggestion(record: Record) -> Example | Literal["delete"] | None:
    """The example as it is proposed. A label that the suggestion leaves out stays as it is."""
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
    return _example(Record(record.fields | labels, record.source))


def _example(record: Record) -> Example:
    text = record.need("text", str)
    spans = tuple(span_of(slot, text) for slot in record.records("slots"))
    # A span outside its text is the fault of this record, and not of the data that it points to.
    example = Example(text, record.word("intent"), spans, record.source)
    return replace(example, source=_source(record.record("source")))


def _source(place: Record) -> Source | None:
    return Source(place.need("file", str), place.need("line", int)) if place.fields else None

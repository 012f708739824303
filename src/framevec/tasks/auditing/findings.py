"""What an audit finds, and the file that holds it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from framevec._util.files import replacing
from framevec._util.outputs import open_output
from framevec.data import DataError, Example, Source
from framevec.formats.streams import streamed_records
from framevec.formats.syntax.record import Record
from framevec.runtime.results import Hit

Kind = Literal["intent", "slot", "edge", "conflict", "repeat", "leak", "overlap"]


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely fault in one example, with its evidence and the edit that would mend it."""

    kind: Kind
    example: Example
    score: float
    """From 0 to 1: how likely it is a fault, less a little for each one of its kind above it."""
    reason: str
    suggestion: Example | Literal["delete"] | None = None
    """The example as it should be, or that it should go. None where no one edit would do."""
    neighbours: tuple[Hit, ...] = ()
    subject: str | None = None
    """For an overlap, the two intents. Its example is only one case of it."""

    def __repr__(self) -> str:
        return f"<Finding {self.kind} {self.score:.2f} {self.text!r}>"

    @property
    def text(self) -> str:
        """The example's text."""
        return self.example.text

    @property
    def source(self) -> Source | None:
        """The example's file and line."""
        return self.example.source

    @property
    def id(self) -> str:
        """The same in every audit, wherever the example moves, until its text or labels change."""
        return finding_id(self.kind, self.subject or self.example)

    def to_json(self) -> dict[str, Any]:
        """The record that `audit -o` writes."""
        wanted = self.suggestion
        suggestion: dict[str, Any] | None = {"action": wanted} if wanted else None
        if isinstance(wanted, Example):
            suggestion = {"action": "relabel", **labels_in(wanted), "frame": str(wanted.frame)}
        return {
            "id": self.id,
            "kind": self.kind,
            "text": self.text,
            **labels_in(self.example),
            "score": self.score,
            "source": self.source and self.source._asdict(),
            "reason": self.reason,
            "suggestion": suggestion,
            "neighbours": [hit.to_json() for hit in self.neighbours],
        }


def finding_id(kind: str, about: Example | str) -> str:
    """A finding's id. Stored decisions depend on this exact form."""
    content: object = about
    if isinstance(about, Example):
        content = [about.text, about.intent, [(*s.label, s.start, s.end) for s in about.slots]]
    return hashlib.sha256(json.dumps([kind, content]).encode()).hexdigest()[:10]


def labels_in(example: Example) -> dict[str, Any]:
    """An example's intent and spans, as findings and decisions hold them."""
    return {"intent": example.intent, "slots": [span.to_json() for span in example.slots]}


def records_in(path: str | Path, *keys: str) -> Iterator[Record]:
    """The objects of a JSON Lines file that framevec wrote. Each must have `keys`."""
    for record in streamed_records(Path(path)):
        if not record.fields.keys() >= set(keys):
            raise DataError(f"{record.source}: expected an object with {', '.join(keys)}.")
        yield record


def write_findings(findings: Iterable[Finding], path: str | Path, *, force: bool = False) -> None:
    """Save findings as JSON Lines, for `review` and the page."""
    with open_output(Path(path), "findings", force=force) as file:
        file.write(_json_lines(finding.to_json() for finding in findings))


def write_records(records: Iterable[dict[str, Any]], path: Path) -> None:
    """Replace a JSON Lines file atomically."""
    with replacing(path) as file:
        file.write(_json_lines(records))


def _json_lines(records: Iterable[dict[str, Any]]) -> bytes:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return "".join(lines).encode(errors="backslashreplace")

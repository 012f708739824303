"""The lists that the page offers for review, in the records that the decisions file takes."""

import hashlib
import json
from collections import ChainMap
from contextlib import suppress
from pathlib import Path

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dataset, Example, Span
from framevec.tasks.auditing.decisions import Decisions, Json
from framevec.tasks.auditing.findings import records_in

PAGE = 50
_EVIDENCE = ("confidence", "in_scope", "count", "nearest")

Items = dict[str, list[Json]]
"""By id. Findings about copies of one example share an id, and are decided together."""


def suggestions_in(dataset: Dataset, path: Path) -> Items:
    """`dataset` is what `path` holds. Only JSON Lines keep the model's evidence."""
    evidence = {}
    with suppress(DataError, IsADirectoryError):
        for record in records_in(path, "text", *_EVIDENCE):
            evidence[str(record.fields["text"])] = {key: record.fields[key] for key in _EVIDENCE}
    proposals = (_proposal(each) | evidence.get(each.text, {}) for each in dataset.flattened())
    return {proposal["id"]: [proposal] for proposal in proposals}


def _proposal(example: Example) -> Json:
    digest = hashlib.sha256(json.dumps(["label", example.text]).encode()).hexdigest()
    return {
        "id": digest[:16],
        "kind": "label",
        "text": example.text,
        **_labels(example),
        "source": example.source and example.source._asdict(),
        "suggestion": {"action": "add", **_labels(example)},
    }


def _labels(example: Example) -> Json:
    return {"intent": example.intent, "slots": [span.to_json() for span in example.slots]}


class Review:
    def __init__(self, decisions: Decisions, lists: dict[str, Items]) -> None:
        decisions.all()  # A broken file is reported at the start, not at the first key.
        self.decisions = decisions
        self.lists = lists
        self._items = ChainMap(*lists.values())

    def page(self, name: str, start: int | None) -> Json:
        """Items with their decisions. By default, those around the first that has none."""
        if name not in self.lists:
            raise unknown_name("list", name, self.lists)
        keys, decided = list(self.lists[name]), self.decisions.all()
        undecided = [row for row, key in enumerate(keys) if key not in decided]
        if start is None:
            start = undecided[0] // PAGE * PAGE if undecided else 0
        shown = [
            self._items[key][0] | {"copies": len(self._items[key]), "decided": decided.get(key)}
            for key in keys[start : start + PAGE]
        ]
        counts = {"total": len(keys), "open": len(undecided), "start": start, "size": PAGE}
        return counts | {"items": shown}

    def accept(self, key: str) -> None:
        self.decisions.accept(*self._copies(key))

    def amend(self, key: str, intent: str | None, slots: list[Span]) -> None:
        """Accept an item with other labels than it proposes."""
        copies = self._copies(key)
        spans = tuple(sorted(slots, key=lambda span: span.start))
        action = "add" if copies[0]["kind"] == "label" else "relabel"
        suggestion = {"action": action, **_labels(Example(copies[0]["text"], intent, spans))}
        self.decisions.accept(*(copy | {"suggestion": suggestion} for copy in copies))

    def dismiss(self, key: str) -> None:
        self.decisions.dismiss(self._copies(key)[0])

    def undo(self, key: str) -> None:
        self.decisions.forget(self._copies(key)[0]["id"])

    def _copies(self, key: str) -> list[Json]:
        if key not in self._items:
            raise DataError(f"Nothing under review has the id {key!r}. Reload the page.")
        return self._items[key]

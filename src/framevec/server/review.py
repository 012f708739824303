"""The lists that the page offers for review, and the decisions that it takes on them."""

import secrets
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from framevec._util.errors import unknown_name
from framevec.data import DataError, Example, Span
from framevec.server import limits
from framevec.tasks.auditing.decisions import (
    Changes,
    Decisions,
    StaleDecision,
    acceptance,
    dismissal,
)
from framevec.tasks.auditing.findings import Finding
from framevec.tasks.auditing.items import Items, Json, label_item

PAGE = 50
SUGGESTIONS, SELECTIONS = "suggestions", "selections"


@dataclass(frozen=True)
class Filter:
    """Which items of a list to show. An empty field lets all through."""

    text: str = ""
    state: Literal["", "open", "accept", "dismiss", "applied"] = ""
    category: str = ""
    """A finding's kind, or a suggestion's intent."""

    def passes(self, item: Json, decided: Json | None) -> bool:
        return (
            self.state in ("", decided["decision"] if decided else "open")
            and self.category in ("", _category(item))
            and self.text.casefold() in item["text"].casefold()
        )


class Review:
    """Items by list, the decisions file, and the latest steps, which can be undone.

    A step is one write to the file. The methods that take one return `{"step", "records"}`: its
    id, and the decisions that it saved, by item.
    """

    def __init__(self, decisions: Decisions, lists: dict[str, Items]) -> None:
        self.decisions = decisions
        self.lists = lists
        self._steps: dict[str, tuple[Changes, Changes]] = {}
        """By id: the records before and after."""
        self._list_selected({r["id"]: [r] for r in decisions.accepted() if r["kind"] == "label"})

    def page(self, name: str, row: int, wanted: Filter, *, seek_open: bool = False) -> Json:
        """Some items that pass a filter, around the first one from `row` on, which is `at`.

        `seek_open` goes on to an undecided item, from the top if need be. Rows count in the whole
        list, so that they stay put while items are decided.
        """
        if name not in self.lists:
            raise unknown_name("list", name, self.lists)
        items, decided = list(self.lists[name].values()), self.decisions.all()
        records = [decided.get(copies[0]["id"]) for copies in items]
        rows = [at for at, copies in enumerate(items) if wanted.passes(copies[0], records[at])]
        if seek_open and (undecided := [at for at in rows if not records[at]]):
            row = undecided[bisect_left(undecided, row) % len(undecided)]
        index = max(min(bisect_left(rows, row), len(rows) - 1), 0)
        first = index // PAGE * PAGE
        return {
            "total": len(items),
            "open": records.count(None),
            "matching": len(rows),
            "categories": sorted({_category(copies[0]) for copies in items} - {""}),
            "at": rows[index] if rows else None,
            "previous": rows[first - 1] if first else None,
            "next": rows[first + PAGE] if first + PAGE < len(rows) else None,
            "items": [
                items[at][0] | {"row": at, "copies": len(items[at]), "decided": records[at]}
                for at in rows[first : first + PAGE]
            ],
        }

    def groups(self) -> list[Json]:
        """The suggestions by their proposed intent: new intents first, then the largest first."""
        decided, members = self.decisions.all(), defaultdict(list)
        for item in self._suggestions():
            members[item["intent"]].append(item)
        groups = []
        for intent, items in members.items():
            records = [decided[item["id"]] for item in items if item["id"] in decided]
            named = Counter(_proposal(record).get("intent") for record in records)
            groups.append(
                {
                    "intent": intent,
                    "is_new": bool(items[0]["group"]),
                    "size": len(items),
                    "open": len(items) - len(records),
                    "accepted_as": [name for name, _ in named.most_common() if name],
                    "sample": max(items, key=_typicality)["text"],
                }
            )
        return sorted(groups, key=lambda group: (not group["is_new"], -group["size"]))

    def members(self, intent: str) -> list[Json]:
        """The undecided suggestions of a group, as many as one step takes. Strays come last."""
        decided = self.decisions.all()
        items = (i for i in self._suggestions() if i["intent"] == intent and i["id"] not in decided)
        return sorted(items, key=_typicality, reverse=True)[: limits.SELECTION]

    def names(self) -> Json:
        """The intents and slots that any item or decision has, to offer as completions."""
        items = [copies[0] for each in self.lists.values() for copies in each.values()]
        labels = [*items, *map(_proposal, [*items, *self.decisions.all().values()])]
        slots = {
            (slot["name"], slot.get("role"), slot.get("group")): None
            for each in labels
            for slot in each.get("slots") or ()
        }
        return {
            "intents": sorted({each.get("intent") or "" for each in labels} - {""}),
            "slots": [dict(zip(("name", "role", "group"), slot, strict=True)) for slot in slots],
        }

    def decide(
        self,
        key: str,
        decision: Literal["accept", "dismiss", "reopen"],
        seen: Json | None,
        labels: tuple[str | None, Sequence[Span]] | None = None,
    ) -> Json:
        """Decide on one item, unless its decision is no longer the one `seen`.

        `labels` are an intent and slots to accept in place of those proposed.
        """
        copies = self._copies(key)
        item, edited = copies[0], None
        if labels:
            edited = Example(item["text"], labels[0], tuple(labels[1]))
            if not edited.intent and (item["intent"] or _proposal(item).get("intent")):
                raise DataError("Give an intent.")
        records = {"accept": acceptance(copies, edited), "dismiss": dismissal(item)}
        return self._step({key: records.get(decision)}, {key: seen})

    def decide_many(self, keys: Iterable[str], intent: str | None) -> Json:
        """Accept suggestions under `intent`, or dismiss them if it is None.

        Those that have a decision keep it.
        """
        records = {}
        for key in keys:
            item = self._copies(key)[0]
            renamed = item | {"suggestion": _proposal(item) | {"intent": intent}}
            records[key] = acceptance([renamed]) if intent else dismissal(item)
        return self._step_on_undecided(records)

    def label(self, lines: Iterable[Example], examples: Iterable[Example], intent: str) -> Json:
        """Accept log lines as new examples of `intent`, and move `examples` to it.

        Those that have a decision keep it.
        """
        items: Items = defaultdict(list)
        for line in lines:
            item = label_item(replace(line, intent=intent))
            items[item["id"]] = [item]
        for example in examples:
            if example.intent != intent:
                moved, reason = replace(example, intent=intent), "It was selected on the map."
                finding = Finding("intent", example, score=1.0, reason=reason, suggestion=moved)
                items[finding.id].append(finding.to_json())
        with self.decisions.lock:
            step = self._step_on_undecided({key: acceptance(each) for key, each in items.items()})
            self._list_selected({key: items[key] for key in step["records"]})
        return step

    def undo(self, step: str) -> None:
        """Restore what a step replaced, unless one of its items has changed again since."""
        with self.decisions.lock:
            if step not in self._steps:
                raise StaleDecision("That step is too old to undo, or the server has restarted.")
            before, after = self._steps[step]
            self.decisions.update(before, expected=after)
            del self._steps[step]

    def _step(self, changes: Changes, expected: Changes | None = None) -> Json:
        step = secrets.token_hex(8)
        with self.decisions.lock:
            self._steps[step] = self.decisions.update(changes, expected), changes
            if len(self._steps) > limits.UNDO_STEPS:
                del self._steps[next(iter(self._steps))]
        return {"step": step, "records": changes}

    def _step_on_undecided(self, records: Mapping[str, Json]) -> Json:
        with self.decisions.lock:
            decided = self.decisions.all()
            return self._step({key: each for key, each in records.items() if key not in decided})

    def _list_selected(self, items: Items) -> None:
        """Give the items that no file has a list of their own, where they can be edited."""
        others = [each for name, each in self.lists.items() if name != SELECTIONS]
        if new := {k: v for k, v in items.items() if not any(k in each for each in others)}:
            # A new dictionary, since other threads may be reading the old one.
            self.lists = self.lists | {SELECTIONS: self.lists.get(SELECTIONS, {}) | new}

    def _suggestions(self) -> Iterator[Json]:
        return (item for item, *_ in self.lists.get(SUGGESTIONS, {}).values() if item["intent"])

    def _copies(self, key: str) -> list[Json]:
        for items in self.lists.values():
            if key in items:
                return items[key]
        raise DataError(f"Nothing under review has the id {key!r}. Reload the page.")


def _proposal(record: Json) -> Json:
    return record.get("suggestion") or {}


def _category(item: Json) -> str:
    return (item["intent"] or "") if item["kind"] == "label" else item["kind"]


def _typicality(item: Json) -> float:
    return item.get("typicality") or item.get("confidence") or 0.0

"""The lists that the page offers for review, in the records that the decisions file takes."""

from collections import ChainMap

from framevec._util.errors import unknown_name
from framevec.data import DataError, Example, Span
from framevec.tasks.auditing.decisions import Decisions, acceptance
from framevec.tasks.auditing.items import Items, Json
from framevec.tasks.auditing.items import suggestions_in as suggestions_in

PAGE = 50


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
        labels = Example(copies[0]["text"], intent, tuple(slots))
        self.decisions.update({key: acceptance(copies, labels)})

    def dismiss(self, key: str) -> None:
        self.decisions.dismiss(self._copies(key)[0])

    def undo(self, key: str) -> None:
        self.decisions.update({self._copies(key)[0]["id"]: None})

    def _copies(self, key: str) -> list[Json]:
        if key not in self._items:
            raise DataError(f"Nothing under review has the id {key!r}. Reload the page.")
        return self._items[key]

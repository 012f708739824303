"""Applying accepted findings to the files that they are about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from framevec.data import DataError, Dataset, Example, Span
from framevec.data.dataset import outermost
from framevec.data.text import fold
from framevec.formats.editing import Change, DataFile, Revision, labels_of
from framevec.tasks.auditing.decisions import Decisions, Edit
from framevec.tasks.auditing.repeats import copies, meaning

# Deleting a leak may take the last copy of a test example, so its repeats must go before it.
_TURN = {"repeat": 1, "leak": 2}

_Plan = dict[Change, list[Edit]]
"""The changes to one file, each with the edits that ask for it."""


class Refusal(NamedTuple):
    """An accepted item that cannot be applied, and why."""

    id: str
    reason: str


@dataclass
class Fixes:
    """What the accepted findings change, and which of them cannot be applied."""

    decisions: Decisions
    diffs: dict[str, str] = field(default_factory=dict)
    """A unified diff for each file that changes."""
    refusals: list[Refusal] = field(default_factory=list)
    applied: list[str] = field(default_factory=list)
    """The ids of the findings that have been written. In a dry run there are none."""
    waiting: list[str] = field(default_factory=list)
    """The ids of new examples that were given no file to go into."""
    pending: list[tuple[Revision, list[Edit]]] = field(default_factory=list, repr=False)

    def __repr__(self) -> str:
        return f"<Fixes: {len(self.diffs)} files change, {len(self.refusals)} refusals>"

    def apply(self) -> None:
        """Write what the diffs show, unless a file or a decision has changed since."""
        while self.pending:
            revision, edits = self.pending.pop(0)
            with self.decisions.lock, self.refusing(*edits):
                if not set(edits) <= set(self.decisions.edits()):
                    raise DataError("The decisions have changed since the diff was made.")
                revision.save()
                self.decisions.mark_applied(edits)
                self.applied = list(dict.fromkeys([*self.applied, *(edit.id for edit in edits)]))

    @contextmanager
    def refusing(self, *edits: Edit) -> Iterator[None]:
        """Turn an error into a refusal of these edits, so that the others go on."""
        try:
            yield
        except (DataError, OSError) as error:
            self.refusals += (Refusal(edit.id, str(error)) for edit in edits)


def fix(
    decisions_path: str | Path,
    dry_run: bool = False,
    *,
    into: str | Path | None = None,
    text_column: str | None = None,
    intent_column: str | None = None,
) -> Fixes:
    """Apply the accepted findings in place, and mark them as applied in the decisions file.

    Accepted labels are added to the file `into`. The columns are those that the audit was given.
    After a `dry_run`, the result's `apply()` writes exactly the diffs that it holds.

        print(framevec.fix("framevec-decisions.jsonl", dry_run=True, into="data/nlu.yml").diffs)
    """
    fixes = Fixes(Decisions(decisions_path))
    files = _Files(fixes.decisions.path, text_column, intent_column)
    for edit in sorted(fixes.decisions.edits(), key=lambda edit: _TURN.get(edit.kind, 0)):
        if edit.seen:
            with fixes.refusing(edit):
                files.assign(edit, edit.seen)
        elif into is None:
            fixes.waiting.append(edit.id)
        else:
            files.open(Path(into)).additions.append(edit)
    plans = {file: file.changes(fixes) for file in files.opened.values()}
    _refuse_conflicts(plans, fixes)
    for file, changes in plans.items():
        file.revise(changes, fixes)
    if not dry_run:
        fixes.apply()
    return fixes


class _File:
    """A data file, and the edits that are meant for each of its examples."""

    def __init__(self, data: DataFile) -> None:
        self.data = data
        self.edits: dict[Example, list[Edit]] = {}
        self.additions: list[Edit] = []
        self._by_text: dict[str, list[Example]] = {}
        for example in data.examples:
            self._by_text.setdefault(fold(example.text), []).append(example)

    def copies_of(self, seen: Example) -> list[Example]:
        """The examples that are what the audit saw: the one on its line, then from the last up."""
        same = [each for each in self._worded_like(seen) if _as_audited(each) == _as_audited(seen)]
        if not same:
            raise DataError(
                f"{seen.source}: {seen.text!r} has changed or gone since the audit. Audit again."
            )
        return sorted(same, key=lambda each: (_line(each) != _line(seen), -_line(each)))

    def keeps_a_copy_of(self, repeat: Example) -> bool:
        return any(
            other is not repeat
            and _use_of(other) == _use_of(repeat)
            and all(edit.wanted for edit in self.edits.get(other, ()))
            for other in self._worded_like(repeat)
        )

    def changes(self, fixes: Fixes) -> _Plan:
        changes: _Plan = {}
        for example in filter(self.edits.__contains__, self.data.examples):
            edits = self.edits[example]
            with fixes.refusing(*edits):
                changes[Change(example, _combined(example, edits))] = edits
        for edit in self.additions:
            assert edit.wanted
            new = _trimmed(replace(edit.wanted, source=None))
            same = self._worded_like(new)
            new = next((each for each in same if meaning(each) == meaning(new)), new)
            changes.setdefault(Change(None, None if new.source else new), []).append(edit)
            self._by_text[fold(new.text)] = same if new in same else [*same, new]
        return changes

    def revise(self, changes: _Plan, fixes: Fixes) -> None:
        if not changes:
            return
        edits = dict.fromkeys(edit for edits in changes.values() for edit in edits)
        with fixes.refusing(*edits):
            revision = self.data.revised(list(changes))
            for change, reason in revision.refused.items():
                place = change.old.source if change.old else self.data.path
                for edit in changes[change]:
                    fixes.refusals.append(Refusal(edit.id, f"{place}: {reason}."))
                    edits.pop(edit, None)
            if edits:
                fixes.pending.append((revision, list(edits)))
            if diff := revision.diff():
                fixes.diffs[str(self.data.path)] = diff

    def _worded_like(self, example: Example) -> list[Example]:
        return self._by_text.get(fold(example.text), [])


class _Files:
    """The files that edits point to. Each is read once, however its path is spelled."""

    def __init__(self, decisions: Path, *columns: str | None) -> None:
        self._decisions, self._columns = decisions, columns
        self.opened: dict[Path, _File] = {}
        self._faults: dict[Path, str] = {}

    def open(self, path: Path) -> _File:
        real = path.resolve()
        if real == self._decisions.resolve():
            raise DataError(f"{path} is the decisions file, not a data file.")
        if real in self._faults:
            raise DataError(self._faults[real])
        if real not in self.opened:
            try:
                self.opened[real] = _File(DataFile(path, *self._columns))
            except DataError as error:
                self._faults[real] = str(error)
                raise
        return self.opened[real]

    def assign(self, edit: Edit, seen: Example) -> None:
        """Find what an edit applies to, wherever in its file that has moved since the audit."""
        if seen.source is None:
            raise DataError(f"{seen.text!r} was not read from a file.")
        file = self._existing(seen.source.file)
        same = file.copies_of(seen)
        for example in same if edit.wanted else [self._to_delete(edit, file, same)]:
            file.edits.setdefault(example, []).append(edit)

    def _to_delete(self, edit: Edit, file: _File, same: list[Example]) -> Example:
        free = [each for each in same if all(e.id != edit.id for e in file.edits.get(each, ()))]
        cause = "has gone since the audit"
        if edit.kind == "repeat":
            holders, cause = [file], "seems to be the last copy"
            if edit.original:
                with suppress(DataError, OSError):
                    holders.append(self._existing(edit.original.file))
            free = [each for each in free if any(h.keeps_a_copy_of(each) for h in holders)]
        elif edit.kind == "leak" and any(example.split for example in file.data.examples):
            free = [each for each in free if each.split == "test"]
        if not free:
            raise DataError(f"{same[0].source}: {same[0].text!r} {cause}.")
        # One that another finding deletes would not make one copy fewer.
        return min(free, key=lambda each: not all(e.wanted for e in file.edits.get(each, ())))

    def _existing(self, name: str) -> _File:
        path = Path(name)
        if path.exists():
            return self.open(path)
        if archive := next((parent for parent in path.parents if parent.is_file()), None):
            raise DataError(f"{path} is inside {archive}. Unpack it, and audit the files.")
        advice = (
            f" in {Path.cwd()}. The path is as the audit was given it, so run fix in the folder "
            "where the audit ran"
        )
        raise DataError(f"{path} is not found{'' if path.is_absolute() else advice}.")


def _refuse_conflicts(plans: dict[_File, _Plan], fixes: Fixes) -> None:
    """Drop the changes that give a text a second meaning, or that leave it with as many."""
    planned = [(plan, c) for plan in plans.values() for c in plan if c.new != c.old]
    new = {change.new: (plan, change) for plan, change in planned if change.new}
    gone = {change.old for _, change in planned}
    existing = (example for file in plans for example in file.data.examples)
    for same in copies([*existing, *new], Dataset()):
        changes = [new[each] for each in same if each in new]
        before, after = ([each for each in same if each not in left] for left in (new, gone))
        for part in (0, 1):  # The intents, then the slots.
            were, are = ({meaning(each)[part] for each in side} for side in (before, after))
            is_edited = any(
                not old or meaning(old)[part] != meaning(now or old)[part]
                for _, (old, now) in changes
            )
            if is_edited and len(are) >= max(len(were), 2):
                frames = " and ".join(sorted({str(each.frame) for each in after}))
                reason = (
                    f"{same[0].text!r} would be labelled both {frames}. Accept one labelling for "
                    "all its copies, and dismiss the other."
                )
                fixes.refusals += (
                    Refusal(e.id, reason) for plan, c in changes for e in plan.pop(c)
                )
                break


def _trimmed(example: Example) -> Example:
    """A log line without the white space around it, unless a span covers that."""
    text = example.text
    start = min([len(text) - len(text.lstrip()), *(span.start for span in example.slots)])
    end = max([len(text.rstrip()), *(span.end for span in example.slots)])
    spans = (
        replace(span, start=span.start - start, end=span.end - start) for span in example.slots
    )
    return replace(example, text=text[start:end], slots=tuple(spans))


def _line(example: Example) -> int:
    return example.source.line if example.source else 0


def _as_audited(example: Example) -> object:
    """An audit sees only the outermost of spans that overlap."""
    return labels_of(replace(example, slots=outermost(example.slots)))


def _use_of(example: Example) -> object:
    return example.intent, example.language, example.expect, example.split == "test"


def _combined(example: Example, edits: Sequence[Edit]) -> Example | None:
    """The example after all these edits, each of which changes only what it disagrees with."""
    pairs = [(edit.seen, edit.wanted) for edit in edits if edit.seen and edit.wanted]
    if len(pairs) < len(edits):
        return None
    intents = {wanted.intent for _, wanted in pairs} - {example.intent}
    spans = {
        _with_unseen(example, seen, wanted)
        for seen, wanted in pairs
        if Counter(wanted.slots) != Counter(seen.slots)
    }
    if len(intents) > 1 or len(spans) > 1:
        ids = " and ".join(dict.fromkeys(edit.id for edit in edits))
        raise DataError(f"{example.source}: the findings {ids} disagree. Dismiss one of them.")
    intent, slots = next(iter(intents), example.intent), next(iter(spans), example.slots)
    return replace(example, intent=intent, slots=slots)


def _with_unseen(example: Example, seen: Example, wanted: Example) -> tuple[Span, ...]:
    unseen = [span for span in example.slots if span not in seen.slots]
    return tuple(sorted(dict.fromkeys([*wanted.slots, *unseen]), key=lambda span: span.start))

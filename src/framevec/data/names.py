"""One spelling for each intent, slot, role and group."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from framevec.data.dataset import Dataset, Notice
from framevec.data.example import Example, Source
from framevec.data.text import canonical, fold

_NOWHERE = Source("the data", 0)
_PUNCTUATION = re.compile(r"""[\s.,;:!?'"`“”‘’。、_-]+(?!\d)|(?<!\d)[\s._-]+""")
"""What people add or swap in typing a name. Between digits it counts: 1.11 is not 11.1."""


def merge_names(dataset: Dataset, known: Iterable[Example] = ()) -> Dataset:
    """The dataset with one spelling for names that look the same, and a notice for each change.

    Such names differ in spaces, invisible characters or Unicode form. The spelling of the `known`
    examples, a model's, wins; then the plainest; then the commonest. Names that differ in letter
    case or punctuation stay apart, with a notice that gives their places.
    """
    uses, fixed = _Uses(dataset), _Uses(known)
    for intent in dataset.declared_intents:
        uses.places["intent"].setdefault(intent, _NOWHERE)
    for slot in dataset.dictionary.slots:
        uses.places["slot"].setdefault(slot, _NOWHERE)
    notices: list[Notice] = []
    changes: dict[tuple[str, str], str] = {}
    for kind, places in uses.places.items():
        spellings = _spellings(places, uses.counts[kind], fixed.places[kind])
        changes |= {(kind, old): new for old, new in spellings.items() if old != new}
        notices += _notices(kind, spellings, fixed.places[kind] | places, fixed.places[kind])
    if changes:
        dataset = _renamed(dataset, lambda kind, name: changes.get((kind, name), name))
    told = set(dataset.notices)
    notices = [notice for notice in notices if notice not in told]
    return replace(dataset, notices=dataset.notices + notices) if notices else dataset


class _Uses:
    """By kind of name: how often each name is used, and where first."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.places: dict[str, dict[str, Source]] = defaultdict(dict)
        for number, example in enumerate(examples, 1):
            for kind, name in _names(example):
                if name:
                    self.counts[kind][name] += 1
                    if name not in self.places[kind]:
                        self.places[kind][name] = example.source or Source(f"example {number}", 0)


def _names(example: Example) -> Iterator[tuple[str, str | None]]:
    yield "intent", example.intent
    for span in example.slots:
        yield from (("slot", span.name), ("role", span.role), ("group", span.group))


def _spellings(
    names: Iterable[str], counts: Counter[str], known: dict[str, Source]
) -> dict[str, str]:
    """The spelling that each name gets."""
    alike: dict[str, list[str]] = defaultdict(list)
    for name in {**known, **dict.fromkeys(names)}:
        alike[canonical(name)].append(name)
    spellings: dict[str, str] = {}
    for plain, group in alike.items():
        best = max(group, key=lambda name: (name in known, _tidy(name) == plain, counts[name]))
        best = best if best in known else _tidy(best)
        spellings |= {name: name if name in known else best for name in group}
    return spellings


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip() or name


def _notices(
    kind: str, spellings: dict[str, str], places: dict[str, Source], known: dict[str, Source]
) -> Iterator[Notice]:
    first_of: dict[str, str] = {}
    told: set[str] = set()
    for name, spelling in spellings.items():
        first = first_of.setdefault(_PUNCTUATION.sub("", fold(name)) or name, name)
        if name != spelling:
            reason = f"the {kind} {name!a} is read as {spelling!r}, which looks the same"
            yield Notice("warning", places[name], reason)
        if name not in known and spellings[first] != spelling and spelling not in told:
            told.add(spelling)
            difference = "case" if fold(name) == fold(first) else "punctuation"
            reason = (
                f"the {kind} {name!r} differs only in {difference} from {first!r} at "
                f"{places[first]}; they are kept apart"
            )
            yield Notice("warning", places[name], reason)


def _renamed(dataset: Dataset, spell: Callable[[str, str], str]) -> Dataset:
    def respelled(example: Example) -> Example:
        spans = [
            replace(
                span,
                name=spell("slot", span.name),
                role=span.role and spell("role", span.role),
                group=span.group and spell("group", span.group),
            )
            for span in example.slots
        ]
        intent = example.intent and spell("intent", example.intent)
        return replace(example, intent=intent, slots=tuple(spans))

    declared = {spell("intent", name): needs for name, needs in dataset.declared_intents.items()}
    return replace(
        dataset,
        examples=[respelled(example) for example in dataset],
        dictionary=dataset.dictionary.renamed(lambda slot: spell("slot", slot)),
        declared_intents=declared,
    )

"""Finding likely faults in labelled data, each judged by a model that never trained on it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Example
from framevec.data.text import fold
from framevec.runtime.results import Hit
from framevec.tasks.auditing.findings import Finding, Kind
from framevec.tasks.auditing.label_errors import LabelErrorDetector
from framevec.tasks.evaluation.cross_validation import held_out_models
from framevec.tasks.training import Data, as_dataset

FOLDS = 3
LARGE = 2000
"""Past this many examples the judges train briefly, which is enough and learns fewer faults."""
CERTAIN = {"conflict": 0.9, "leak": 0.7, "repeat": 0.2}
"""The scores of faults that need no model: they are certain, and differ in the harm they do."""
OVERLAP_SHARE, OVERLAP_LEAST = 0.15, 4
"""Two intents overlap when this share of their examples, and this many, read as the other."""

_TEST_NAME = re.compile(r"(?<![a-z])test(?:s|ing|set)?(?![a-z])", re.IGNORECASE)


def audit(
    data: Data, *, dismissed: Collection[str] = (), progress: Progress = silent, **options: Any
) -> list[Finding]:
    """Likely faults, the likeliest first, without those whose ids are in `dismissed`.

    `options` go to `train`, for the models that judge.
    """
    dataset = as_dataset(data)
    examples = [example for example in dataset.flattened() if example.text.strip()]
    if not any(example.intent is not None or example.slots for example in examples):
        raise DataError("There are no labels to audit: no example has an intent or a slot.")
    findings = list(_among_repeats(examples, dataset))
    options["effort"] = options.get("effort") or ("quick" if len(examples) > LARGE else "normal")
    # Test rows are audited too. No model that is trained here outlives the audit.
    judged = [replace(example, split=None) for example in examples]
    for model, held_out in held_out_models(dataset, judged, FOLDS, progress, **options):
        analysis = model.pipeline.analyze_many(example.text for example in held_out)
        for found in map(LabelErrorDetector(model.pipeline), held_out, analysis):
            findings += found
    findings += _overlaps(findings, examples)
    return _ranked(finding for finding in findings if finding.id not in dismissed)


def _ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Each finding loses a little for those of its kind above it, so no kind buries the rest."""
    above = Counter[str]()
    ranked = []
    for finding in sorted(findings, key=lambda finding: -finding.score):
        discount = (1 + above[finding.kind] / 10) ** -0.15
        ranked.append(replace(finding, score=finding.score * discount))
        above[finding.kind] += 1
    return sorted(ranked, key=lambda finding: -finding.score)


def _among_repeats(examples: list[Example], dataset: Dataset) -> Iterator[Finding]:
    repeats: dict[object, list[Example]] = {}
    for example in examples:
        # Intents that need different contexts may share a "yes".
        contexts = dataset.declared_intents.get(example.intent or "", frozenset())
        repeats.setdefault((fold(example.text), example.language, contexts), []).append(example)
    for same in repeats.values():
        if len(same) > 1:
            yield from _in_group(same)


def _in_group(same: list[Example]) -> Iterator[Finding]:
    def meaning(example: Example) -> object:
        return example.intent, *sorted((s.label, fold(example.covered(s))) for s in example.slots)

    counts = Counter(map(meaning, same))
    usual = max(same, key=lambda example: counts[meaning(example)])
    trained = next((example for example in same if not _is_test(example)), None)
    first_of: dict[object, Example] = {}
    for example in same:
        first = first_of.setdefault((meaning(example), _is_test(example)), example)
        if first is not example:
            reason = f"It repeats {first.source or 'another example'}."
            yield _certain("repeat", example, reason, "delete", first)
        elif meaning(example) != meaning(usual):
            reason = f"The same text is {usual.frame} at {usual.source or 'another place'}."
            agreed = replace(example, intent=usual.intent, slots=example.slots)
            if usual.text.lower() == example.text.lower():
                agreed = replace(agreed, slots=usual.slots)
            yield _certain(
                "conflict", example, reason, None if agreed == example else agreed, usual
            )
        if trained and first is example and _is_test(example):
            reason = (
                f"This test example is also trained on, at {trained.source or 'another place'}."
            )
            yield _certain("leak", example, reason, "delete", trained)


def _certain(kind: Kind, example: Example, reason: str, suggestion: Any, other: Example) -> Finding:
    return Finding(kind, example, CERTAIN[kind], reason, suggestion, (Hit.of(other, 1.0),))


def _is_test(example: Example) -> bool:
    """By its split or, for a file that was named on its own, by that name or its folder's."""
    if example.split or not example.source:
        return example.split == "test"
    path = PurePath(example.source.file)
    return bool(_TEST_NAME.search(path.stem) or _TEST_NAME.fullmatch(path.parent.name))


def _overlaps(findings: list[Finding], examples: list[Example]) -> list[Finding]:
    sizes = Counter(example.intent for example in examples)
    confused: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        if finding.kind == "intent" and isinstance(finding.suggestion, Example):
            pair = tuple(sorted([finding.example.intent or "", finding.suggestion.intent or ""]))
            confused.setdefault(pair, []).append(finding)
    overlaps = []
    for (one, other), cases in confused.items():
        total = sizes[one] + sizes[other]
        if len(cases) >= max(OVERLAP_LEAST, OVERLAP_SHARE * total):
            reason = (
                f"{one} and {other} overlap: {len(cases)} of their {total} examples read as the "
                "other. Merge them, or word their examples further apart."
            )
            score = min(0.5 + len(cases) / total, 1.0)
            shown = max(cases, key=lambda finding: finding.score)
            subject = f"{one} {other}"
            overlaps.append(
                Finding("overlap", shown.example, score, reason, None, shown.neighbours, subject)
            )
    return overlaps

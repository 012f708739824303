"""Finding likely faults in labelled data, by cross-validation and by comparing texts."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Unpack

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Example
from framevec.data.logged_calls import has_calls
from framevec.formats.in_memory import Data, as_dataset
from framevec.tasks.auditing.findings import Finding
from framevec.tasks.auditing.label_errors import LabelErrorDetector
from framevec.tasks.auditing.repeats import copies, findings_among
from framevec.tasks.evaluation.cross_validation import held_out_models
from framevec.tasks.routing.audit import disagreements
from framevec.tasks.training import TrainOptions

FOLDS = 3
LARGE = 2000
"""Past this many examples the models train briefly, which is enough and memorises fewer faults."""
MIN_OVERLAP_SHARE, MIN_OVERLAP = 0.15, 4
"""Two intents overlap when this share of their examples, and this many, read as the other."""


def audit(
    data: Data,
    *,
    dismissed: Collection[str] = (),
    progress: Progress = silent,
    **options: Unpack[TrainOptions],
) -> list[Finding]:
    """Return the likely faults in labelled data, the likeliest first.

    Each example is checked by a model that trained on the other two of three folds, and `options`
    go to `train` for those models. Findings whose ids are in `dismissed` are left out.

        for finding in framevec.audit(framevec.read("data/")):
            print(finding.source, finding.reason)
    """
    dataset = as_dataset(data)
    examples = [example for example in dataset.flattened() if example.text.strip()]
    options["effort"] = options.get("effort") or ("quick" if len(examples) > LARGE else "normal")
    if has_calls(dataset):
        disputed = disagreements(dataset, FOLDS, progress, options)
        return _ranked(finding for finding in disputed if finding.id not in dismissed)
    if not any(example.intent is not None or example.slots for example in examples):
        raise DataError("There are no labels to audit: no example has an intent or a slot.")
    findings = [found for same in copies(examples, dataset) for found in findings_among(same)]
    # Test rows are audited too. No model that is trained here outlives the audit.
    judged = [replace(example, split=None) for example in examples]
    for model, held_out in held_out_models(dataset, judged, FOLDS, progress, options):
        analysis = model.pipeline.analyze_whole(example.text for example in held_out)
        for found in map(LabelErrorDetector(model.pipeline), held_out, analysis):
            findings += found
    findings += list(_overlaps(findings, examples))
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


def _overlaps(findings: list[Finding], examples: list[Example]) -> Iterator[Finding]:
    sizes = Counter(example.intent for example in examples)
    confused: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        if finding.kind == "intent" and isinstance(finding.suggestion, Example):
            pair = tuple(sorted([finding.example.intent or "", finding.suggestion.intent or ""]))
            confused.setdefault(pair, []).append(finding)
    for (one, other), cases in confused.items():
        total = sizes[one] + sizes[other]
        if len(cases) >= max(MIN_OVERLAP, MIN_OVERLAP_SHARE * total):
            yield replace(
                max(cases, key=lambda finding: finding.score),
                kind="overlap",
                score=min(0.5 + len(cases) / total, 1.0),
                reason=f"{one} and {other} overlap: {len(cases)} of their {total} examples read as "
                "the other. Merge them with `framevec rename`, or word them further apart.",
                suggestion=None,
                subject=f"{one} {other}",
            )

"""Finding planted faults, beside cleanlab on the same encoder's frozen vectors."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold, cross_val_predict

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    framevec_process,
    kept_result,
    percent,
    print_table,
    splits,
)
from framevec import Example
from framevec.data import Source
from framevec.learn.networks.pretrained import SHORT_NAMES
from framevec.tasks.auditing.findings import write_findings
from framevec.tasks.evaluation.metrics import share

PLANTED_SHARE, READ_SHARE = 0.05, 0.10
KINDS = ("intent", "dropped", "swapped")


def faulty(example: Example, kind: str, intents: list[str], random: Random) -> Example | None:
    spans = random.sample(example.slots, len(example.slots))
    if kind == "intent":
        return replace(example, intent=random.choice([i for i in intents if i != example.intent]))
    if kind == "dropped" and spans:
        return replace(example, slots=tuple(spans[1:]))
    if kind == "swapped" and len(spans) > 1 and spans[0].label != spans[1].label:
        one, other, *rest = spans
        swapped = replace(one, name=other.name), replace(other, name=one.name)
        return replace(example, slots=(*swapped, *rest))
    return None


def planted(examples: list[Example]) -> tuple[list[Example], dict[int, str]]:
    """The examples, with their row as their line, and the kind of fault in some rows."""
    random, faults = Random(2), {}
    intents = sorted({example.intent for example in examples})
    examples = [replace(e, source=Source("planted", row)) for row, e in enumerate(examples)]
    while len(faults) < PLANTED_SHARE * len(examples):
        row, kind = random.randrange(len(examples)), KINDS[len(faults) % len(KINDS)]
        if row not in faults and (changed := faulty(examples[row], kind, intents, random)):
            examples[row], faults[row] = changed, kind
    return examples, faults


def cleanlab_scores(examples: list[Example]) -> np.ndarray:
    vectors = SentenceTransformer(SHORT_NAMES["english"]).encode([e.text for e in examples])
    labels = np.unique([example.intent for example in examples], return_inverse=True)[1]
    classifier, folds = (
        LogisticRegression(C=10, max_iter=400),
        KFold(5, shuffle=True, random_state=0),
    )
    probabilities = cross_val_predict(classifier, vectors, labels, cv=folds, method="predict_proba")
    return 1 - get_label_quality_scores(labels, probabilities)


def measure(data: Path, name: str) -> dict[str, Any]:
    examples, faults = planted(splits(data, name).train)
    findings = framevec.audit(examples)
    write_findings(findings, RUNS / f"audit-{name}-findings.jsonl")

    rows = list(dict.fromkeys(finding.source.line for finding in findings))
    read = set(rows[: int(READ_SHARE * len(examples))])
    ours = np.zeros(len(examples))
    for finding in findings:
        if finding.kind == "intent":
            ours[finding.source.line] = finding.score
    wrong = [faults.get(row) == "intent" for row in range(len(examples))]
    return {
        "all": share(row in read for row in faults),
        "kinds": [share(row in read for row in faults if faults[row] == kind) for kind in KINDS],
        "precision": [average_precision_score(wrong, s) for s in (ours, cleanlab_scores(examples))],
    }


def timed(data: Path) -> list[str]:
    RUNS.mkdir(exist_ok=True)
    auditing, _ = framevec_process("audit", data, "-o", RUNS / f"findings-{data.name}.jsonl")
    training, _ = framevec_process("train", data, "-o", RUNS / "audited")
    return [data.name, f"{auditing:.0f} s", f"{training:.0f} s", f"{auditing / training:.1f}x"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="*", default=["atis", "hwu64"])
    parser.add_argument("--time", nargs="+", type=Path, help="time `audit` and `train` on these")
    options = parser.parse_args()
    rows = []
    for name in options.sets:
        result = kept_result(f"audit-{name}", partial(measure, options.data, name))
        found = percent(result["all"]), percent(*result["kinds"])
        rows.append([name, *found, percent(*result["precision"])])
    print_table(["Data", "Found", " / ".join(KINDS), "Average precision, ours / cleanlab"], rows)
    if options.time:
        print_table(["Data", "`audit`", "`train`", "Ratio"], map(timed, options.time))


if __name__ == "__main__":
    main()

"""Exact match from 200 and 500 random examples, in two draws of each.

`--beside VERSION` sets the results that were kept for another release next to this one's.
"""

import json
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    distinct,
    kept_model,
    kept_result,
    percent,
    print_table,
    splits,
)

SETS = ["atis", "snips", "hwu64", "multidogo/airline", "multidogo/fastfood"]
SIZES, DRAWS = (200, 500), (0, 1)
MULTIDOGO_TESTS = 1000


def run_name(name: str, size: int, draw: int) -> str:
    return f"{Path(name).name}-{size}-{draw}"


def exact_match(data: Path, name: str, size: int, draw: int) -> float | None:
    train, _, test = splits(data, name)
    if name.startswith("multidogo"):  # Half of its turns are repeats, such as "ok".
        train, test = distinct(train), Random(0).sample(distinct(test), MULTIDOGO_TESTS)
    model = kept_model(run_name(name, size, draw), Random(draw).sample(train, size))
    return framevec.evaluate(model, test).exact_match


def row(label: list[object], ours: float, *theirs: float) -> list[object]:
    beside = [cell for each in theirs for cell in (percent(each), f"{(1 - ours) / (1 - each):.2f}")]
    return [*label, percent(ours), *beside]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--beside", metavar="VERSION")
    options = parser.parse_args()
    scores = {}
    for name, size in product(SETS, SIZES):
        draws = []
        for draw in DRAWS:
            run = f"few-examples-{run_name(name, size, draw)}"
            draws.append([kept_result(run, partial(exact_match, options.data, name, size, draw))])
            if options.beside:
                kept = RUNS.with_name(options.beside) / f"{run}.json"
                draws[-1].append(json.loads(kept.read_text()))
        scores[name, size] = [*map(mean, zip(*draws, strict=True))]
    rows = [row([*label], *each) for label, each in scores.items()]
    rows.append(row(["Mean", ""], *map(mean, zip(*scores.values(), strict=True))))
    beside = [options.beside, "Ratio of errors"] if options.beside else []
    print_table(["Data", "Examples", "Exact match", *beside], rows)


if __name__ == "__main__":
    main()

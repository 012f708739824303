"""Small training sets beside Rasa's DIET: 500 random examples, and xSID German in folds."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import framevec
from benchmarks.common import RUNS, arguments, divided, kept_result, print_table, splits
from benchmarks.diet import beside_rasa
from framevec import Dataset, Example
from framevec.tasks.evaluation.cross_validation import split

SETS = ["atis", "snips", "hwu64", "xsid-de"]
EXAMPLES, FOLDS = 500, 3


def trials(data: Path, german: Path, name: str) -> Iterator[tuple[list[Example], list[Example]]]:
    if name != "xsid-de":
        train, _, test = splits(data, name)
        yield divided(train, EXAMPLES)[0], test
        return
    # Rasa would take a name with a slash for a retrieval intent, and answer with its first half.
    examples = [
        Example(e.text, e.intent and e.intent.replace("/", "_"), e.slots)
        for e in framevec.read(german).flattened()
    ]
    folds = split(examples, FOLDS)
    for test in folds:
        yield [example for fold in folds if fold is not test for example in fold], test


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("german", type=Path, help="xSID's de.valid.conll")
    parser.add_argument("rasa_python", type=Path, help="a Python that has Rasa 3.6")
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    parser.add_argument("--folds", type=int, default=FOLDS, help="of the German ones, how many")
    options = parser.parse_args()
    rows = []
    for name in options.sets:
        runs, tests = [], 0
        for number, (train, test) in enumerate(
            islice(trials(options.data, options.german, name), options.folds)
        ):
            label = f"small-{name}-{number}"
            measure = partial(beside_rasa, Dataset(train), test, options.rasa_python, RUNS / label)
            runs.append(kept_result(label, measure))
            tests += len(test)
        our_errors, their_errors, ours, theirs = (
            sum(run[tool][column] for run in runs)
            for column in (2, 0)
            for tool in ("framevec", "Rasa")
        )
        errors = f"{our_errors} / {their_errors}", f"{our_errors / their_errors:.2f}"
        rows.append(
            [name, tests, *errors, f"{ours:.0f} s / {theirs:.0f} s", f"{theirs / ours:.1f}x"]
        )
    headings = ["Errors, ours / Rasa's", "Ratio", "Training, ours / Rasa's", "Faster by"]
    print_table(["Data", "Test utterances", *headings], rows)


if __name__ == "__main__":
    main()

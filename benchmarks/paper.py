"""Tables 3 to 5 of Jung (2020), measured for a grid of readers and data sets.

Each finished row is kept in `benchmarks/runs`, so the same command goes on where it stopped.
"""

from functools import partial
from pathlib import Path
from typing import Any

import framevec
from benchmarks.common import arguments, kept_model, kept_result, print_table, splits
from framevec import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.search.examples import ExampleStore
from framevec.runtime.storage import ModelFiles
from framevec.tasks.evaluation.evaluate import VOTERS

SETS = ["atis", "snips", "sim-m", "sim-r", "kochat"]
DEFAULTS = ["default", "default-no-labels"]
QUERIES = ["text@1", "frame@1", "text@5", "frame@5"]


def published(name: str) -> dict[str, list[float]]:
    lines = Path(__file__).with_name("paper_figures.txt").read_text().splitlines()
    return {row[1]: [*map(float, row[2:])] for row in map(str.split, lines) if row[0] == name}


def row_name(name: str, pair: str) -> str:
    return f"{name}-{pair}".replace(":", "-").replace("/", "-")


def without_labels(model: Model) -> Model:
    """With stored vectors that come from the examples' texts alone, as the paper's do."""
    files, examples = ModelFiles(model.pipeline.files), model.examples
    ExampleStore.store(files, examples, model.encode([example.text for example in examples]))
    return Model(Pipeline.open(files))


def measure(data: Path, name: str, pair: str, epochs: float | None) -> dict[str, Any]:
    train, _, test = splits(data, name)
    if pair.startswith("default"):
        model = kept_model(name, train)
        model = model if pair == "default" else without_labels(model)
    else:
        readers = dict(zip(("text_reader", "frame_reader"), pair.split(":"), strict=True))
        model = kept_model(row_name(name, pair), train, recipe="paper", epochs=epochs, **readers)
    scores = framevec.evaluate(model, test)
    return {
        "search": {query: list(rates.values()) for query, rates in scores.search.items()},
        "votes": list(scores.votes.values()),
        "epochs": model.training["epochs"],
    }


def figures(values: list[float]) -> str:
    return " / ".join(f"{value:.3f}" for value in values)


def print_set(name: str, results: dict[str, Any], every_row: bool) -> None:
    rows, paper = [], published(name)
    for pair, result in results.items():
        if result:
            rates = [figures(result["search"][query]) for query in QUERIES]
            rows.append([pair, f"{result['epochs']:.0f}", *rates, figures(result["votes"])])
        if pair in paper and (result or every_row):
            search, votes = paper[pair][:12], paper[pair][12:]
            rates = [figures(search[at : at + 3]) for at in range(0, len(search), 3)]
            rows.append(
                [f"{pair}, paper{'' if result else ' (not run)'}", "", *rates, figures(votes)]
            )
    measured = [result for result in results.values() if result]
    ceiling = f"Ceiling: {figures(measured[0]['search']['ceiling'])}." if measured else ""
    print(f"\n**{name}.** {ceiling}")
    voters = " / ".join(map(str, VOTERS))
    print_table(["Text:frame reader", "Epochs", *QUERIES, f"Vote of {voters}"], rows)
    if missing := [pair for pair, result in results.items() if not result]:
        print(f"\nNot run: {', '.join(missing)}.")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    parser.add_argument(
        "--readers",
        nargs="*",
        default=[*DEFAULTS, "lstm:lstm"],
        help="default, default-no-labels, TEXT:FRAME pairs, or all; none only prints",
    )
    parser.add_argument("--epochs", type=float, help="for the paper's recipe")
    parser.add_argument("--every-row", action="store_true", help="the paper's rows not run, too")
    options = parser.parse_args()

    results: dict[str, dict[str, Any]] = {name: {} for name in options.sets}
    named = [pair for pair in options.readers if pair != "all"]
    for name in options.sets:
        for each in dict.fromkeys([*DEFAULTS, *published(name), *named]):
            wanted = each in named or "all" in options.readers
            run = partial(measure, options.data, name, each, options.epochs) if wanted else None
            results[name][each] = kept_result(f"paper-{row_name(name, each)}", run)
    print("Search cells are intent / slot pattern / both.")
    for name, rows in results.items():
        print_set(name, rows, options.every_row)


if __name__ == "__main__":
    main()

"""Recovering hidden intents on CLINC150, and the order of labelling on Banking77."""

from collections import Counter
from pathlib import Path
from random import Random
from statistics import mean

import framevec
from benchmarks.common import arguments, few_of_each, kept_model, percent, print_table, splits

PURITY = 0.8
DRAWS = 5
OURS, RANDOM = 700, 1000


def hidden_intents(data: Path, draw: int) -> list[int]:
    """A draw picks the 10 examples of each intent, and the 10 intents that the model lacks."""
    train, _, logs = splits(data, "clinc150")
    shots = few_of_each([example for example in train if example.intent != "oos"], 10, draw)
    hidden = set(Random(draw).sample(sorted({example.intent for example in shots}), 10))
    model = kept_model(f"clinc-hidden-{draw}", [e for e in shots if e.intent not in hidden])
    groups = framevec.suggest(model, logs).groups
    truth = {example.text: example.intent for example in logs}
    recovered, of_known = set(), 0
    for group in groups:
        [(intent, count)] = Counter(truth[text] for text in group.texts).most_common(1)
        of_known += intent in model.intents
        if intent in hidden and count >= PURITY * len(group.texts):
            recovered.add(intent)
    return [len(groups), of_known, len(recovered)]


def labelling(data: Path) -> list[list[object]]:
    pool, _, test = splits(data, "banking77")
    start = few_of_each(pool, 2)
    rest = [example for example in pool if example not in start]
    by_text = {example.text: example for example in rest}
    suggested = framevec.suggest(kept_model("banking-start", start), rest)
    orders = {
        ("suggested", OURS): [by_text[suggestion.text] for suggestion in suggested],
        ("random", RANDOM): Random(0).sample(rest, len(rest)),
    }
    rows = []
    for (name, labels), order in orders.items():
        model = kept_model(f"banking-{name}", (start + order)[:labels])
        rows.append([name, labels, percent(framevec.evaluate(model, test).intent_accuracy)])
    return rows


def main() -> None:
    data = arguments(__doc__).parse_args().data
    draws = [hidden_intents(data, draw) for draw in range(DRAWS)]
    rows = [
        *([draw, *row] for draw, row in enumerate(draws)),
        ["Mean", *map(mean, zip(*draws, strict=True))],
    ]
    print_table(["Draw", "Groups", "Groups of known intents", "Hidden intents recovered"], rows)
    print_table(["Order", "Labels", "Accuracy"], labelling(data))


if __name__ == "__main__":
    main()

"""Slot F1 on Restaurants-8k with the slots that were asked for, and a user's own names."""

import statistics
from dataclasses import replace
from random import Random

import framevec
from benchmarks.common import (
    arguments,
    cities_not_in,
    kept_model,
    median_ms,
    percent,
    print_table,
    small_bot,
    splits,
)
from framevec import Example, Model
from framevec.learn.augment.values import reworded

TRAINING_FILES = {256: "train_5", 1024: "train_3", 8198: "train_0"}
NAMES = 200


def mean_slot_f1(model: Model, examples: list[Example]) -> float:
    return statistics.mean(each.f1 for each in framevec.evaluate(model, examples).slots.values())


def own_names(model: Model, carriers: list[Example], words: list[str]) -> list[object]:
    """The share of made-up playlist names that is found, and the time, without and with them."""
    random = Random(0)
    names = [" ".join(random.sample(words, random.randint(1, 3))) for _ in range(NAMES)]
    cases = []
    for example in carriers:
        name = random.choice(names)
        surfaces = [name if s.name == "playlist" else example.covered(s) for s in example.slots]
        cases.append((reworded(example, surfaces).text, name))
    row = []
    for lookups in (None, {"playlist": names}):
        slots = [
            (model.parse(text, lookups=lookups).slot("playlist"), name) for text, name in cases
        ]
        row.append(percent(statistics.mean(bool(s and s.value == name) for s, name in slots)))
        ms = median_ms(lambda text, own=lookups: model.parse(text, lookups=own), dict(cases))
        row.append(f"{ms:.2f} ms")
    return row


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[*TRAINING_FILES])
    given, rows = parser.parse_args(), []
    folder = given.data / "restaurants8k"
    test = framevec.read(folder / "test.json.gz").flattened()
    for size in given.sizes:
        train = framevec.read(folder / f"{TRAINING_FILES[size]}.json.gz").flattened()
        model = kept_model(f"restaurants-{size}", train)
        scores = (mean_slot_f1(model, e) for e in ([replace(e, expect=()) for e in test], test))
        rows.append([size, *map(percent, scores)])
    print_table(["Examples", "Without `expect`", "With it"], rows)

    model, _, test = small_bot(given.data, "snips")
    carriers = [example for example in test if any(s.name == "playlist" for s in example.slots)]
    words = {word for e in splits(given.data, "atis").train for word in e.text.split()}
    words = sorted(filter(str.isalpha, words | cities_not_in(model.examples, given.data)))
    headings = ["Found without `lookups`", "A parse", f"Found with {NAMES} names", "A parse"]
    print_table(headings, [own_names(model, carriers, words)])


if __name__ == "__main__":
    main()

"""Refusing what is out of scope, and adding intents, on CLINC150 with 10 examples an intent."""

import string
from collections.abc import Sequence
from pathlib import Path
from random import Random

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    few_of_each,
    framevec_process,
    kept_model,
    percent,
    print_table,
    splits,
)
from framevec import Example, Model
from framevec.tasks.evaluation.metrics import share


def few_shot_clinc(data: Path) -> tuple[list[Example], list[Example]]:
    train, _, test = splits(data, "clinc150")
    return few_of_each([example for example in train if example.intent != "oos"], 10), test


def some_intents(examples: Sequence[Example], count: int) -> set[str | None]:
    return set(Random(0).sample(sorted({example.intent for example in examples}), count))


def model_without(train: list[Example], hidden: set[str | None]) -> Model:
    kept = [example for example in train if example.intent not in hidden]
    return kept_model(f"clinc-without-{len(hidden)}", kept)


def random_letters(count: int) -> list[str]:
    random = Random(0)

    def word() -> str:
        return "".join(random.choices(string.ascii_lowercase, k=random.randint(3, 14)))

    return [" ".join(word() for _ in range(random.randint(1, 6))) for _ in range(count)]


def refusals(label: str, model: Model, test: list[Example]) -> list[str]:
    scores = framevec.evaluate(model, [e for e in test if e.intent in {"oos", *model.intents}])
    nonsense = list(model.parse_many(random_letters(1000)))
    return [
        label,
        percent(scores.intent_accuracy),
        f"{scores.scope['auroc']:.4f}",
        percent(scores.scope["kept"]),
        percent(scores.scope["refused"]),
        percent(share(not parse.in_scope for parse in nonsense)),
        f"{scores.calibration_error:.3f}",
    ]


def adding(train: list[Example], test: list[Example]) -> list[str]:
    hidden = some_intents(train, 15)
    before = model_without(train, hidden)
    before.save(RUNS / "clinc-added")
    framevec.write([e for e in train if e.intent in hidden], RUNS / "added.jsonl")
    elapsed, _ = framevec_process("add", RUNS / "clinc-added", RUNS / "added.jsonl")
    after = framevec.load(RUNS / "clinc-added")

    def accuracy(model: Model, intents: Sequence[str | None]) -> float | None:
        return framevec.evaluate(model, [e for e in test if e.intent in intents]).intent_accuracy

    old = (accuracy(model, before.intents) for model in (before, after))
    return [f"{elapsed:.2f} s", percent(accuracy(after, [*hidden])), percent(*old)]


def main() -> None:
    train, test = few_shot_clinc(arguments(__doc__).parse_args().data)
    five = some_intents(train, 5)
    models = {
        "150 intents": kept_model("clinc", train),
        "5 intents": kept_model("clinc-five", [e for e in train if e.intent in five]),
    }
    headings = [
        "Accuracy",
        "AUROC",
        "In scope kept",
        "Out of scope refused",
        "Random letters refused",
    ]
    rows = [refusals(label, model, test) for label, model in models.items()]
    print_table(["Bot", *headings, "Calibration error"], rows)
    headings = ["`add` of 150 examples", "New intents", "Old intents, before / after"]
    print_table(headings, [adding(train, test)])


if __name__ == "__main__":
    main()

"""Ten examples an intent on Banking77 and CLINC150, and one draw beside SetFit."""

import time
from functools import partial
from pathlib import Path
from statistics import mean

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    few_of_each,
    kept_result,
    percent,
    print_table,
    splits,
)
from framevec import Example
from framevec.learn.encoder_names import SHORT_NAMES
from framevec.tasks.evaluation.metrics import share

DRAWS = 3


def drawn(data: Path, name: str, draw: int) -> tuple[list[Example], list[Example]]:
    train, _, test = ([e for e in part if e.intent != "oos"] for part in splits(data, name))
    return few_of_each(train, 10, draw), test


def ours(data: Path, name: str, draw: int) -> tuple[float | None, float]:
    train, test = drawn(data, name, draw)
    started = time.perf_counter()
    model = framevec.train(train, seed=draw)
    elapsed = time.perf_counter() - started
    return framevec.evaluate(model, test).intent_accuracy, elapsed


def setfit(data: Path) -> tuple[float | None, float]:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    train, test = drawn(data, "banking77", 0)
    table = {"text": [e.text for e in train], "label": [e.intent for e in train]}
    started = time.perf_counter()
    model = SetFitModel.from_pretrained(SHORT_NAMES["english"])
    settings = TrainingArguments(
        str(RUNS / "setfit"), num_iterations=20, save_strategy="no", report_to="none"
    )
    Trainer(model, settings, train_dataset=Dataset.from_dict(table)).train()
    elapsed = time.perf_counter() - started
    guesses = model.predict([example.text for example in test])
    return share(guess == e.intent for guess, e in zip(guesses, test, strict=True)), elapsed


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--setfit", action="store_true", help="run the first draw beside SetFit")
    options = parser.parse_args()

    def result(name: str, draw: int) -> list[float]:
        return kept_result(f"few-shot-{name}-{draw}", partial(ours, options.data, name, draw))

    if options.setfit:
        both = {
            "framevec": result("banking77", 0),
            "SetFit": kept_result("few-shot-setfit", partial(setfit, options.data)),
        }
        rows = [[tool, percent(right), f"{took:.0f} s"] for tool, (right, took) in both.items()]
        print_table(["Banking77, first draw", "Accuracy", "Training"], rows)
        return
    rows = []
    for name in ("banking77", "clinc150"):
        scores = [result(name, draw)[0] for draw in range(DRAWS)]
        rows.append([name, percent(mean(scores)), percent(*scores)])
    print_table(["Data", "Mean accuracy", "By draw"], rows)


if __name__ == "__main__":
    main()

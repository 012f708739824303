"""Training beside Rasa 3.6's default pipeline (DIET), on a 75/25 split without repeats."""

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import framevec
from benchmarks.common import (
    RUNS,
    distinct,
    divided,
    framevec_process,
    median_ms,
    print_table,
    seconds,
    whole_process,
)
from framevec import Dataset, Example, Span
from framevec.tasks.evaluation.outcome import placed

DEFAULT_CONFIG = "recipe: default.v1\nlanguage: en\npipeline: null\n"


def is_right(example: Example, parse: dict[str, Any]) -> bool:
    # Rasa is judged on its best guess, as we are, even where it would fall back.
    guesses = [guess["name"] for guess in parse["intent_ranking"] or [parse["intent"]]]
    intent = next(name for name in guesses if name != "nlu_fallback")
    spans = [
        Span(e["entity"], None, e.get("role"), e.get("group"), start=e["start"], end=e["end"])
        for e in parse["entities"]
    ]
    text = example.text
    return intent == example.intent and placed(text, spans) == placed(text, example.slots)


def beside_rasa(
    train: Dataset, test: list[Example], rasa_python: Path, folder: Path
) -> dict[str, tuple[float, ...]]:
    """For each tool: training's seconds and megabytes, errors, and the time to load and parse."""
    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    os.environ["RASA_MAX_CACHE_SIZE"] = "0"
    folder = folder.resolve()
    framevec.write(train, folder / "train.yml")
    framevec.write(test, folder / "test.jsonl")
    (folder / "config.yml").write_text(DEFAULT_CONFIG)
    texts = [example.text for example in test]

    ours = framevec_process("train", folder / "train.yml", "-o", folder / "framevec")
    model = framevec.load(folder / "framevec")
    our_errors = len(framevec.evaluate(model, test).errors)
    our_speed = seconds(lambda: framevec.load(folder / "framevec")), median_ms(model.parse, texts)

    python, exchange = rasa_python.absolute(), folder / "parses.json"
    training = ["train", "nlu", "--nlu", "train.yml", "--out", ".", "--fixed-model-name", "rasa"]
    theirs = whole_process(python, "-m", "rasa", *training, cwd=folder)
    exchange.write_text(json.dumps(texts))
    script = Path(__file__).with_name("rasa_parser.py").resolve()
    whole_process(python, script, "rasa.tar.gz", exchange, cwd=folder)
    rasa = json.loads(exchange.read_text())
    their_errors = len(test) - sum(map(is_right, test, rasa["parses"]))

    return {
        "framevec": (*ours, our_errors, *our_speed),
        "Rasa": (*theirs, their_errors, rasa["load"], rasa["parse_ms"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", type=Path, help="a bot's training data")
    parser.add_argument("rasa_python", type=Path, help="a Python that has Rasa 3.6")
    options = parser.parse_args()
    dataset = framevec.read(options.bot)
    examples = distinct(dataset.flattened())
    test, train = divided(examples, len(examples) // 4)
    dataset = replace(dataset, examples=train)
    measured = beside_rasa(dataset, test, options.rasa_python, RUNS / "diet")
    print_table(
        ["", f"Training on {len(train)}", "Peak memory", f"Errors in {len(test)}", "Load", "Parse"],
        (
            [name, f"{took:.1f} s", f"{size:,.0f} MB", errors, f"{load:.2f} s", f"{parse:.1f} ms"]
            for name, (took, size, errors, load, parse) in measured.items()
        ),
    )
    print(f"\nTraining is {measured['Rasa'][0] / measured['framevec'][0]:.1f}x faster.")


if __name__ == "__main__":
    main()

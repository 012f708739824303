"""What the benchmarks share: the public data sets, kept models, timing and tables."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import framevec
from framevec import Example, Model

RUNS = Path(__file__).parent / "runs" / framevec.__version__
"""Where models and results are kept, so that no figure comes from another release."""


class Splits(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    return parser


def splits(data: Path, name: str) -> Splits:
    """A public data set. Sim-M and Sim-R drop what has an intent unseen in training."""
    if name == "kochat":
        test, rest = divided(distinct(framevec.read(data / name / "raw").flattened()), 3000)
        dev, rest = divided(rest, 3000)
        return Splits(rest[:7000], dev, test)  # The sizes of the paper's private Korean set.
    path = data / name / "data_full.json" if name == "clinc150" else data / name
    examples = framevec.read(path).flattened()
    train, dev, test = (
        [replace(example, split=None) for example in examples if example.split == split]
        for split in Splits._fields
    )
    if name.startswith("sim-"):
        intents = {example.intent for example in train}
        dev, test = ([e for e in part if e.intent in intents] for part in (dev, test))
    return Splits(train, dev, test)


def cities_not_in(examples: Iterable[Example], data: Path) -> set[str]:
    """Those of SNIPS that none of these examples mentions."""
    mentioned = " ".join(example.text.lower() for example in examples)
    names = {s.value for e in splits(data, "snips").train for s in e.slots if s.name == "city"}
    return {name for name in names if name and name not in mentioned}


def distinct(examples: Iterable[Example]) -> list[Example]:
    return list({example.text: example for example in examples}.values())


def divided(examples: list[Example], count: int) -> tuple[list[Example], list[Example]]:
    shuffled = Random(0).sample(examples, len(examples))
    return shuffled[:count], shuffled[count:]


def few_of_each(examples: Sequence[Example], count: int, draw: int = 0) -> list[Example]:
    taken = Counter[str | None]()
    chosen = []
    for example in Random(draw).sample(examples, len(examples)):
        taken[example.intent] += 1
        if taken[example.intent] <= count:
            chosen.append(example)
    return chosen


def kept_model(name: str, examples: Iterable[Example], **options: Any) -> Model:
    """The model of this name in `benchmarks/runs`, trained first if it is not there."""
    if not (RUNS / name / "framevec.json").exists():
        framevec.train(examples, **options).save(RUNS / name)
    return framevec.load(RUNS / name)


def kept_compact(name: str, teacher: Model) -> Model:
    if not (RUNS / f"{name}-compact" / "framevec.json").exists():
        framevec.compact(teacher).save(RUNS / f"{name}-compact")
    return framevec.load(RUNS / f"{name}-compact")


def small_bot(data: Path, name: str) -> tuple[Model, list[Example], list[Example]]:
    """A model of 500 random examples of a data set, its dev set and its test set."""
    train, dev, test = splits(data, name)
    chosen = Random(0).sample(train, 500)
    dev = dev or divided([e for e in train if e not in chosen], 1000)[0]
    return kept_model(f"{name}-500-0", chosen), dev, test


def kept_result(name: str, measure: Callable[[], Any] | None) -> Any:
    """A result from an earlier run, or else a new one, so that a benchmark can resume."""
    path = RUNS / f"{name}.json"
    if not path.exists() and measure:
        RUNS.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text()) if path.exists() else None


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_ms(work: Callable[[str], object], texts: Iterable[str]) -> float:
    return 1000 * statistics.median(seconds(lambda text=text: work(text)) for text in texts)


def whole_process(*command: object, cwd: Path | None = None) -> tuple[float, float]:
    """A command's seconds and peak megabytes."""
    # A child's peak starts at its parent's size, so a small process stands between.
    meter = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - started, resource.getrusage(-1).ru_maxrss * 1024 / 1e6)"
    )
    line = [sys.executable, "-c", meter, *map(str, command)]
    run = subprocess.run(line, cwd=cwd, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    elapsed, megabytes = map(float, run.stdout.split())
    return elapsed, megabytes


def framevec_process(*command: object) -> tuple[float, float]:
    return whole_process(sys.executable, "-m", "framevec", *command)


def percent(*fractions: float | None) -> str:
    return " / ".join("–" if value is None else f"{100 * value:.1f}" for value in fractions)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)

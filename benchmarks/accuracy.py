"""The default recipe as a parser on ATIS and SNIPS, at each effort, and what int8 costs."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

import framevec
from benchmarks.common import RUNS, arguments, kept_result, percent, print_table, splits

SEEDS = {"normal": [0, 1, 2], "quick": [0], "best": [0]}


def run_name(name: str, effort: str = "normal", seed: int = 0) -> str:
    return name if (effort, seed) == ("normal", 0) else f"{name}-{effort}-{seed}"


def measure(data: Path, name: str, effort: str, seed: int) -> dict[str, Any]:
    started = time.perf_counter()
    from framevec.learn.config import Options
    from framevec.learn.trainer import fit

    train, dev, test = splits(data, name)
    trained = fit(framevec.Dataset(train), Options(seed=seed, effort=effort))
    trained.model().save(RUNS / run_name(name, effort, seed))
    elapsed = time.perf_counter() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6

    model = framevec.load(RUNS / run_name(name, effort, seed))
    scores = framevec.evaluate(model, test)
    forms = [model, trained.model(int8=False)] if run_name(name, effort, seed) == name else [model]
    return {
        "scores": [scores.intent_accuracy, scores.slot_f1, scores.exact_match],
        "calibration_error": [scores.calibration_error, scores.frame_calibration_error],
        "seconds": elapsed,
        "megabytes": megabytes,
        "dev": [framevec.evaluate(form, dev).exact_match for form in forms],
    }


def in_own_process(*run: Any) -> dict[str, Any]:
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(measure, *run).result()


def row(data: Path, name: str, effort: str, seeds: list[int]) -> list[str]:
    runs = [
        kept_result(
            f"accuracy-{run_name(name, effort, seed)}",
            partial(in_own_process, data, name, effort, seed),
        )
        for seed in seeds
    ]
    return [
        name,
        effort,
        percent(*map(mean, zip(*(run["scores"] for run in runs), strict=True))),
        percent(*(run["scores"][2] for run in runs)),
        " / ".join(f"{error:.3f}" for error in runs[0]["calibration_error"]),
        percent(*runs[0]["dev"]),
        f"{runs[0]['seconds']:.0f} s",
        f"{runs[0]['megabytes']:,.0f} MB",
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["atis", "snips"])
    parser.add_argument("--efforts", nargs="+", default=[*SEEDS], choices=SEEDS)
    parser.add_argument("--seeds", nargs="+", type=int)
    options = parser.parse_args()
    scores = [
        "Intent / slot F1 / exact match",
        "Exact match by seed",
        "Calibration errors",
    ]
    print_table(
        ["Data", "Effort", *scores, "Dev exact match, int8 / float32", "Training", "Peak memory"],
        [
            row(options.data, name, effort, options.seeds or SEEDS[effort])
            for name, effort in product(options.sets, options.efforts)
        ],
    )


if __name__ == "__main__":
    main()

"""Training time and joint hit@1 on Sim-M: the default recipe beside the paper's BERT x BERT."""

from functools import partial
from pathlib import Path

import framevec
from benchmarks.common import RUNS, arguments, framevec_process, kept_result, print_table, splits

# Each is named as `benchmarks.paper` names it, so that the two share their models.
TRAININGS = {
    "sim-m-quick": "--effort quick",
    "sim-m": "--effort normal",
    "sim-m-bert-bert": "--recipe paper --text-reader bert --frame-reader bert --epochs 5",
}


def measure(data: Path, name: str) -> tuple[float, float | None]:
    train, _, test = splits(data, "sim-m")
    framevec.write(train, file := RUNS / "sim-m-train.jsonl")
    took, _ = framevec_process("train", file, "-o", RUNS / name, *TRAININGS[name].split())
    return took, framevec.evaluate(framevec.load(RUNS / name), test).search["text@1"]["joint"]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    runs = [kept_result(f"beside-bert-{name}", partial(measure, data, name)) for name in TRAININGS]
    print_table(
        ["Options", "Joint hit@1", "Training", "Faster by"],
        (
            [f"`{options}`", f"{hits:.3f}", f"{took:.0f} s", f"{runs[-1][0] / took:.1f}x"]
            for options, (took, hits) in zip(TRAININGS.values(), runs, strict=True)
        ),
    )


if __name__ == "__main__":
    main()

"""Training beside busy processes, and the size and start of a Spanish model.

The bots are model-written ones from `prefinetuning/`, since only their size matters here.
"""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import framevec
from benchmarks.common import RUNS, framevec_process, kept_model, print_table
from prefinetuning.bots import bot_files, read_bot

DEMO = Path(framevec.__file__).parent / "demo" / "travel.yml"
STARTS = 7


def training_seconds(busy: int) -> float:
    with ExitStack() as stack:
        for _ in range(busy):
            other = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", "while True: pass"])
            )
            stack.callback(other.kill)
        return framevec_process("train", DEMO, "-o", RUNS / "busy")[0]


def starts() -> Iterator[list[str]]:
    for language in "en", "es":
        kept_model(f"start-{language}", read_bot(bot_files(language)[0]), epochs=1)
        path = RUNS / f"start-{language}"
        size = sum(file.stat().st_size for file in path.iterdir()) / 1e6
        runs = (framevec_process("parse", path, "taxi") for _ in range(STARTS))
        elapsed, megabytes = statistics.median_low(runs)
        yield [language, f"{size:.0f} MB", f"{elapsed:.2f} s", f"{megabytes:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busy", nargs="*", type=int, default=[1, 8], help="how many processes")
    busy = parser.parse_args().busy
    print_table(["Language", "On disk", "A cold `parse`", "Peak memory"], starts())
    if busy:
        times = {count: training_seconds(count) for count in [0, *busy]}
        rows = [[n, f"{took:.0f} s", f"{took / times[0]:.1f}x"] for n, took in times.items()]
        print_table(["Busy processes", "Training the demo bot", "Beside none"], rows)


if __name__ == "__main__":
    main()

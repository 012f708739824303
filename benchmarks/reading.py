"""How fast data files are read, and whether the time grows in step with their size.

Run: python -m benchmarks.reading
"""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from framevec.data import Example
from framevec.formats import read, write
from framevec.formats.syntax.inline import unmark

SIZES = (50_000, 200_000)
FILES = {"Rasa YAML": "data.yml", "JSON Lines": "data.jsonl", "CSV": "data.csv"}
INTENTS = 100


def utterances(count: int) -> Iterator[Example]:
    """Sentences of eleven words, each with two spans."""
    draw = random.Random(0).randrange
    for _ in range(count):
        text, spans = unmark(
            f"please book {draw(9)} seats from [town {draw(999)}](origin) "
            f"to [city{draw(999)}](destination) for tomorrow"
        )
        yield Example(text, f"intent_{draw(INTENTS)}", tuple(spans))


def seconds_to_read(path: Path, count: int) -> float:
    write(utterances(count), path)
    start = time.perf_counter()
    dataset = read(path)
    seconds = time.perf_counter() - start
    assert len(dataset) == count
    return seconds


def main() -> None:
    print("| Format |", " | ".join(f"{size:,} utterances" for size in SIZES), "|")
    print("| --- |", "---: |" * len(SIZES))
    with tempfile.TemporaryDirectory() as folder:
        for name, file in FILES.items():
            times = [seconds_to_read(Path(folder, file), size) for size in SIZES]
            print(f"| {name} |", " | ".join(f"{seconds:.2f} s" for seconds in times), "|")


if __name__ == "__main__":
    main()

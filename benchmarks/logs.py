"""Made-up logs of any size: utterances with their slot values swapped, and short sentences."""

import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.common import RUNS, splits
from framevec import Example
from framevec.data.dataset import outermost

SETS = ("atis", "snips", "hwu64", "sim-m", "sim-r")
CORPUS_SHARE = 0.2
SENTENCE_WORDS = range(4, 21)


def short_sentences(data: Path) -> list[str]:
    """The corpus's distinct short sentences, shuffled."""
    found: dict[str, None] = {}
    with lzma.open(next((data / "corpus").glob("*.xz")), "rt", encoding="utf-8") as corpus:
        for paragraph in corpus:
            for sentence in re.split(r"(?<=[.?!]) +(?=[A-Z])", paragraph.strip()):
                if len(sentence.split()) in SENTENCE_WORDS:
                    found[sentence] = None
    return Random(0).sample(list(found), len(found))


def swapped(examples: list[Example], random: Random) -> Iterator[str]:
    values = defaultdict(list)
    for example in examples:
        for span in example.slots:
            values[span.name].append(example.covered(span))
    while True:
        example = random.choice(examples)
        text = example.text
        for span in reversed(outermost(example.slots)):
            text = text[: span.start] + random.choice(values[span.name]) + text[span.end :]
        yield text


def log_file(data: Path, count: int) -> Path:
    """A file of distinct lines. A shorter one is the start of a longer one."""
    path = RUNS / f"logs-{count}.txt"
    if not path.exists():
        random, sentences = Random(0), iter(short_sentences(data))
        utterances = swapped([e for name in SETS for e in splits(data, name).train], random)
        lines: dict[str, None] = {}
        while len(lines) < count:
            source = sentences if random.random() < CORPUS_SHARE else utterances
            lines[next(line for line in source if line not in lines)] = None
        RUNS.mkdir(exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path

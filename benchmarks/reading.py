"""How fast data files are read, and whether the time grows in step with their size.

Run: python -m benchmarks.reading [FORMAT...]
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from framevec.data import Example
from framevec.formats import read, write
from framevec.formats.syntax.inline import unmark

SIZES = (50_000, 200_000)
INTENTS = 100

Writer = Callable[[list[Example], Path], object]


def utterances(count: int) -> Iterator[Example]:
    """Sentences of eleven words, each with two spans."""
    draw = random.Random(0).randrange
    for _ in range(count):
        text, spans = unmark(
            f"please book {draw(9)} seats from [town {draw(999)}](origin) "
            f"to [city{draw(999)}](destination) for tomorrow"
        )
        yield Example(text, f"intent_{draw(INTENTS)}", tuple(spans))


TAGS = ["O"] * 5 + ["B-origin", "I-origin", "O", "B-destination", "O", "O"]


def lines(line: Callable[[Example], str], header: Iterable[str] = ()) -> Writer:
    return lambda examples, path: path.write_text("\n".join([*header, *map(line, examples)]))


def tagged(example: Example) -> dict[str, object]:
    return {"tokens": example.text.split(), "ner_tags": TAGS, "intent": example.intent}


def write_parquet(examples: list[Example], path: Path) -> None:
    names = [f"intent_{number}" for number in range(INTENTS)]
    metadata = {"huggingface": json.dumps({"info": {"features": {"label": {"names": names}}}})}
    rows = [{"text": e.text, "label": names.index(e.intent)} for e in examples]
    pq.write_table(pa.Table.from_pylist(rows, metadata=metadata), path)


def write_intents_json(examples: list[Example], path: Path) -> None:
    patterns: dict[str | None, list[str]] = {}
    for example in examples:
        patterns.setdefault(example.intent, []).append(example.text)
    intents = [{"tag": tag, "patterns": texts} for tag, texts in patterns.items()]
    path.write_text(json.dumps({"intents": intents}, indent=2))


def multidogo_row(example: Example) -> str:
    return f"1\t{example.text}\t{' '.join(tag[2:] or tag for tag in TAGS)}\t{example.intent}"


def restaurants_turn(example: Example) -> str:
    labels = [
        {"slot": span.name, "valueSpan": {"startIndex": span.start, "endIndex": span.end}}
        for span in example.slots
    ]
    return json.dumps({"userInput": {"text": example.text}, "labels": labels})


FILES: dict[str, tuple[str, Writer]] = {
    "Rasa YAML": ("data.yml", write),
    "JSON Lines": ("data.jsonl", write),
    "CSV": ("data.csv", write),
    "Tokens and tags": ("data.jsonl", lines(lambda e: json.dumps(tagged(e)))),
    "MultiDoGO": (
        "data.tsv",
        lines(multidogo_row, ["conversationId\tutterance\tslot-labels\tintent"]),
    ),
    "Restaurants-8k": ("data.jsonl", lines(restaurants_turn)),
    "Parquet, no spans": ("data.parquet", write_parquet),
    "intents.json, no spans": ("intents.json", write_intents_json),
    "fastText, no spans": ("data.txt", lines(lambda e: f"__label__{e.intent} {e.text}")),
    "Watson CSV, no spans": ("data.csv", lines(lambda e: f"{e.text},{e.intent}")),
}


def seconds_to_read(file: str, writer: Writer, examples: list[Example]) -> float:
    """CPU time, which other work on the machine disturbs less than it does the clock."""
    with tempfile.TemporaryDirectory() as folder:
        writer(examples, path := Path(folder, file))
        start = time.process_time()
        dataset = read(path)
        seconds = time.process_time() - start
    assert len(dataset) == len(examples)
    return seconds


def main() -> None:
    examples = list(utterances(max(SIZES)))
    print("| Format |", " | ".join(f"{size:,} utterances" for size in SIZES), "|")
    print("| --- |", "---: |" * len(SIZES))
    for name, (file, writer) in FILES.items():
        if name.startswith(tuple(sys.argv[1:]) or ""):
            times = [seconds_to_read(file, writer, examples[:size]) for size in SIZES]
            print(f"| {name} |", " | ".join(f"{seconds:.2f} s" for seconds in times), "|")


if __name__ == "__main__":
    main()

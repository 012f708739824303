"""A whole parse, by the default and the compact model, beside peers that only encode."""

import statistics
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

from sentence_transformers import SentenceTransformer

import framevec
from benchmarks.bare_graph import BareGraph
from benchmarks.common import (
    RUNS,
    arguments,
    kept_compact,
    kept_model,
    median_ms,
    percent,
    print_table,
    seconds,
    splits,
)
from framevec import Model
from framevec.learn.encoder_names import SHORT_NAMES
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.storage import ModelFiles
from framevec.runtime.teacher import TEACHER

ROUNDS, SINGLY, IN_BULK, SERIAL = 3, 300, 6000, 20_000
SLOW_PEER_SHARE = 6


def rates(data: Path, name: str) -> Iterator[list[str]]:
    """On texts that the models have not seen, since an unsure one takes longer."""
    train, dev, test = splits(data, name)
    model = kept_model(name, train)
    small, bare = kept_compact(name, model), BareGraph()
    files = small.pipeline.files.items()
    alone = Model(Pipeline.open(ModelFiles((n, f) for n, f in files if TEACHER not in n)))
    peer = SentenceTransformer(SHORT_NAMES["english"], device="cpu")
    texts = [*islice(cycle(example.text for example in test + dev), IN_BULK)]
    tools: dict[str, tuple[Callable, Callable, int]] = {
        "framevec": (model.parse, lambda texts: [*model.parse_many(texts)], 1),
        "framevec, compact": (small.parse, lambda texts: [*small.parse_many(texts)], 1),
        "framevec, compact, no teacher": (alone.parse, lambda texts: [*alone.parse_many(texts)], 1),
        "The bare int8 graph": (bare.encode, bare.encode_many, 1),
        "sentence-transformers": (peer.encode, peer.encode, SLOW_PEER_SHARE),
    }

    def measured(one: Callable, many: Callable, step: int) -> tuple[float, float]:
        singly, in_bulk = texts[:SINGLY:step], texts[::step]
        return median_ms(one, singly), len(in_bulk) / seconds(lambda: many(in_bulk))

    rounds = [{tool: measured(*how) for tool, how in tools.items()} for _ in range(ROUNDS)]
    medians = {
        tool: [*map(statistics.median, zip(*(each[tool] for each in rounds), strict=True))]
        for tool in tools
    }
    scores = [framevec.evaluate(each, test).exact_match for each in (model, small, alone)]
    bare_ms, bare_rate = medians["The bare int8 graph"]
    for (tool, (ms, rate)), score in zip(medians.items(), [*scores, None, None], strict=True):
        ratios = f"{bare_ms / ms:.1f}x / {rate / bare_rate:.1f}x"
        yield [name, tool, percent(score), f"{ms:.2f} ms", f"{rate:,.0f}/s", ratios]


def serial_parts(model: Model, texts: list[str]) -> Iterator[list[str]]:
    """The calling process's own CPU time, which no number of cores would shorten."""
    texts = [*islice(cycle(texts), SERIAL)]
    (log := RUNS / "serial.txt").write_text("\n".join(texts), "utf-8")
    jobs: dict[str, Callable[[], object]] = {
        "`parse_many`": lambda: sum(1 for _ in model.parse_many(texts))
    }
    for suffix in "jsonl", "csv", "parquet":
        output = RUNS / f"serial.{suffix}"
        jobs[f"`parse_file`, to .{suffix}"] = lambda output=output: framevec.parse_file(
            model, log, output, force=True
        )
    for label, job in jobs.items():
        started = time.process_time()
        job()
        yield [label, f"{1000 * (time.process_time() - started) / SERIAL:.3f} ms"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["atis", "snips"])
    options = parser.parse_args()
    headings = ["Data", "Tool", "Exact match", "One text", "In bulk", "Beside the bare graph"]
    print_table(headings, [row for name in options.sets for row in rates(options.data, name)])
    train, _, test = splits(options.data, name := options.sets[-1])
    parts = serial_parts(kept_model(name, train), [example.text for example in test])
    print_table(["Job", "Serial time a text"], parts)


if __name__ == "__main__":
    main()

"""`index` and `search --in` on up to a million distinct lines, killed, and on a Ray cluster."""

import filecmp
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import psutil

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    framevec_process,
    kept_result,
    print_table,
    seconds,
    splits,
)
from benchmarks.local_cluster import two_nodes
from benchmarks.logs import log_file, short_sentences
from framevec import Frame, Index, Model
from framevec.runtime.encoder import unit
from framevec.runtime.search.index.store import pieces_of

FRAMEVEC = sys.executable, "-m", "framevec"
QUERIES = 200
HITS = 10
KILL_LINES = 30_000
RAY_LINES = 100_000

Victim = Callable[[subprocess.Popen], psutil.Process] | None


def fresh(name: str) -> Path:
    shutil.rmtree(RUNS / name, ignore_errors=True)
    return RUNS / name


def building(data: Path, model: Path, count: int) -> list[str]:
    name = f"index-{count}"
    log = log_file(data, count)
    elapsed, megabytes = kept_result(
        name, lambda: framevec_process("index", model, log, "-o", fresh(name))
    )
    disk = sum(file.stat().st_size for file in (RUNS / name).iterdir()) / 1e6
    cold = statistics.median(
        framevec_process("search", model, "play some jazz", "--in", RUNS / name)[0]
        for _ in range(3)
    )
    cells = (
        f"{elapsed:.0f} s",
        f"{count / elapsed:,.0f}/s",
        f"{megabytes:,.0f} MB",
        f"{disk:,.0f} MB",
    )
    return [f"{count:,}", *cells, f"{cold:.2f} s"]


def queries(data: Path, model: Model) -> dict[str, list[str] | list[Frame]]:
    """None is from the training sets, or from the part of the corpus that the logs have."""
    random, slots = Random(0), set(model.slots)
    test = random.sample(splits(data, "snips").test, QUERIES)
    frames = [e.frame for e in test if e.intent in model.intents and slots >= {*e.frame.pattern}]
    return {
        "SNIPS texts": [example.text for example in test],
        "Banking77 texts": [e.text for e in random.sample(splits(data, "banking77").test, QUERIES)],
        "Wikipedia sentences": short_sentences(data)[-QUERIES:],
        "Whole frames": frames,
        "Frames without values": [frame.reduced() for frame in frames],
        "One slot, no intent": [Frame(None, frame.slots[:1]) for frame in frames],
    }


def exact_scores(index: Index, vectors: np.ndarray) -> np.ndarray:
    """Each query's best scores over all lines, in one pass."""
    best = np.empty((len(vectors), 0), np.float32)
    for piece in pieces_of(range(len(index))):
        scores = np.hstack([best, vectors @ unit(index.store.read_vectors(piece)).T])
        best = np.partition(scores, -HITS, axis=1)[:, -HITS:]
    return best


def searching(index: Index, model: Model, asked: dict) -> Iterator[list[str]]:
    """A hit is right if it scores at least the exact tenth, so that ties count alike."""
    everything = [query for each in asked.values() for query in each]
    tenths = iter(exact_scores(index, model.encode(everything)).min(axis=1))
    for kind, each in asked.items():
        times, recalls = [], []
        for query in each:
            started = time.perf_counter()
            hits = index.search(query, HITS)
            times.append(1000 * (time.perf_counter() - started))
            least = min(next(tenths), 1) - 1e-6  # Sums in another order differ this much.
            recalls.append(sum(hit.score >= least for hit in hits) / HITS)
        spread = (f"{value:.1f} ms" for value in np.percentile(times, [50, 99]))
        yield [f"{len(index):,}", kind, *spread, f"{np.mean(recalls):.3f}"]


def same_rows(model: Model, first: Path, second: Path) -> bool:
    one, other = (framevec.open_index(path, model) for path in (first, second))
    return list(one) == list(other) and np.array_equal(one.vectors, other.vectors)


def killing(data: Path, model: Path) -> list[object]:
    """Kills at random moments, until a run gets through."""
    command = [*FRAMEVEC, "index", model, log_file(data, KILL_LINES), "-o"]

    def run(index: Path, limit: float | None = None) -> None:
        subprocess.run([*command, index], capture_output=True, check=True, timeout=limit)

    whole, killed, random = fresh("index-whole"), fresh("index-killed"), Random(0)
    longest, kills = seconds(lambda: run(whole)) / 2, -1
    while True:
        kills += 1
        with suppress(subprocess.TimeoutExpired):
            run(killed, random.uniform(0, longest))
            break
    shards = [file.name for file in whole.glob("*.faiss")]
    same_shards = filecmp.cmpfiles(whole, killed, shards, shallow=False)[0] == shards != []
    return [f"{KILL_LINES:,}", kills, same_rows(framevec.load(model), whole, killed), same_shards]


def on_ray(data: Path, model: Path) -> Iterator[list[object]]:
    log, alone, shared = log_file(data, RAY_LINES), RUNS / "alone.jsonl", RUNS / "shared.jsonl"
    command = [*FRAMEVEC, "parse", model, "--input", log, "-o"]

    def run(*options: object, environment: dict | None = None, victim: Victim = None) -> list[str]:
        started = time.perf_counter()
        with subprocess.Popen([*command, *options], env=environment) as job:
            if victim:
                while not any(file.stat().st_size > half for file in RUNS.glob(".shared.jsonl.*")):
                    time.sleep(0.05)
                victim(job).kill()
            _, status, usage = os.wait4(job.pid, 0)
        assert status == 0
        elapsed, own = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        return [f"{elapsed:.1f} s", f"{RAY_LINES / elapsed:,.0f}/s", f"{own:.1f} s"]

    yield ["One process", *run(alone), ""]
    half = alone.stat().st_size / 2
    with two_nodes() as cluster:
        victims: dict[str, Victim] = {
            "Two nodes": None,
            "A worker killed halfway": cluster.busy_worker,
            "A node killed halfway": lambda job: cluster.busy_worker(job).parent(),
        }
        for label, victim in victims.items():
            on_cluster = shared, "--ray", cluster.address
            figures = run(*on_cluster, environment=cluster.environment, victim=victim)
            yield [label, *figures, filecmp.cmp(alone, shared, shallow=False)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("model", type=Path, help="a model of SNIPS")
    parts = ["index", "search", "kills", "ray"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--lines", nargs="+", type=int, default=[100_000, 1_000_000])
    options = parser.parse_args()
    data, path, model = options.data, options.model, framevec.load(options.model)
    if "index" in options.parts:
        headings = ["Lines", "Time", "Rate", "Peak memory", "On disk", "A cold `search --in`"]
        print_table(headings, [building(data, path, count) for count in options.lines])
    if "search" in options.parts:
        asked = queries(data, model)
        indexes = (framevec.open_index(RUNS / f"index-{count}", model) for count in options.lines)
        rows = [row for index in indexes for row in searching(index, model, asked)]
        print_table(["Lines", "Queries", "Median", "99th percentile", "Recall@10"], rows)
    if "kills" in options.parts:
        print_table(["Lines", "Kills", "Same rows", "Same shards"], [killing(data, path)])
    if "ray" in options.parts:
        headings = ["`parse -o`", "Time", "Rate", "The command's own CPU time", "Same bytes"]
        print_table(headings, list(on_ray(data, path)))


if __name__ == "__main__":
    main()

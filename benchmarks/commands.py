"""Every command in its command-line, Python and HTTP forms, small and large, with peak memory.

Small is a bot of 300 Sim-R utterances, with 500 log lines and 0.3M words of text. Large is all
10,653, with 10,000 lines and 3M words. Later cases use what earlier ones made, such as the index.
"""

import json
import lzma
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import requests

import framevec
from benchmarks.common import (
    arguments,
    divided,
    framevec_process,
    kept_model,
    kept_result,
    print_table,
    seconds,
    splits,
    whole_process,
)
from benchmarks.logs import log_file
from benchmarks.routing import logs
from benchmarks.server import Server, running
from framevec.server.limits import BATCH
from framevec.tasks.auditing.findings import Finding, write_findings

TEXT = "book a table for 4 people at 7 pm"
FRAMES = ["INFORM(time=7 pm)", "INFORM(num_people=4, time=7 pm)"]
FINDINGS = 100
BRIEF_SECONDS, BRIEF_REPEATS = 0.01, 21
"""What is briefer than this is repeated, and its median taken."""

PRELUDE = f"""
import framevec, statistics, timeit
from framevec import Frame, words
text, frames = {TEXT!r}, {FRAMES!r}
lines = open("log.txt", encoding="utf-8").read().splitlines()
"""
TIMING = f"""
elapsed = timeit.timeit(call, "import gc; gc.enable()", number=1)
if elapsed < {BRIEF_SECONDS}:
    elapsed = statistics.median(timeit.repeat(call, number=1, repeat={BRIEF_REPEATS}))
open("elapsed", "w").write(str(elapsed))
"""
MODEL = "model = framevec.load('model')"
WARM = f"{MODEL}; model.search('warm')"
ROUTER = "router = framevec.load('router'); router.route('warm')"
VECTORS = "vectors = words.WordVectors.load('vectors')"
Bodies = Callable[[list[str]], list[dict[str, Any]]]


class Size(NamedTuple):
    examples: int
    log_lines: int
    paragraphs: int
    epochs: int
    """Of the model that the cases ask, whose speed does not depend on them."""


class Case(NamedTuple):
    command: str
    """Arguments on the command line, or in brackets the name of what has no such form."""
    call: str = ""
    before: str = ""
    """Python that runs before `call` is timed."""
    request: tuple[str, Bodies] | None = None
    trains: bool = False


def one(**body: object) -> Bodies:
    return lambda lines: [body]


def batched(lines: list[str]) -> list[dict[str, Any]]:
    return [{"texts": lines[at : at + BATCH]} for at in range(0, len(lines), BATCH)]


def bulk_parse(suffix: str) -> Case:
    call = f"framevec.parse_file(model, 'log.{suffix}', 'out.{suffix}')"
    return Case(f"parse model --input log.{suffix} -o out.{suffix}", call, MODEL)


SIZES = {"small": Size(300, 500, 4000, 10), "large": Size(10_653, 10_000, 40_000, 1)}
DATA = "data = framevec.read('data.jsonl')"
CASES = [
    Case("demo", trains=True),
    Case("inspect data.jsonl", "framevec.read('data.jsonl')"),
    Case("convert data.jsonl -o out.yml", "framevec.write(data, 'out.yml')", DATA),
    Case("train data.jsonl -o out", "framevec.train(data).save('out')", DATA, trains=True),
    Case(
        "train data.jsonl more.jsonl -o out --from model",
        "framevec.train(data + framevec.read('more.jsonl'), start_from='model')",
        DATA,
        trains=True,
    ),
    Case("compact model -o out-compact", "framevec.compact(model)", MODEL, trains=True),
    Case("audit data.jsonl", "framevec.audit(data)", DATA, trains=True),
    Case("parse model TEXT", "model.parse(text)", WARM, ("parse", one(text=TEXT))),
    Case(
        "parse model --input log.txt --json",
        "[*model.parse_many(lines)]",
        MODEL,
        ("parse", batched),
    ),
    bulk_parse("csv"),
    bulk_parse("parquet"),
    Case("(encode)", "model.encode(lines)", MODEL, ("encode", batched)),
    Case("route router TEXT", "router.route(text)", ROUTER, ("route", one(text=TEXT))),
    Case(
        "route router --input log.txt --json",
        "[*map(router.route, lines)]",
        ROUTER,
        ("route", batched),
    ),
    Case("search model TEXT", "model.search(text)", WARM, ("search", one(text=TEXT))),
    Case(
        "search model FRAME --frame",
        "model.search(Frame.parse(frames[0]))",
        WARM,
        ("search", one(frame=FRAMES[0])),
    ),
    Case(
        "rerank model TEXT FRAME FRAME",
        "model.rerank(text, frames)",
        WARM,
        ("rerank", one(text=TEXT, candidates=FRAMES)),
    ),
    Case("eval model test.jsonl", "framevec.evaluate(model, framevec.read('test.jsonl'))", MODEL),
    Case("index model log.txt -o index", "framevec.index(model, 'log.txt', 'out-index')", MODEL),
    Case(
        "search model TEXT --in index",
        "index.search(text)",
        f"{WARM}; index = framevec.open_index('index', model); index.search('warm')",
        ("search", one(text=TEXT, **{"in": "logs"})),
    ),
    Case("suggest model log.txt -o out.jsonl", "framevec.suggest(model, lines)", MODEL),
    Case(
        "suggest model index -o out.jsonl",
        "framevec.suggest(model, framevec.open_index('index', model))",
        MODEL,
    ),
    Case("map model --index index -o out.html"),
    Case(
        "add edited test.jsonl", "model.add(framevec.read('test.jsonl')); model.save('out')", MODEL
    ),
    Case(
        "remove edited --intent INFORM", "model.remove(intents='INFORM'); model.save('out')", MODEL
    ),
    Case("threshold edited 0.5", "model.threshold = 0.5; model.save('out')", MODEL),
    Case("review findings.jsonl ACCEPTED"),
    Case("fix --dry-run", "framevec.fix('framevec-decisions.jsonl', dry_run=True)"),
    Case(
        "rename INFORM TELL renamed.jsonl --model renamed --yes",
        "framevec.rename('TELL', 'INFORM', 'renamed.jsonl', model='renamed')",
    ),
    Case("words train corpus.txt -o vectors", "words.train('corpus.txt')"),
    Case("words lm corpus.txt -o lm", "words.train_ngrams('corpus.txt')"),
    Case("words score lm TEXT", "lm.score(text)", "lm = words.NgramModel.load('lm')"),
    Case("words similar vectors city", "vectors.similar('city')", VECTORS),
    Case("words analogy vectors he his she", "vectors.analogy('he', 'his', 'she')", VECTORS),
    Case("words eval vectors --analogies analogies.txt", "vectors.eval('analogies.txt')", VECTORS),
    Case("words compare vectors vectors --analogies analogies.txt"),
    Case("words export vectors -o out.bin", "vectors.export('out.bin')", VECTORS),
    Case("words expand data.jsonl vectors", "words.expand(data, vectors)", f"{VECTORS}; {DATA}"),
]


def prepare(data: Path, name: str, size: Size) -> dict[str, list[str]]:
    """Write the inputs here, and give what the commands' words in capitals stand for."""
    import pyarrow.csv
    import pyarrow.parquet

    train, dev, test = splits(data, "sim-r")
    examples = divided(train, size.examples)[0]
    model = kept_model(f"commands-{name}", examples, epochs=size.epochs)
    model.save("model")
    model.save("edited")
    model.save("renamed")
    kept_model("routing-200", logs(data / "tool-calls", "train", 200)).save("router")
    framevec.write(examples, "data.jsonl")
    framevec.write(examples, "renamed.jsonl")
    framevec.write(divided(dev, size.examples // 20)[0], "more.jsonl")
    framevec.write(divided(test, size.examples // 5)[0], "test.jsonl")
    lines = Path(shutil.copy(log_file(data, size.log_lines), "log.txt")).read_text("utf-8")
    table = pyarrow.table({"id": range(size.log_lines), "text": lines.splitlines()})
    pyarrow.csv.write_csv(table, "log.csv")
    pyarrow.parquet.write_table(table, "log.parquet")
    with lzma.open(next((data / "corpus").glob("*.xz"))) as corpus:
        Path("corpus.txt").write_bytes(b"".join(islice(corpus, size.paragraphs)))
    shutil.copy(data / "wordsets" / "questions-words.txt", "analogies.txt")
    doomed = {example.text: example for example in framevec.read("data.jsonl")}.values()
    findings = [
        Finding("leak", each, 1.0, "Planted.", "delete") for each in islice(doomed, FINDINGS)
    ]
    write_findings(findings, "findings.jsonl")
    accepted = [f"--accept={finding.id}" for finding in findings]
    return {"TEXT": [TEXT], "FRAME": FRAMES[:1], "ACCEPTED": accepted}


def in_python(case: Case) -> tuple[float, float]:
    """The call's time, and its process's peak."""
    script = f"{PRELUDE}\n{case.before}\ndef call(): {case.call}\n{TIMING}"
    megabytes = whole_process(sys.executable, "-c", script)[1]
    return float(Path("elapsed").read_text()), megabytes


def peak_megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def serving(model: str = "model") -> Any:
    has_index = model == "model" and Path("index").exists()
    index = ["--index", Path("index").absolute()] if has_index else []
    return running(sys.executable, "-m", "framevec", "serve", Path(model).absolute(), *index)


def over_http(route: str, bodies: Bodies) -> tuple[float, float]:
    """The time of the requests, after one to warm up, and the server's peak."""
    encoded = [*map(json.dumps, bodies(Path("log.txt").read_text("utf-8").splitlines()))]
    with serving("router" if route == "route" else "model") as server, requests.Session() as client:

        def post(body: str) -> None:
            headers = {"Content-Type": "application/json"}
            client.post(f"{server.url}/v1/{route}", body, headers=headers).raise_for_status()

        post(json.dumps(bodies(["warm"])[0]))
        times = (seconds(lambda: [*map(post, encoded)]) for _ in range(BRIEF_REPEATS + 1))
        first = next(times)
        return statistics.median(times) if first < BRIEF_SECONDS else first, peak_megabytes(server)


def measured(case: Case, stand_ins: dict[str, list[str]]) -> list[tuple[float, float] | None]:
    words = [part for word in shlex.split(case.command) for part in stand_ins.get(word, [word])]
    return [
        None if case.command.startswith("(") else framevec_process(*words),
        in_python(case) if case.call else None,
        over_http(*case.request) if case.request else None,
    ]


def cell(figures: tuple[float, float] | None) -> str:
    if figures is None:
        return ""
    elapsed, megabytes = figures
    shown = f"{1000 * elapsed:.2g} ms" if elapsed < 0.09 else f"{elapsed:.{2 + (elapsed > 99)}g} s"
    return f"{shown}, {megabytes:,.0f} MB"


def columns(data: Path, name: str, cases: list[Case], trains: bool) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        stand_ins = prepare(data, name, SIZES[name])
        for case in cases:
            started = time.perf_counter()
            if not case.trains:
                figures = measured(case, stand_ins)
            else:
                measure = (lambda case=case: measured(case, stand_ins)) if trains else None
                figures = kept_result(f"commands-{name}-{CASES.index(case)}", measure)
            print(f"{name}: {case.command}: {time.perf_counter() - started:.1f} s", file=sys.stderr)
            yield [*map(cell, figures)] if figures else ["not run", "", ""]
        with serving() as server:
            yield [cell((server.start_seconds, peak_megabytes(server))), "", ""]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--train", nargs="*", choices=SIZES, default=["small"], help="these sizes")
    parser.add_argument("--only", nargs="+", default=[""], help="the commands that start so")
    options = parser.parse_args()
    cases = [case for case in CASES if case.command.startswith(tuple(options.only))]
    labels = [f"`{case.command.strip('()')}`" for case in cases] + [
        "`serve model`, to its first answer"
    ]
    for name in options.sizes:
        rows = columns(options.data.absolute(), name, cases, name in options.train)
        table = [[label, *row] for row, label in zip(rows, labels, strict=True)]
        print_table([name.capitalize(), "Command line", "Python", "HTTP"], table)


if __name__ == "__main__":
    main()

"""The server beside Rasa's, under long load with model swaps, and its map in a browser.

python -m benchmarks.server rasa MODEL TEXTS RASA_PROGRAM RASA_MODEL
python -m benchmarks.server beside MODEL TEXTS
python -m benchmarks.server soak MODEL TEXTS
python -m benchmarks.server map MODEL LOGS...
"""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import requests
import typer
from playwright.sync_api import sync_playwright

import framevec
from benchmarks.common import framevec_process, print_table
from framevec.server import limits

WRK_SCRIPT = """
local bodies, turn = {}, 0
for line in io.lines("bodies") do bodies[#bodies + 1] = line end
function request()
  turn = turn % #bodies + 1
  return wrk.format("POST", nil, {["Content-Type"] = "application/json"}, bodies[turn])
end
function delay() return PAUSE end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration / 1e6, latency:percentile(50) / 1e3, latency.max / 1e3,
    e.connect + e.read + e.write + e.status + e.timeout)
end
"""
# Frames come no faster than the screen's 60 a second.
ZOOMING = """async (canvas) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const at = { clientX: left + width / 2, clientY: top + height / 2 };
    const started = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 256; frame++) {
        canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: frame & 32 ? 15 : -15 }));
        await new Promise(requestAnimationFrame);
    }
    return 256_000 / (performance.now() - started);
}"""

app = typer.Typer(help=__doc__, add_completion=False)


class Load(NamedTuple):
    requests: float
    seconds: float
    median_ms: float
    longest_ms: float
    failures: float


class Server(NamedTuple):
    process: psutil.Popen
    url: str
    start_seconds: float

    def megabytes(self) -> float:
        family = [self.process, *self.process.children(recursive=True)]
        return sum(member.memory_info().rss for member in family) / 1e6


@contextmanager
def running(*command: object) -> Iterator[Server]:
    """A server, timed from its launch to its first parse."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, started = f"http://127.0.0.1:{port}", time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen(
            [*map(str, command), "--port", str(port)],
            cwd=folder,
            env=os.environ | {"RASA_TELEMETRY_ENABLED": "false"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while not parses(url):
                if process.poll() is not None:
                    sys.exit(f"The server has stopped: {command}")
                time.sleep(0.05)
            yield Server(process, url, time.perf_counter() - started)
        finally:
            process.kill()
            process.wait()


def running_framevec(model: Path):
    return running(sys.executable, "-m", "framevec", "serve", model.absolute())


def parses(url: str) -> bool:
    with suppress(requests.ConnectionError):
        return requests.post(f"{url}/model/parse", json={"text": "hello"}, timeout=120).ok
    return False


@contextmanager
def loading(url: str, texts: Path, connections: int, seconds: int, pause_ms: int = 0):
    """wrk, posting the texts in turn. Gives a function that waits for its result."""
    with tempfile.TemporaryDirectory() as folder:
        bodies = (json.dumps({"text": example.text}) + "\n" for example in framevec.read(texts))
        Path(folder, "bodies").write_text("".join(bodies))
        Path(folder, "post.lua").write_text(WRK_SCRIPT.replace("PAUSE", str(pause_ms)))
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "--timeout=30", "-spost.lua"]
        command = ["wrk", *options, f"{url}/model/parse"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as wrk:
            yield lambda: Load(*map(float, wrk.communicate()[0].splitlines()[-1].split()))


def figures(server: Server, texts: Path) -> tuple[float, ...]:
    loads = []
    for connections, seconds in ((1, 3), (1, 10), (32, 10)):  # The first is a warm-up.
        with loading(server.url, texts, connections, seconds) as result:
            loads.append(result())
    _, alone, crowd = loads
    assert not alone.failures + crowd.failures
    return crowd.requests / crowd.seconds, alone.median_ms, server.start_seconds, server.megabytes()


@app.command()
def rasa(model: Path, texts: Path, rasa_program: Path, rasa_model: Path) -> None:
    with running_framevec(model) as server:
        ours = figures(server, texts)
    options = "--enable-api", "--interface", "127.0.0.1", "--model", rasa_model.absolute()
    with running(rasa_program.absolute(), "run", *options) as server:
        theirs = figures(server, texts)
    names = [
        "Requests a second, 32 connections",
        "Median latency, 1 connection (ms)",
        "From launch to the first parse (s)",
        "Resident memory after the load (MB)",
    ]
    rows = (
        [name, f"{one:,.1f}", f"{other:,.1f}", f"{one / other:.3f}"]
        for name, one, other in zip(names, ours, theirs, strict=True)
    )
    print_table(["", "framevec", "Rasa", "framevec / Rasa"], rows)


@app.command()
def beside(model: Path, texts: Path, seconds: int = 5) -> None:
    """Time short parses alone and beside the largest request, and the work after it is dropped."""
    lines = [example.text for example in framevec.read(texts)]
    long_text = "".join(islice(cycle(" ".join(lines)), limits.TEXT_CHARACTERS))
    count = limits.BODY_BYTES // (len(json.dumps(long_text)) + 10)
    with running_framevec(model) as server, requests.Session() as client:

        def latencies() -> list[str]:
            times, deadline = [], time.perf_counter() + seconds
            for text in cycle(lines):
                if (started := time.perf_counter()) > deadline:
                    break
                client.post(f"{server.url}/model/parse", json={"text": text}).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
                time.sleep(0.01)
            return [f"{ms:.1f}" for ms in np.percentile(times, [50, 99, 100])]

        rows = [["Alone", *latencies()]]
        large = HTTPConnection(server.url.removeprefix("http://"))
        large.request("POST", "/v1/parse", json.dumps({"texts": [long_text] * count}))
        rows.append([f"Beside {count} texts of {len(long_text):,} characters", *latencies()])
        large.close()
        before = sum(server.process.cpu_times()[:2])
        time.sleep(seconds)
        wasted = sum(server.process.cpu_times()[:2]) - before
    print_table(["A short parse (ms)", "Median", "99th percentile", "Longest"], rows)
    print(f"CPU time in the {seconds} s after the large request's client left: {wasted:.2f} s")


@app.command()
def soak(model: Path, texts: Path, seconds: int = 300, swap_every: int = 5) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copytree(model, Path(folder, "model"))
        changing, sizes = framevec.load(path), []
        with running_framevec(path) as server, loading(server.url, texts, 8, seconds, 50) as result:
            for swap in range(seconds // swap_every):
                changing.add([framevec.Example(f"added example {swap}", changing.intents[0])])
                changing.save(path)
                time.sleep(swap_every)
                sizes.append(server.megabytes())
            load, metrics = result(), requests.get(f"{server.url}/metrics", timeout=30).text
    swaps = float(metrics.split("\nframevec_model_swaps_total ")[1].split()[0])
    fifth = len(sizes) // 5
    medians = (statistics.median(sizes[at * fifth :][:fifth]) for at in range(5))
    counts = (f"{n:,.0f}" for n in (load.requests, load.failures, swaps, load.longest_ms))
    print_table(
        ["Requests", "Failed", "Swaps", "Longest wait (ms)", "Memory in each fifth (MB)"],
        [[*counts, ", ".join(f"{size:.0f}" for size in medians)]],
    )


@app.command("map")
def map_(model: Path, logs: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        saved = Path(folder, "map.html")
        options = (f"--logs={path}" for path in logs)
        seconds, megabytes = framevec_process("map", model, "-o", saved, *options)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(saved.as_uri())
        rate = page.locator("canvas").evaluate(ZOOMING)
        points = page.evaluate("JSON.parse(points.textContent).texts.length")
    print_table(
        ["Points", "`framevec map` (s)", "Peak memory (MB)", "Frames a second while zooming"],
        [[f"{points:,}", f"{seconds:.0f}", f"{megabytes:.0f}", f"{rate:.0f}"]],
    )


if __name__ == "__main__":
    app()

import json
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests
from playwright.sync_api import sync_playwright

import framevec
from framevec import Example, Span
from framevec.data import Dataset, Dictionary, Source
from framevec.tasks.auditing.decisions import Decisions
from framevec.tasks.auditing.findings import Finding, write_findings
from framevec.tasks.discovery.suggest import Suggestion

HOSTILE = "</script><script>window.attacked = 1</script><img src=x onerror='window.attacked = 1'>"
HOSTILE_INTENT = "<script>window.attacked = 1</script>"
PIN = "new_pin_change"
NYC = {"start": 10, "end": 13}
LOGS = ["fly me to Oslo", "how do I bake sourdough bread", "서울 날씨 어때", f"log {HOSTILE}"]


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    folder: Path

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=30, **options)

    def post(self, path, body=None, **options):
        return requests.post(self.url + path, json=body, timeout=30, **options)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    @property
    def log(self):
        return (self.folder / "server.log").read_text()


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def serving(folder, *arguments):
    log = folder / "server.log"
    command = [sys.executable, "-m", "framevec", "serve", "--port", "0", *map(str, arguments)]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"http://[\d.]+:\d+(?=,)", log.read_text())

    try:
        yield Server(process, wait_for(address)[0], folder)
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(30)


@pytest.fixture
def eventually():
    return wait_for


@pytest.fixture
def serve(tmp_path):
    """Start a server of this test's own."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(serving(tmp_path, *arguments))


@pytest.fixture(scope="session")
def hostile():
    return Example(HOSTILE, HOSTILE_INTENT)


@pytest.fixture(scope="session")
def project(bot_path, hostile, tmp_path_factory):
    """A folder with the demo bot and a few more examples, logs, findings and suggestions."""
    folder = tmp_path_factory.mktemp("project")
    model = framevec.load(bot_path)
    spaced = Example("begin again from the top", "Default Welcome Intent")
    added = [hostile, spaced, Example("when is your office open", "faq/hours")]
    model.add(Dataset(added, dictionary=Dictionary(duckling=["amount-of-money", "time"])))
    model.save(folder / "bot")
    (folder / "logs.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in LOGS))

    rain = "🌧 will it rain in Oslo"
    mislabelled = [Example(rain, "greet", source=Source("data.jsonl", line)) for line in (1, 2)]
    mended = Example(rain, "weather", (Span("city", start=18, end=22),))
    other = Example(HOSTILE, HOSTILE_INTENT, source=Source("data.jsonl", 3))
    findings = [
        Finding("intent", copy, 0.9, "It reads as weather.", mended) for copy in mislabelled
    ]
    write_findings([*findings, Finding("conflict", other, 0.5, HOSTILE)], folder / "findings.jsonl")

    lines = [Suggestion(f"fly to gate {n}", "book_flight", count=7) for n in range(60)]
    pins = ["reset my pin", "change my pin", "I forgot my pin", "pin a note"]
    for at, text in enumerate(pins):  # Scattered over both pages of the list.
        lines.insert(19 * at + 1, Suggestion(text, PIN, group=PIN, typicality=1 - at / 10))
    lines.append(
        Suggestion(
            "a room in NYC", "new_room", (Span("city", "New York", **NYC),), group="new_room"
        )
    )
    framevec.write(lines, folder / "suggestions.jsonl")
    return folder


@pytest.fixture(scope="session")
def server(project):
    files = [f"--{name}={name}.jsonl" for name in ("logs", "findings", "suggestions")]
    with serving(project, "bot", *files) as running:
        yield running


@pytest.fixture(scope="session")
def locked_server(bot_path, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("locked"), bot_path, "--token", "s3cret") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("These tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def decisions(project):
    """The shared server's decisions, of which there are none at first."""
    path = project / "framevec-decisions.jsonl"
    path.unlink(missing_ok=True)
    return Decisions(path)


@pytest.fixture
def page(browser):
    with checked_tab(browser) as tab:
        yield tab


@pytest.fixture
def phone(browser):
    with checked_tab(browser, viewport={"width": 375, "height": 700}, has_touch=True) as tab:
        yield tab


@contextmanager
def checked_tab(browser, **options):
    """A tab that must end with no error, no script from a text, and nothing from outside."""
    tab = browser.new_page(**options)
    faults, urls = [], []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    tab.on("request", lambda request: urls.append(request.url))
    yield tab
    assert not faults
    assert tab.evaluate("window.attacked") is None
    assert tab.locator("main script, main img").count() == 0
    assert all(url.startswith(("http://127.0.0.1:", "file:", "data:")) for url in urls)
    tab.close()

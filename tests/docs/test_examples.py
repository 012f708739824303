"""The manual's examples run, and print what it shows.

Where a page trains, it gets the session's demo bot. Probabilities are not compared, since they
differ between machines.
"""

import doctest
import gzip
import io
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer

import framevec
from framevec.cli.app import app
from framevec.tasks.evaluation import cross_validation

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FROM_SCRATCH = ["README.md", "docs/tutorial.md"]
GUIDES = "parsing messages context values tools evaluation fixing logs reference"
# These install, serve, train, or need a cluster or real logs. Each has tests of its own.
NOT_RUN = re.compile(r"(pip|curl|framevec (serve|compact)) |.* --(ray|accept) ")
CHECKS = re.compile(r"framevec (audit .*--strict|fix|rename)")
"""They exit with 1 for a finding, or with no terminal to ask on."""

DATA = """nlu:
- intent: book
  examples: |
    - fly to [Rome](town)
    - fly to [Rome](town)
    - a plane to [Lima](city) on [Friday](date)
- intent: greet
  examples: |
    - hello
    - good morning
    - hi there
"""
ADDED = """nlu:
- intent: old_intent
  examples: |
    - can I bring my dog
- intent: book
  examples: |
    - an example that was wrong
"""
LOG = "cancel my trip\nfly to Los Angeles\norder a pizza\n"
FILES = {
    "data/nlu.yml": DATA,
    "test.yml": DATA.replace("book", "book_flight"),
    "new-intent.yml": ADDED,
    "jobs.jsonl": '{"text": "fly to LA", "candidates": ["book_flight(city:to=LA)"]}\n',
    "calls.csv": "id,text\n1,fly to Rome\n",
    **dict.fromkeys(["logs.txt", "logs/sunday.txt", "monday.log"], LOG),
}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(language, code):
    """Each command of a block, with the output that is shown under it."""
    if language == "console":
        return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE)
    found = re.findall(r"^.*<<'END'\n(?:.*\n)*?END$|^(?:.*\\\n)*.+", code, re.MULTILINE)
    return [(command, "") for command in found] if language == "sh" else []


def arguments_of(command):
    """Those after `framevec`, and the file that the output is sent to."""
    words = shlex.split(command.replace("\\\n", ""), comments=True)[1:]
    return (words[:-2], Path(words[-1])) if ">" in words else (words, None)


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags=0):
        want, got = (re.sub(r"\b[01]\.\d+", "P", text) for text in (want, got))
        return super().check_output(want, got, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)


@pytest.fixture
def shell(cli, bot_path, tmp_path, monkeypatch):
    """Run a command of the manual in an empty folder, and give what it prints."""
    for module in framevec, cross_validation:
        monkeypatch.setattr(module, "train", lambda data, **options: framevec.load(bot_path))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "src/framevec/demo", "src/framevec/demo")

    def run(command):
        if NOT_RUN.match(command):
            return ""
        if not command.startswith("framevec "):
            return subprocess.check_output(command, shell=True, text=True)
        monkeypatch.setattr("sys.stdin", io.StringIO("accept\nquit\n"))
        arguments, output = arguments_of(command)
        result = cli(*arguments)
        assert result.code in ((0, 1) if CHECKS.match(command) else (0,)), (command, result.err)
        if output:
            output.write_text(result.out, "utf-8")
        return result.out

    return run


def prepare(bot_path):
    """The files that the guides take for granted."""
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    Path("tuesday.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a hotel in Oslo"}\n'))
    for name in "bot", "other-bot", "new-bot":
        shutil.copytree(bot_path, name)


@pytest.mark.parametrize("page", FROM_SCRATCH + [f"docs/{name}.md" for name in GUIDES.split()])
def test_a_page_runs_from_top_to_bottom(page, shell, bot_path):
    if page not in FROM_SCRATCH:
        prepare(bot_path)
    names = {}
    for language, code in blocks(ROOT / page):
        for command, shown in commands(language, code):
            printed = shell(command)
            assert not shown or Checker().check_output(shown, printed), f"{command}\n{printed}"
        if language == "python" and code.startswith(">>>"):
            session, report = doctest.DocTestParser().get_doctest(code, names, page, page, 0), []
            doctest.DocTestRunner(Checker(), False).run(session, None, report.append, False)
            assert not report, "".join(report)
            names = session.globs
        elif language == "python":
            exec(code, names)


@pytest.mark.parametrize("page", FROM_SCRATCH)
def test_the_data_that_is_shown_is_the_demo_bots(page, bot_file):
    [shown] = [code for language, code in blocks(ROOT / page) if language == "yaml"]
    assert {*shown.splitlines()} <= {*bot_file.read_text("utf-8").splitlines()}


def test_the_table_of_untidy_messages_is_true(bot):
    page = (ROOT / "docs/messages.md").read_text("utf-8")
    rows = re.findall(r"^\| (.*) \| `(\w+\(.*\))` \|$", page, re.MULTILINE)
    assert rows and [(text, str(bot.parse(text).frame)) for text, _ in rows] == rows


def test_every_command_of_every_page_has_real_options():
    root = typer.main.get_command(app)
    for language, code in (block for page in PAGES for block in blocks(page)):
        for line in (line for line, _ in commands(language, code) if line.startswith("framevec ")):
            command, arguments = root, arguments_of(line)[0]
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            command.make_context(line, arguments)  # Exits on an unknown or missing one.


def test_the_command_line_reference_names_every_command():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert not [name for name in typer.main.get_command(app).commands if f"`{name}`" not in page]

"""`index`, killed at each of its steps in turn."""

import json
import subprocess
import sys

import pytest

import framevec

# One process loads the model, and forks a run for each step. That run kills itself before its
# step, where a step is a call that changes a file or the table. Another run finishes its work.
KILLING = """
import itertools, json, os, signal, sys
import faiss, framevec
from framevec.runtime.search.index import shards
from framevec.tasks.bulk import executors
from framevec.tasks.bulk import indexing

STEPS = {"mkdir", "replace", "truncate", "utime", "fsync"}
STEPS |= {"executescript", "executemany", "__exit__"}
executors.BATCH_TEXTS, shards.EXACT_ROWS, shards.SHARD_ROWS = 16, 4, 24
model = framevec.load(sys.argv[1])

def is_step(function):
    owner = type(getattr(function, "__self__", None)).__name__
    return function.__name__ in STEPS and owner in ("module", "Connection")

def run(path, fatal_step=None):
    steps = itertools.count()
    def watch(frame, event, function):
        if event == "c_call" and is_step(function) and next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)
    if not (child := os.fork()):
        sys.setprofile(watch if fatal_step is not None else None)
        framevec.index(model, sys.argv[2:], path)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

assert run("unbroken") == 0
for step in itertools.count():
    if (code := run(f"killed-{step}", step)) == 0:
        break
    assert code == -signal.SIGKILL and run(f"killed-{step}") == 0
print(step)
"""


def test_a_kill_at_any_step_changes_nothing(bot_path, lines, write, contents, tmp_path):
    logs = [write("a.txt", lines[:20] + lines[:5]), write("b.txt", lines[15:32])]
    command = [sys.executable, "-c", KILLING, bot_path, *logs]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    steps, unbroken = json.loads(run.stdout), contents(tmp_path / "unbroken")
    assert steps > 20 and unbroken.keys() >= {"shard-0.faiss", "shard-24.faiss"}
    for step in range(steps):
        assert contents(tmp_path / f"killed-{step}") == unbroken, step


def test_an_unfinished_index_says_so(bot, lines, write, tmp_path, monkeypatch, caplog):
    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr("framevec.tasks.bulk.executors.BATCH_TEXTS", 8)
    with pytest.raises(KeyboardInterrupt):
        framevec.index(bot, write("log.txt", lines[:20]), tmp_path / "index", progress=interrupt)
    assert len(framevec.open_index(tmp_path / "index", bot)) == 8
    assert "has only the first 8 rows of" in caplog.text

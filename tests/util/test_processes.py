import os
import signal
import subprocess
import sys
import time
from operator import truediv

import psutil
import pytest

import framevec
from framevec._util import parallel, processes
from framevec._util.parallel import THREADS_VARIABLE, in_threads, usable_cores
from framevec._util.processes import Processes
from framevec.runtime import pipeline

WORKER = "[__import__('time').sleep(0.01), __import__('os').getpid()][1]"
"""A state for `eval`, which gives the id of the process that runs it."""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv(THREADS_VARIABLE, "2")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def a_worker_of(pool):
    return wait_for(lambda: {*in_threads(lambda _: pool.run(eval, WORKER), "abcd")} - {os.getpid()})


def test_processes_start_under_load_and_end_when_idle(monkeypatch):
    monkeypatch.setattr(processes, "START_SECONDS", 0.05)
    pool = Processes()
    assert {pool.run(eval, WORKER) for _ in range(20)} == {os.getpid()} and not pool._keepers
    worker = a_worker_of(pool).pop()
    monkeypatch.setattr(processes, "IDLE_SECONDS", 0.1)
    wait_for(lambda: not any(keeper.is_alive() for keeper in pool._keepers))
    assert not psutil.pid_exists(worker) and pool.run(eval, WORKER) == os.getpid()


def test_a_call_survives_its_process():
    (pool := Processes()).start(WORKER)
    worker = a_worker_of(pool).pop()
    psutil.Process(worker).kill()
    assert worker not in {*in_threads(lambda _: pool.run(eval, WORKER), range(8))}


def test_an_error_in_a_process_is_raised_here():
    (pool := Processes()).start(6)
    wait_for(lambda: len(pool._free) == 2)
    with pytest.raises(ZeroDivisionError):
        pool.run(truediv, 6, 0)
    assert pool.run(truediv, 6, 2) == 3 and len(pool._free) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_processes_end_with_a_killed_script_which_they_do_not_run_again(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os, signal\nfrom framevec._util.processes import Processes\n"
        f"print('ran', flush=True)\npool = Processes()\npool.start({WORKER!r})\n"
        f"while (worker := pool.run(eval, {WORKER!r})) == os.getpid(): pass\n"
        "print(worker, flush=True)\nos.kill(os.getpid(), signal.SIGKILL)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    ran, worker = done.stdout.split()
    assert (done.returncode, ran) == (-signal.SIGKILL, "ran")
    alive = psutil.process_iter
    wait_for(lambda: all(p.pid != int(worker) or p.status() == "zombie" for p in alive()))


def test_processes_give_the_same_parses_and_vectors(bot_path, monkeypatch):
    monkeypatch.setattr(pipeline, "MANY_TEXTS", 50)
    model = framevec.load(bot_path)
    texts = [example.text for example in model.examples[:100]] + ["", "\ud83d half an emoji"]
    options = {"now": "2027-01-04T09:00", "lookups": {"city": ["Ulm"]}}
    parses, vectors = [model.parse(t, **options) for t in texts], [*map(model.encode, texts)]
    assert [*model.parse_many(texts, **options)] == parses
    wait_for(lambda: len(model.pipeline._processes._free) == 2)
    monkeypatch.setattr(model.pipeline.analyzer, "preprocess", None)
    assert [*model.parse_many(texts, **options)] == parses
    assert (model.encode(texts) == vectors).all()
    assert [*model.parse_many(texts[:3], **options)] == parses[:3]


def test_a_containers_quota_limits_the_cores(monkeypatch):
    import loky.backend.context

    monkeypatch.delenv(THREADS_VARIABLE)
    monkeypatch.setattr(loky.backend.context, "_cpu_count_cgroup", lambda _: 1)
    monkeypatch.setattr(parallel, "_allowed_cores", parallel._allowed_cores.__wrapped__)
    assert usable_cores() == 1


def test_the_number_of_threads_can_be_set(cli, bot_path):
    framevec.set_threads(5)
    assert usable_cores() == 5
    assert cli("parse", bot_path, "hello", "--threads", 3).code == 0 and usable_cores() == 3
    for wrong in (0, -1, 1.5, "many"):
        with pytest.raises(framevec.DataError, match="whole number"):
            framevec.set_threads(wrong)
    framevec.set_threads(None)
    assert usable_cores() == parallel._allowed_cores()

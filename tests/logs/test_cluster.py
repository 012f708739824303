"""A real Ray cluster of two nodes, on loopback."""

import json
import os
import socket
import subprocess
import sys

import pytest

import framevec
from benchmarks.local_cluster import two_nodes
from framevec.data import Dataset, Dictionary

# Small shares make several tasks and rounds out of few lines.
SMALL_SHARES = """
from framevec.cli.app import main
from framevec.tasks.bulk import ray_executor
ray_executor.TASK_TEXTS, ray_executor.BATCH_TASKS_A_CORE = 100, 4
main()
"""


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as running:
        yield running


def run_losing_a_worker(cluster, *arguments):
    command = [
        sys.executable,
        "-c",
        SMALL_SHARES,
        *map(str, arguments),
        "--ray",
        cluster.address,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=cluster.environment, text=True, **pipes) as job:
        cluster.busy_worker(job).kill()
        out, err = job.communicate()
    return subprocess.CompletedProcess(command, job.returncode, out, err)


def test_parse_equals_one_process_though_a_worker_dies(cluster, cli, bot, lines, write, tmp_path):
    bot.add(Dataset(dictionary=Dictionary(regexes={"city": [r"([a-zA-Z]+ ?)+\d{5}"]})))
    bot.save(bot_path := tmp_path / "bot")
    rows = [f'{{"id": {at}, "text": "{line}"}}' for at, line in enumerate(lines[:600])]
    log = write(
        "log.jsonl",
        [
            json.dumps({"text": "word " * 7600}),
            *rows,
            "broken",
            r'{"text": "half an emoji \ud83d"}',
        ],
    )
    arguments = "parse", bot_path, "--input", log, "--json", "--intent", "weather"
    run = run_losing_a_worker(cluster, *arguments)
    assert run.stdout == cli(*arguments).out, run.stderr
    assert (run.returncode, run.stdout.count("\n")) == (2, 603)
    assert json.loads(run.stdout.split("\n")[1])["intent"] == "weather"
    assert "log.jsonl:1: The regex" in run.stderr


def test_index_equals_one_process_though_a_worker_dies(
    cluster, bot, bot_path, lines, write, contents, tmp_path
):
    log = write("log.txt", lines[:500] * 2 + lines[500:900])
    run = run_losing_a_worker(cluster, "index", bot_path, log, "-o", tmp_path / "shared")
    assert run.returncode == 0, run.stderr
    framevec.index(bot, log, tmp_path / "alone")
    assert contents(tmp_path / "shared") == contents(tmp_path / "alone")


def test_an_address_with_no_cluster_is_refused_at_once(cli, bot_path, write):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, cause in [("local", "running Ray cluster"), (closed, "refused")]:
            run = cli("parse", bot_path, "--input", write("log.txt", ["hi"]), "--ray", address)
            assert run.code == 2 and cause in run.err


def test_ray_neither_starts_a_cluster_nor_records_usage(cli, bot_path, write, monkeypatch):
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("It would start a cluster."))
    monkeypatch.setattr(os, "environ", {"RAY_ADDRESS": "local"})
    run = cli("parse", bot_path, "--input", write("log.txt", ["hi"]), "--ray", "auto")
    assert run.code == 2 and "running Ray cluster" in run.err
    from ray._common.usage.usage_lib import usage_stats_enabled

    assert not usage_stats_enabled()

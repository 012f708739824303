import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import benchmarks  # noqa: F401  It switches off the telemetry of libraries and subprocesses.
import framevec
from framevec.cli.app import main

# Two workers share the cores, and a training on one thread gives the same model on any number.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["framevec", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def bot_file():
    return Path(framevec.__file__).parent / "demo" / "travel.yml"


@pytest.fixture(scope="session")
def bot_path(bot_file, tmp_path_factory):
    """The demo bot, trained with the real default encoder. Copy it before changing it."""
    if trained := os.environ.get("FRAMEVEC_TEST_MODEL"):
        return Path(trained)
    path = tmp_path_factory.mktemp("models") / "bot"
    framevec.train(framevec.read(bot_file)).save(path)
    return path


@pytest.fixture
def bot(bot_path):
    return framevec.load(bot_path)

import itertools
import sqlite3
from contextlib import closing

import pytest

CITIES = ["Oslo", "Rome", "Lima", "Cairo", "Boston", "Dallas", "Paris", "Seoul", "Quito", "Perth"]
DAYS = ["today", "tomorrow", "on Friday", "on Monday", "next week"]
WORDINGS = ["fly from {0} to {1} {2}", "a hotel in {0} or {1} {2}", "rain in {0} like {1} {2}?"]


@pytest.fixture(scope="session")
def lines():
    """1,350 distinct ones."""
    choices = itertools.product(DAYS, itertools.permutations(CITIES, 2), WORDINGS)
    return [surface.format(*cities, day) for day, cities, surface in choices]


@pytest.fixture
def write(tmp_path):
    def write_lines(name, lines, mode="w"):
        with (tmp_path / name).open(mode, encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        return tmp_path / name

    return write_lines


@pytest.fixture(scope="session")
def contents():
    def all_that_an_index_holds(path):
        with closing(sqlite3.connect(path / "lines.sqlite")) as table:
            held = {"rows": list(table.iterdump())}
        files = (file for file in path.iterdir() if not file.name.startswith("lines.sqlite"))
        return held | {file.name: file.read_bytes() for file in files}

    return all_that_an_index_holds

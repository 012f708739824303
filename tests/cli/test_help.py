import shlex

import pytest
import typer

from framevec._version import __version__
from framevec.cli.app import app
from framevec.cli.examples import EXAMPLES


def commands(group, *words):
    for name, command in getattr(group, "commands", {}).items():
        yield " ".join([*words, name]), command
        yield from commands(command, *words, name)


COMMANDS = dict(commands(typer.main.get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_that_it_accepts(name):
    assert name in EXAMPLES, "Add the command to framevec/cli/examples.py."
    for example in EXAMPLES[name]:
        assert COMMANDS[name].make_context(name, shlex.split(example)).info_name == name


@pytest.mark.parametrize("name", ["parse", "words", "words train"])
def test_help_shows_examples_and_no_type_for_flags(cli, name):
    shown = cli(*name.split(), "--help").out
    assert f"framevec {name} {EXAMPLES[name][0]}" in shown
    assert "<bool>" not in shown


def test_version(cli):
    run = cli("--version")
    assert (run.code, run.out) == (0, f"framevec {__version__}\n")

"""One rule for every output: never an input, and nobody's work without force."""

import os
import shutil
from pathlib import Path

import pytest

import framevec
from framevec import DataError, Example, words
from framevec._util.outputs import open_output

COMMANDS = {
    "convert data.csv -o": "out.yml",
    "parse BOT --input log.txt -o": "out.csv",
    "suggest BOT log.txt -o": "out.csv",
    "eval BOT data.csv --report": "out.html",
    "map BOT -o": "out.html",
    "words export vectors.txt -o": "out.bin",
    "words lm log.txt -o": "out.arpa",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("text,intent\nhello,greet\nhi there,greet\n")
    Path("log.txt").write_text("can my dog come\nis it sunny in Lima\n")
    Path("vectors.txt").write_text("a 1 2\nb 3 4\n")


@pytest.fixture
def run(cli, bot_path):
    return lambda line: cli(*(bot_path if word == "BOT" else word for word in line.split()))


@pytest.mark.parametrize(("command", "name"), COMMANDS.items())
def test_a_command_replaces_only_its_own_unchanged_output(run, command, name):
    path, line = Path(name), f"{command} {name}"
    path.write_text("mine")
    refusal = run(line)
    assert (refusal.code, path.read_text()) == (2, "mine")
    assert "--force" in refusal.err
    assert run(f"{line} --force").code == 0
    assert path.read_bytes() != b"mine"
    assert run(line).code == 0
    assert len(list(Path().iterdir())) == 4


@pytest.mark.parametrize(
    "line",
    [
        "audit nothing -o data.csv",
        "convert nothing -o data.csv",
        "suggest nothing nothing -o data.csv",
        "parse nothing --input nothing -o data.csv",
        "words export nothing -o log.txt",
    ],
)
def test_the_refusal_comes_before_anything_is_read(run, line):
    assert "--force" in run(line).err


def test_a_place_that_cannot_be_written_is_refused_first(run):
    assert "not a folder that you may write in" in run("audit nothing -o log.txt/found.jsonl").err


def test_an_edit_is_kept_even_if_size_and_time_are_unchanged():
    framevec.write([Example("hello", "greet")], path := Path("out.csv"))
    before = path.stat()
    path.write_bytes(edited := path.read_bytes().replace(b"greet", b"howdy"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(DataError, match="force=True"):
        framevec.write([Example("bye", "leave")], path)
    assert path.read_bytes() == edited


def test_an_edit_during_the_job_is_kept():
    with pytest.raises(DataError), open_output(Path("out.csv"), "parses"):
        Path("out.csv").write_text("mine")
    assert Path("out.csv").read_text() == "mine"


def test_the_output_of_another_command_is_kept(run, bot):
    assert run("convert data.csv -o nlu.yml").code == 0
    assert run("suggest BOT log.txt -o nlu.yml").code == 2
    with pytest.raises(DataError):
        framevec.write(framevec.suggest(bot, ["can my dog come"]), "nlu.yml")
    assert framevec.read("nlu.yml").intents == ["greet"]


def test_an_empty_file_holds_no_work(run):
    Path("out.jsonl").touch()
    assert run("convert data.csv -o out.jsonl").code == 0


@pytest.mark.parametrize(
    "line",
    [
        "convert data.csv -o data.csv",
        "convert data.csv -o soft.csv",
        "convert data.csv -o hard.csv",
        "convert . -o data.csv",
        "convert folder -o data.csv",
        "audit folder -o data.csv",
        "parse BOT --input folder -o data.csv",
        "suggest BOT folder -o data.csv",
        "words export vectors.txt -o vectors.txt",
    ],
)
def test_an_input_is_never_replaced(run, line):
    Path("soft.csv").symlink_to("data.csv")
    Path("hard.csv").hardlink_to("data.csv")
    Path("folder").mkdir()
    Path("folder/loop").symlink_to(".")
    Path("folder/linked.csv").symlink_to("../data.csv")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    refusal = run(f"{line} --force")
    assert refusal.code == 2 and "input" in refusal.err
    assert before == {path: path.read_bytes() for path in before}


def test_python_follows_the_same_rule(bot):
    writers = {
        "a.jsonl": lambda path, **force: framevec.write([Example("hi", "greet")], path, **force),
        "b.jsonl": lambda path, **force: framevec.parse_file(bot, "log.txt", path, **force),
        "c.txt": words.WordVectors.load("vectors.txt").export,
        "d.arpa": words.train_ngrams("log.txt").save,
    }
    for name, write in writers.items():
        Path(name).write_text("mine")
        with pytest.raises(DataError, match="force=True"):
            write(name)
        write(name, force=True)
        write(name)
    with pytest.raises(DataError, match="is an input"):
        framevec.write(framevec.read("data.csv"), "data.csv", force=True)


@pytest.mark.parametrize("command", ["demo", "compact BOT"])
def test_a_trained_model_is_not_replaced_by_another_command(run, bot_path, command):
    shutil.copytree(bot_path, "mine")
    refusal = run(f"{command} -o mine")
    assert refusal.code == 2 and "--force" in refusal.err

"""Folders of logs, logs that give nothing, and texts that the model cannot take."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import framevec
from framevec import DataError
from framevec.formats.logs.opening import read_logs
from framevec.runtime.pipeline import Pipeline


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


def counts(path, bot):
    return {entry.parse.text: entry.times for entry in framevec.open_index(path, bot)}


def test_other_files_do_not_change_how_a_folder_is_read(bot, folder, write, tmp_path, caplog):
    write("logs/a.log", ["hello", "thanks"])
    framevec.index(bot, folder, index := tmp_path / "index")
    for name in ("README.md", "README", "notes.md", "chart.png", "config.yml"):
        write(f"logs/{name}", ["# About these logs"])
    assert framevec.index(bot, folder, index).repeats == 0
    assert "Not read as logs" in caplog.text and "chart.png" in caplog.text
    write("logs/b.log", ["hello"])
    write("logs/nlu.yml", ["nlu:", "- intent: bye", "  examples: |", "    - see you"])
    framevec.index(bot, [folder, folder / "b.log"], index)
    assert counts(index, bot) == {"hello": 2, "thanks": 1, "see you": 1}


def test_a_folder_that_becomes_one_data_set_is_not_counted_again(bot, folder, write, tmp_path):
    write("logs/a.csv", ["text", "hello"])
    framevec.index(bot, folder, index := tmp_path / "index")
    write("logs/seq.in", ["thanks"])
    write("logs/label", ["thank"])
    with pytest.raises(DataError, match="would count twice"):
        framevec.index(bot, folder, index)
    assert counts(index, bot) == {"hello": 1}


def test_parse_keeps_the_columns_of_every_log_in_a_folder(cli, bot_path, folder, write):
    write("logs/a.csv", ["id,text", "1,hello"])
    pq.write_table(pa.table({"query": ["thanks"], "user": [7]}), folder / "b.parquet")
    first, second = cli("parse", bot_path, "--input", folder, "--json").records
    assert (first["id"], second["user"], second["intent"]) == ("1", 7, "thank")


def test_any_format_gives_its_texts_in_one_language(folder, write, caplog):
    rows = {
        "text": ["hello", "hallo", " "],
        "Lang": ["en-GB", "de", "en"],
        "split": ["Test", "", ""],
    }
    pq.write_table(pa.table(rows), folder / "a.parquet")
    write("logs/b.jsonl", ['{"text": "thanks"}', "broken"])
    tagged = write("c.txt", ["to O", "Rome B-city"])
    found = [(e.text, e.source.line) for e in read_logs([folder, tagged], language="en")]
    assert found == [("hello", 1), ("thanks", 1), ("to Rome", 1)]
    assert [e.split for e in read_logs([folder])] == ["test", None, None]
    assert "b.jsonl:2" in caplog.text
    with pytest.raises(DataError, match="Unknown language 'fr'"):
        list(read_logs([folder / "a.parquet"], language="fr"))


@pytest.mark.parametrize("name", ["log.txt", "log.csv", "log.jsonl", "log.json"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_log_with_no_readable_row_is_refused(bot, write, tmp_path, name, encoding):
    content = '{"text": "hello"}\n' * 2 if "json" in name else "text\nhello\n"
    (log := tmp_path / name).write_text(content, encoding)
    with pytest.raises(DataError, match="UTF-8"):
        framevec.index(bot, [write("good.txt", ["hi"]), log], tmp_path / "index")
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize(
    ("name", "rows"), [("a.txt", []), ("a.csv", ["id,text"]), ("a.jsonl", ['{"text": null}'])]
)
def test_a_log_with_no_text_is_named(cli, bot_path, write, tmp_path, name, rows):
    log = write(name, rows)
    assert f"{name} holds no texts" in cli("index", bot_path, log, "-o", tmp_path / "index").err
    with pytest.raises(DataError, match="There are no texts"):
        list(read_logs([log]))


def test_an_empty_input_to_parse_is_named(cli, bot_path, write, folder):
    assert "no rows" in cli("parse", bot_path, "--input", write("a.txt", [])).err
    assert "no logs in" in cli("parse", bot_path, "--input", folder).err


def test_a_text_that_fails_is_one_bad_row(cli, bot, bot_path, lines, write, tmp_path, monkeypatch):
    parse_of = Pipeline.parse_of

    def failing(pipeline, analysis):
        if (parse := parse_of(pipeline, analysis)).text == "slow":
            raise DataError("The regex took too long.")
        return parse

    monkeypatch.setattr(Pipeline, "parse_of", failing)
    texts = [*lines[:20], "slow", *lines[20:40], "slow", lines[0]]
    log, output = write("log.txt", texts), tmp_path / "out.jsonl"
    run = cli("parse", bot_path, "--input", log, "-o", output)
    records = [*map(json.loads, output.read_text().splitlines())]
    assert run.code == 2 and [record["text"] for record in records] == texts
    assert [record.get("error") for record in records if not record["intent"]] == [
        f"{log}:{line}: The regex took too long." for line in (21, 42)
    ]
    done = framevec.index(bot, log, tmp_path / "index")
    assert (done.new, done.repeats, done.bad) == (40, 1, 2)
    index = framevec.open_index(tmp_path / "index", bot)
    hit = index.search(lines[39], k=1)[0]
    assert (hit.text, hit.source.line, index.search(lines[0])[0].count) == (lines[39], 41, 2)


def test_a_bad_option_is_not_blamed_on_the_rows(cli, bot_path, write):
    run = cli("parse", bot_path, "--input", write("log.txt", ["hi"]), "--nbest", 1000, "--json")
    assert (run.code, run.out) == (2, "")

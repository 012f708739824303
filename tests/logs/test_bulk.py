import csv
import datetime
import gzip
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import framevec
from framevec.formats.logs import parquet
from framevec.tasks.bulk import executors

TRIP = "fly from Dallas to Rome"


def table_in(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def test_records_keep_their_order_and_their_other_keys(cli, bot, bot_path, write, monkeypatch):
    monkeypatch.setattr(executors, "BATCH_TEXTS", 2)
    given = [
        {"id": 1, "utterance": TRIP, "intent": "gold", "meta": {"tags": [1.5, None]}},
        {"id": 2},
        {"id": 3, "utterance": ["a list"]},
        {"id": 4, "utterance": None},
        {"id": 5, "Utterance": "hello"},
    ]
    rows = [*map(json.dumps, given)]
    log = write("log.jsonl", [*rows[:2], '{"id": 9, "utter', "", *rows[2:]])
    run = cli("parse", bot_path, "--input", log, "--json")
    own = {"id": 1, "utterance": TRIP, "input_intent": "gold", "meta": {"tags": [1.5, None]}}
    assert run.records[0] == bot.parse(TRIP).to_json() | own
    assert [record.get("id") for record in run.records] == [1, 2, None, 3, 4, 5]
    errors = [record.get("error", "").removeprefix(str(log))[:3] for record in run.records]
    assert errors == ["", ":2:", ":3:", ":5:", "", ""]
    assert (run.records[2]["rest"], run.records[5]["intent"]) == ('{"id": 9, "utter', "greet")
    assert run.code == 2 and "log.jsonl:3: broken JSON" in run.err
    assert "log.jsonl:3: broken JSON" in cli("parse", bot_path, "--input", log).out


def test_a_table_keeps_its_columns_and_runs_no_formula(bot, write, tmp_path):
    rows = ["Calls", "", "=id;Text;change", f"1;{TRIP};-2.5", '2;"open;x', "3;=1+1;@cmd", "4;;-1+1"]
    parsed = framevec.parse_file(bot, write("log.csv", rows), tmp_path / "out.tsv", nbest=2)
    first, broken, formula, empty = table_in(tmp_path / "out.tsv", delimiter="\t")
    assert parsed == (4, 1)
    assert list(first)[:5] == ["'=id", "Text", "change", "intent", "confidence"]
    assert (first["change"], first["frame"]) == ("-2.5", str(bot.parse(TRIP).frame))
    assert json.loads(first["slots"]) == bot.parse(TRIP).to_json()["slots"]
    assert json.loads(first["nbest"]) == [each.to_json() for each in bot.nbest(TRIP, 2)]
    assert broken["rest"] == '2;"open;x' and "log.csv:5: broken CSV" in broken["error"]
    assert (formula["Text"], formula["change"], empty["change"]) == ("'=1+1", "'@cmd", "'-1+1")


def test_keys_that_come_late_are_kept_in_a_table(bot, write, tmp_path, monkeypatch):
    monkeypatch.setattr("framevec.formats.logs.detection.HEAD_RECORDS", 1)
    log = write("log.jsonl", ['{"text": "hi", "n": 1}', r'{"text": "to \ud83d", "late": true}'])
    for name in ("out.csv", "out.parquet"):
        framevec.parse_file(bot, log, tmp_path / name)
    for rows in (
        table_in(tmp_path / "out.csv"),
        pq.read_table(tmp_path / "out.parquet").to_pylist(),
    ):
        assert (rows[0]["n"], rows[1]["text"], rows[1]["rest"]) == ("1", "to ?", '{"late": true}')


def test_parquet_keeps_its_types(cli, bot, bot_path, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", 2)
    given = pa.table(
        {
            "at": pa.array([1, 2, 3, 4, 5], pa.timestamp("ns")),
            "Query": [TRIP.encode(), None, b"caf\xe9", b"hello", b"thanks"],
            "day": [datetime.date(2024, 2, 29)] * 5,
            "score": [float("nan"), 1.0, None, 2.0, 3.0],
            "intent": pa.array(["a"] * 5).dictionary_encode(),
        }
    )
    pq.write_table(given, log := tmp_path / "log.parquet", row_group_size=3)
    run = cli("parse", bot_path, "--input", log, "-o", tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    assert run.code == 2 and "log.parquet:3: byte 4 is not UTF-8" in run.err
    assert written.select(range(3)).equals(given.select(range(3)))
    assert written.schema.field("input_intent").type == given.schema.field("intent").type
    assert written["intent"].to_pylist() == ["book_flight", None, None, "greet", "thank"]
    assert written["slots"][0][1]["value"].as_py() == "Rome"

    first = cli("parse", bot_path, "--input", log, "--json").records[0]
    assert (first["text"], first["day"], first["score"]) == (TRIP, "2024-02-29", None)
    assert framevec.index(bot, log, tmp_path / "index").lines == 3


def test_tables_hold_every_field_of_a_parse(bot, write, tmp_path):
    def filled(value):
        if isinstance(value, dict):
            return {key: filled(each) for key, each in value.items() if each is not None}
        return [*map(filled, value)] if isinstance(value, list) else value

    parse = bot.parse(TRIP).to_json()
    del parse["ranking"], parse["familiarity"]
    for name in ("out.csv", "out.parquet"):
        framevec.parse_file(bot, write("log.txt", [TRIP]), tmp_path / name)
    [row] = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert {key: filled(row[key]) for key in parse} == filled(parse)
    [row] = table_in(tmp_path / "out.csv")
    assert json.loads(row["requests"]) == parse["requests"]
    assert (float(row["frame_confidence"]), row["negated"]) == (parse["frame_confidence"], "false")


def test_gzip_in_and_out(bot, tmp_path):
    (tmp_path / "log.txt.gz").write_bytes(gzip.compress(b"hello\n\nthanks\n"))
    framevec.parse_file(bot, tmp_path / "log.txt.gz", tmp_path / "out.jsonl.gz")
    written = gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).splitlines()
    assert [*map(json.loads, written)] == [bot.parse(t).to_json() for t in ("hello", "", "thanks")]


def test_a_text_past_the_limit_is_a_bad_row(bot, write, tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "MAX_CHARACTERS", 10)
    framevec.parse_file(bot, write("log.txt", [TRIP, "hello"]), tmp_path / "out.csv")
    long, short = table_in(tmp_path / "out.csv")
    assert (long["text"], short["intent"]) == (TRIP, "greet") and "the limit is 10" in long["error"]


def test_an_endless_pipe_gets_answers(bot_path):
    command = [sys.executable, "-m", "framevec", "parse", bot_path, "--input", "-", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as job:
        job.stdin.write('{"text": "hello", "id": 7}\n' * 600)
        job.stdin.flush()
        first = json.loads(job.stdout.readline())
        job.kill()
    assert (first["intent"], first["id"]) == ("greet", 7)


@pytest.mark.parametrize(
    ("name", "content", "output", "cause"),
    [
        ("log.csv", b"text\nhi\n", "log.csv", "is an input"),
        ("log.csv", b"text\nhi\n", "out.xlsx", "gives no format"),
        ("log.csv", "text\nhi\n".encode("utf-16"), "out.csv", "may be in UTF-16"),
        ("log.jsonl", b'{"a": "hi"}\n{"a": "ho"}\n', "out.csv", "--text-column"),
        ("log.parquet", b"text\nhi\n", "out.csv", "cannot read it as Parquet"),
        ("log.txt.gz", gzip.compress(b"hi\n" * 200_000)[:-200], "out.csv", "gzip file is damaged"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_file_that_cannot_be_read_leaves_no_output(
    cli, bot_path, tmp_path, monkeypatch, name, content, output, cause
):
    monkeypatch.setattr(executors, "BATCH_TEXTS", 10**6)
    (tmp_path / name).write_bytes(content)
    run = cli("parse", bot_path, "--input", tmp_path / name, "-o", tmp_path / output)
    assert run.code == 2 and cause in run.err
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {name: content}

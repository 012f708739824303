import json
import re
import shutil
from datetime import date, timedelta

import pytest

import framevec
from framevec import Example
from framevec.cli import demo

TRIP = "fly from Dallas to Rome"


@pytest.fixture
def tests_file(tmp_path):
    examples = [
        Example("will it rain", "weather"),
        Example("thanks a bunch", "thank"),
        Example("hello <script>alert(1)</script>", "<b>bold</b>"),
    ]
    framevec.write(examples, tmp_path / "tests.jsonl")
    return tmp_path / "tests.jsonl"


def test_parse_gives_the_documented_record(cli, bot_path):
    [record] = cli("parse", bot_path, TRIP, "--json", "--explain", "--nbest", 2).records
    assert record.keys() >= {"text", "intent", "confidence", "in_scope", "slots", "ranking"}
    expected = {"name": "city", "value": "Rome", "role": "to", "start": 19, "end": 23}
    assert record["slots"][1] == expected | {"confidence": pytest.approx(1, abs=0.1)}
    assert record["nbest"][0]["frame"] == "book_flight(city:from=Dallas, city:to=Rome)"
    assert record["neighbours"][0]["source"]["file"].endswith("travel.yml")


def test_parse_answers_every_line_of_a_file(cli, bot_path, tmp_path):
    (lines := tmp_path / "lines.txt").write_bytes("\ufeffhello\r\n\r\nthanks 🙏".encode())
    records = cli("parse", bot_path, "--input", lines, "--json").records
    assert [(r["text"], r["intent"]) for r in records] == [
        ("hello", "greet"),
        ("", None),
        ("thanks 🙏", "thank"),
    ]


def test_parse_takes_the_texts_of_a_data_file(cli, bot_path, tests_file):
    assert (
        cli("parse", bot_path, "--input", tests_file, "--json").records[0]["text"] == "will it rain"
    )


def test_text_cannot_steer_the_terminal(cli, bot_path):
    assert "[red]hi\\x1b[2J" in cli("parse", bot_path, "[red]hi\x1b[2J").out


def test_search(cli, bot_path):
    by_frame = cli("search", bot_path, "weather(date)", "--frame", "-k", 2, "--json").records
    assert [[slot["name"] for slot in hit["slots"]] for hit in by_frame] == [["date"], ["date"]]
    assert (
        "weather(city=" in cli("search", bot_path, "is it raining", "--plus", "city", "-k", 1).out
    )


def test_rerank(cli, bot_path, tmp_path):
    frames = ["book_flight(city:to=Dallas, city:from=Rome)", "book_flight(city:from, city:to)"]
    (jobs := tmp_path / "jobs.jsonl").write_text(json.dumps({"text": TRIP, "candidates": frames}))
    [record] = cli("rerank", bot_path, "--input", jobs).records
    assert [ranked["index"] for ranked in record["ranking"]] == [1, 0]
    assert cli("rerank", bot_path, TRIP, *frames, "--json").records == [record]
    jobs.write_text('\n{"text": "hi", "candidates": ["a("]}')
    assert "jobs.jsonl:2: Cannot read the frame" in cli("rerank", bot_path, "--input", jobs).err


def test_eval_and_its_report(cli, bot_path, tests_file, tmp_path):
    run = cli("eval", bot_path, tests_file, "--json", "--report", tmp_path / "report.html")
    assert run.records[0]["intent_accuracy"] == pytest.approx(2 / 3)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>bold" not in page
    assert "<polyline" in page and "<rect" in page and "http" not in page.replace("http-equiv", "")
    assert "p_value" in cli("eval", bot_path, tests_file, "--against", bot_path).out


def test_a_baseline_catches_a_regression(cli, bot_path, tests_file, tmp_path):
    (old := tmp_path / "old.json").write_text(cli("eval", bot_path, tests_file, "--json").out)
    model = shutil.copytree(bot_path, tmp_path / "bot")
    assert cli("eval", model, tests_file, "--baseline", old).code == 0
    assert cli("remove", model, "--intent", "thank").code == 0
    worse = cli("eval", model, tests_file, "--baseline", old, "--json")
    assert worse.code == 1
    assert [broke["text"] for broke in worse.records[0]["broke"]] == ["thanks a bunch"]
    assert "<b>bold</b>" in cli("add", model, tests_file).err
    assert cli("eval", model, tests_file, "--baseline", old).code == 0


def test_train_and_cross_validate(cli, bot_file, tests_file, tmp_path):
    run = cli("train", bot_file, "-o", tmp_path / "m", "--epochs", 0.5, "--dev", tests_file)
    assert "246 examples" in run.err and "intent accuracy" in run.out
    assert framevec.load(tmp_path / "m").parse("will it rain").intent == "weather"
    folds = cli(
        "eval", tests_file, "--folds", 3, "--effort", "quick", "--text-reader", "lstm", "--json"
    )
    # Each intent has one example, so a model that had seen it would be right.
    assert (folds.records[0]["utterances"], folds.records[0]["intent_accuracy"]) == (3, 0)


def test_the_demo(cli, bot, monkeypatch):
    monkeypatch.setattr(demo.framevec, "train", lambda data, progress: bot)  # It is this model.
    shown = cli("demo").out
    assert "book_flight(city:to=Oslo, city:from=Lisbon, date=Friday)" in shown
    assert f"tomorrow → {date.today() + timedelta(1)}  three → 3" in shown
    assert "Boston\n  book_flight(city:to=Boston)" in shown
    assert re.search(r"cancel_booking\(\) .* negated", shown)
    assert re.search(r"book_hotel\(city=Oslo\).*\n  weather\(city=Lima, date=tomorrow\)", shown)
    before, after = shown.split("Add an intent")
    assert "Search by frame" in before and "out of scope" in before
    assert "pet_policy()" in after and "out of scope" not in after


def test_bad_input_exits_2_with_its_cause(cli, bot_path, bot_file, tmp_path):
    (latin := tmp_path / "latin.txt").write_bytes(b"hello\ncaf\xe9")
    for arguments, cause in [
        (["parse", tmp_path / "none", "hi"], "no such folder"),
        (["parse", bot_path], "Give texts"),
        (["parse", bot_path, "--input", latin], "latin.txt:2: byte 4 is not UTF-8"),
        (["search", bot_path, "weather(cty)", "--frame"], "Did you mean 'city'"),
        (["search", bot_path, " "], "empty"),
        (["train", bot_file, "-o", tmp_path], "not a framevec model"),
        (["eval", bot_path, bot_file, "--baseline", latin], "not the output"),
    ]:
        run = cli(*arguments)
        assert run.code == 2 and cause in run.err


def test_a_missing_extra_gives_the_install_line(cli, bot_file, tmp_path, monkeypatch):
    monkeypatch.setattr("framevec._util.errors.find_spec", lambda name: None)
    assert 'pip install "framevec[train]"' in cli("train", bot_file, "-o", tmp_path / "m").err

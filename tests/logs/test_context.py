"""`parse` with a context gives what `Model.parse` gives, for texts and for logs."""

import json
from datetime import datetime

import pyarrow.parquet as pq
import pytest

import framevec
from framevec.data import Dataset, Dictionary

TEXT = "fly to the windy city tomorrow"
LOOKUPS = {"city": {"the windy city": "ORD"}}


@pytest.fixture
def typed(bot, tmp_path):
    bot.add(Dataset(dictionary=Dictionary(types={"date": "date"})))
    bot.save(tmp_path / "bot")
    return tmp_path / "bot"


def test_every_way_to_parse_takes_the_context(cli, bot, typed, write, tmp_path):
    context = {"expect": ["city:to"], "lookups": LOOKUPS, "intents": ["book_flight", "greet"]}
    expected = bot.parse(TEXT, now=datetime(2020, 2, 28, 9), **context).to_json()
    city, day = expected["slots"]
    assert (city["value"], day["resolved"]["value"]) == ("ORD", "2020-02-29")
    options = [
        "--now",
        "2020-02-28T09:00",
        "--expect",
        "city:to",
        "--intent",
        "book_flight",
        "--intent",
        "greet",
    ]
    command = "parse", typed, *options, "--lookups", write("names.json", [json.dumps(LOOKUPS)])
    log = write("log.txt", [TEXT])
    assert cli(*command, TEXT, "--json").records == [expected]
    assert cli(*command, "--input", log, "--json").records == [expected]
    assert cli(*command, "--input", log, "-o", tmp_path / "out.parquet").code == 0
    [slots] = pq.read_table(tmp_path / "out.parquet")["slots"].to_pylist()
    assert (slots[0]["value"], json.loads(slots[1]["resolved"])) == ("ORD", day["resolved"])


def test_an_index_keeps_typed_values(bot, typed, write, tmp_path):
    text = "fly to Rome tomorrow"
    framevec.index(bot, write("log.txt", [text]), tmp_path / "index")
    [hit] = framevec.open_index(tmp_path / "index", bot).search(text)
    assert hit.slots[-1].resolved
    assert hit.to_json()["slots"] == bot.parse(text).to_json()["slots"]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--now", "noonish", "noonish"),
        ("--expect", "town", "Unknown slot"),
        ("--intent", "gret", "Did you mean 'greet'"),
        ("--lookups", '["Oslo"]', "names.json: expected a JSON object"),
        ("--lookups", '{"city": [}', "names.json:1"),
    ],
)
def test_a_bad_context_fails_before_any_row(cli, bot_path, write, option, value, cause):
    value = write("names.json", [value]) if option == "--lookups" else value
    run = cli("parse", bot_path, "--input", write("log.txt", ["hi"]), option, value)
    assert (run.code, run.out) == (2, "") and cause in run.err

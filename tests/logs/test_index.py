import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import faiss
import numpy as np
import pytest

import framevec
from framevec import DataError, Example, Frame, ModelError, Slot
from framevec.data import Source
from framevec.runtime.search.index import index as search
from framevec.runtime.search.index import shards
from framevec.tasks.bulk import executors


@pytest.fixture(scope="module")
def large(bot_path, lines, tmp_path_factory):
    """An index with two shards, and rows that neither covers."""
    folder, bot = tmp_path_factory.mktemp("large"), framevec.load(bot_path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "EXACT_ROWS", 100)
        patch.setattr(shards, "SHARD_ROWS", 700)
        patch.setattr(search, "SHORTLIST", 40)
        for count in (300, 1300, 1350):
            (folder / "log.txt").write_text("".join(f"{line}\n" for line in lines[:count]))
            framevec.index(bot, folder / "log.txt", folder / "index")
        yield framevec.open_index(folder / "index", bot)


def test_hits_give_file_line_count_and_labels(cli, bot_path, write, tmp_path):
    first = write("a.log", ["hello", "", "fly from Dallas to Rome", "will it rain", "hello"])
    second = write(
        "b.csv", ["id;Message", "1;will it rain", "2;a hotel in Oslo;surplus", "3;hello"]
    )
    run = cli("index", bot_path, first, second, "-o", tmp_path / "index", "--json")
    assert run.records == [{"new": 3, "repeats": 3, "earlier": 0, "bad": 1, "lines": 3}]
    assert "b.csv:3: the row has more cells" in run.err

    def best(*query):
        return cli("search", bot_path, *query, "--in", tmp_path / "index", "--json").records[0]

    hit = best("book_flight(city:to=Rome)", "--frame")
    assert (hit["source"], hit["count"]) == ({"file": str(first), "line": 3}, 1)
    assert [hit["text"][slot["start"] : slot["end"]] for slot in hit["slots"]] == ["Dallas", "Rome"]
    assert (best("hi there")["text"], best("hi there")["count"]) == ("hello", 3)
    assert "will it rain" in cli("search", bot_path, "rain", "--in", tmp_path / "index").out


def test_a_small_index_ranks_as_the_vectors_do(bot, lines, write, tmp_path):
    texts = [*lines[:60], "half an emoji \ud83d", "서울 날씨"]
    log = write("log.jsonl", [json.dumps({"text": text}) for text in texts])
    framevec.index(bot, log, tmp_path / "index")
    index, frame = framevec.open_index(tmp_path / "index", bot), Frame.parse("weather(city=Oslo)")
    hits = index.search(frame, k=1000)
    scores = dict(zip(texts, bot.encode(texts) @ bot.encode(frame), strict=True))
    assert {hit.text: hit.score for hit in hits} == pytest.approx(scores, abs=1e-3)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert all(hit.frame == bot.parse(hit.text).frame for hit in hits)
    assert index.search("a hotel", plus=[Slot("city", "Lima")], k=1)[0].text.count("Lima") == 1
    parses = [replace(parse, ranking=parse.ranking[:2]) for parse in bot.parse_many(texts)]
    assert [entry.parse.to_json() for entry in index] == [parse.to_json() for parse in parses]
    for query, k in [(" ", 1), ("hotel", 0), (7, 1)]:
        with pytest.raises(DataError):
            index.search(query, k)


def test_each_request_of_a_line_is_kept(bot, write, tmp_path, monkeypatch):
    first, second = bot.parse("fly to Rome"), bot.parse("rain in Oslo")
    other = replace(second.requests[0], negated=True, in_scope=False)
    both = replace(first, requests=(*first.requests, other), ranking=first.ranking[:2])
    monkeypatch.setattr(bot.pipeline, "parse_of", lambda _: both)
    framevec.index(bot, write("log.txt", [both.text]), tmp_path / "index")
    [entry] = framevec.open_index(tmp_path / "index", bot)
    assert entry.parse == both and entry.parse.to_json() == both.to_json()


def test_repeats_are_read_once(bot, lines, write, tmp_path, monkeypatch):
    monkeypatch.setattr(executors, "BATCH_TEXTS", 7)
    read, each = [], bot.pipeline.map
    spy = lambda how, texts, *rest: read.extend(texts) or each(how, texts, *rest)  # noqa: E731
    monkeypatch.setattr(bot.pipeline, "map", spy)
    framevec.index(bot, write("log.txt", lines[:5] * 4 + lines[:9]), tmp_path / "index")
    assert read == lines[:9]
    assert [e.times for e in framevec.open_index(tmp_path / "index", bot)] == [5] * 5 + [1] * 4


def test_appending_gives_what_one_run_gives(bot, lines, write, contents, tmp_path):
    log = write("log.txt", lines[:20])
    framevec.index(bot, log, tmp_path / "grown")
    write("log.txt", lines[10:30], "a")
    logs = [log, write("more.txt", lines[25:40])]
    done = framevec.index(bot, logs, tmp_path / "grown")
    assert (done.earlier, done.new, done.repeats, done.lines) == (20, 20, 15, 40)
    assert framevec.index(bot, logs, tmp_path / "grown").new == 0
    framevec.index(bot, logs, tmp_path / "whole")
    assert contents(tmp_path / "grown") == contents(tmp_path / "whole")


def test_a_line_that_was_half_written_is_read_again(bot, tmp_path):
    content = '{"text": "hello"}\n{"text": "thanks a lot"}\n{"text": "bye"}\n'
    for end in (30, len(content), len(content)):
        (tmp_path / "log.jsonl").write_text(content[:end])
        framevec.index(bot, tmp_path / "log.jsonl", tmp_path / "index")
    found = [(e.parse.text, e.times) for e in framevec.open_index(tmp_path / "index", bot)]
    assert found == [("hello", 1), ("thanks a lot", 1), ("bye", 1)]


def test_a_log_that_was_replaced_is_refused(bot, lines, write, contents, tmp_path):
    framevec.index(bot, write("log.txt", lines[:20]), tmp_path / "index")
    before = contents(tmp_path / "index")
    for replacement in (lines[1:40], lines[:19], [*lines[:19], "other"]):
        with pytest.raises(DataError, match="has changed within the 20 rows"):
            framevec.index(bot, write("log.txt", replacement), tmp_path / "index")
    assert contents(tmp_path / "index") == before


def test_a_folder_of_logs_and_a_bot_s_data(bot, bot_file, write, tmp_path):
    (tmp_path / "logs").mkdir()
    write("logs/app.log.1", ["hello"])
    write("logs/app.jsonl", ['{"message": "thanks"}'])
    framevec.index(bot, [tmp_path / "logs", bot_file], tmp_path / "index")
    entries = list(framevec.open_index(tmp_path / "index", bot))
    assert entries[0].source == Source(str(tmp_path / "logs/app.jsonl"), 1)
    assert {entry.parse.text for entry in entries} >= {e.text for e in framevec.read(bot_file)}


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: model.add([Example("feed my cat", "pets")]),
        lambda model: model.remove(intents=["thank"]),
        lambda model: setattr(model, "threshold", 0.99),
    ],
)
def test_an_index_outlives_an_edit(bot, bot_path, lines, write, tmp_path, monkeypatch, edit):
    def answers(name, model):
        index = framevec.open_index(tmp_path / name, model)
        queries = ["feed the cat", "thanks", lines[25], Frame.parse("weather(city=Oslo)")]
        hits = [hit for query in queries for hit in index.search(query, k=1)]
        return [(h.text, h.frame, h.in_scope, round(h.confidence, 4)) for h in hits]

    monkeypatch.setattr(search, "REANALYSED", 3)
    logs = [
        write("a.txt", [*lines[:20], "thanks a lot"]),
        write("b.txt", ["feed a cat", lines[25]]),
    ]
    framevec.index(bot, logs[0], tmp_path / "old")
    opened = framevec.open_index(tmp_path / "old", bot)
    hits = opened.search("hi")
    edit(bot)
    assert opened.search("hi") == hits
    assert framevec.index(bot, logs, tmp_path / "old").new == 2
    for name, model in {"edited": bot, "unedited": framevec.load(bot_path)}.items():
        framevec.index(model, logs, tmp_path / name)
        assert answers("old", model) == answers(name, model)


def test_another_model_is_refused(bot, write, tmp_path):
    released = Path(__file__).parent.parent / "released"
    one, other = (framevec.load(released / "format-2" / name) for name in ("model", "paper-model"))
    framevec.index(one, log := write("log.txt", ["hello"]), tmp_path / "index")
    for model in (bot, other):
        with pytest.raises(ModelError, match="another model"):
            framevec.open_index(tmp_path / "index", model)
        with pytest.raises(ModelError, match="another model"):
            framevec.index(model, log, tmp_path / "index")


def test_an_empty_index_takes_an_edited_model(bot, write, tmp_path):
    framevec.index(bot, write("a.txt", []), tmp_path / "index")
    bot.remove(intents=["thank"])
    assert framevec.open_index(tmp_path / "index", bot).search("hello") == []
    framevec.index(bot, write("b.txt", ["hello"]), tmp_path / "index")
    assert not framevec.open_index(tmp_path / "index", bot).store.is_stale


def test_shards_find_what_exact_search_finds(large, lines):
    assert {path.name for path in large.path.glob("*.faiss")} == {
        "shard-0.faiss",
        "shard-700.faiss",
    }
    frames = ["book_flight(city:to=Lima, city:from)", "weather(date)", "(city=Seoul)", "greet()"]
    queries = [*lines[::90], lines[-1], "somewhere to sleep", *map(Frame.parse, frames)]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(large.search, queries))
    recalls = [
        len(set(hits) & set(large.search(query, exact=True))) / 10
        for query, hits in zip(queries, found, strict=True)
    ]
    assert np.mean(recalls) >= 0.95
    assert [hits[0].score for hits in found[:16]] == pytest.approx([1] * 16, abs=1e-4)
    assert len(large.search("hello", k=5000)) == len(lines)


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_shards_are_mapped_only_where_that_is_safe(large, bot, monkeypatch, platform):
    read_index, flags = faiss.read_index, []
    monkeypatch.setattr(faiss, "read_index", lambda p, f: flags.append(f) or read_index(p, f))
    monkeypatch.setattr(sys, "platform", platform)
    assert framevec.open_index(large.path, bot).search("a room") == large.search("a room")
    assert flags == [0, 0]


def test_an_index_grows_without_truncating_a_mapped_file(bot, write, tmp_path, monkeypatch):
    monkeypatch.delattr("os.truncate")
    framevec.index(bot, write("a.txt", ["hello"]), tmp_path / "index")
    write("index/vectors.f16", ["what a kill left"], "a")
    framevec.index(bot, write("b.txt", ["thanks"]), tmp_path / "index")
    hit = framevec.open_index(tmp_path / "index", bot).search("thanks")[0]
    assert (hit.text, hit.score) == ("thanks", pytest.approx(1, abs=1e-3))


def test_without_faiss_search_is_exact(large, bot, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "faiss", None)
    hits = framevec.open_index(large.path, bot).search("a room in Rome")
    assert hits == large.search("a room in Rome", exact=True)
    assert 'pip install "framevec[logs]"' in caplog.text


@pytest.mark.parametrize("name", ["vectors.f16", "lines.sqlite", "shard-700.faiss"])
def test_a_file_that_is_cut_short_is_named_as_damage(large, bot, tmp_path, name):
    file = shutil.copytree(large.path, tmp_path / "copy") / name
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(ModelError, match="copy is damaged"):
        framevec.open_index(tmp_path / "copy", bot).search("hello")


def test_bad_input_exits_2_and_leaves_nothing(cli, bot_path, write, tmp_path):
    log, table, index = write("log.txt", ["hi"]), write("t.csv", ["a,b", "1,2"]), tmp_path / "ix"
    for arguments, cause in [
        (["index", bot_path, tmp_path / "none.txt", "-o", index], "no such file"),
        (["index", bot_path, "-", "-o", index], "cannot be resumed"),
        (["index", bot_path, log, table, "-o", index], "t.csv:1: no column is named text"),
        (["index", bot_path, tmp_path, "-o", index], "Put the index elsewhere"),
        (["index", bot_path, log, "-o", index, "--device", "gpu"], "gpu"),
        (["index", bot_path, log, "-o", tmp_path], "not a framevec index"),
        (["index", bot_path, log, "-o", bot_path], "holds 'model', not 'index'"),
        (["search", bot_path, "hi", "--in", index], "no such folder"),
    ]:
        run = cli(*arguments)
        assert run.code == 2 and cause in run.err
    assert not index.exists()


def test_a_newer_format_is_refused(bot, write, tmp_path):
    framevec.index(bot, write("log.txt", []), tmp_path / "index")
    assert framevec.open_index(tmp_path / "index", bot).search("hello") == []
    manifest = tmp_path / "index" / "framevec.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(ModelError, match="Upgrade framevec"):
        framevec.open_index(tmp_path / "index", bot)

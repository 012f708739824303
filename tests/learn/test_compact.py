from random import Random

import numpy as np
import pytest

import framevec
from framevec import DataError, Example, Frame
from framevec.learn.recipes import distill
from framevec.runtime import teacher
from framevec.runtime.teacher import Teacher
from framevec.tasks import compacting


@pytest.fixture(scope="module")
def small(bot_path):
    large = framevec.load(bot_path)
    large.add([Example("engage the hyperdrive", "warp")])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(distill, "MIN_SEEN", 30_000)
        return framevec.compact(large, ["is it windy in Porto", ""], effort="quick")


def test_it_reads_as_its_teacher_does(bot, small):
    assert framevec.evaluate(small, bot.examples).exact_match > 0.93
    assert small.parse("book a hotel in Oslo").frame == Frame.parse("book_hotel(city=Oslo)")
    assert not small.parse("xqzv wkjp").in_scope
    assert len(small.pipeline.files["text.onnx"]) < len(bot.pipeline.files["text.onnx"]) / 5


def test_it_keeps_the_examples_the_dictionary_and_what_was_added(bot, small):
    assert small.examples[:-1] == bot.examples
    assert small.pipeline.dictionary == bot.pipeline.dictionary
    parse = small.parse("engage the hyperdrive")
    assert (parse.intent, parse.confidence) == ("warp", 1)


def test_it_is_an_ordinary_model(small, cli, tmp_path):
    small.save(tmp_path / "small")
    texts = ["", "fly to Rome " * 200, *(example.text for example in small.examples[:40])]
    loaded = framevec.load(tmp_path / "small")
    assert list(loaded.parse_many(texts)) == [small.parse(text) for text in texts]
    assert np.array_equal(loaded.encode(texts), [small.encode(text) for text in texts])
    hits = cli("search", tmp_path / "small", "book_hotel(city)", "--frame", "--json").records
    assert hits[0]["intent"] == "book_hotel"


def test_the_command_learns_from_logs_and_spares_the_teacher(cli, bot_path, tmp_path, monkeypatch):
    monkeypatch.setattr(distill, "MAX_SEEN", 2000)
    (logs := tmp_path / "logs.csv").write_text("id;text\n1;a room in Lima please\n")
    assert (
        cli("compact", bot_path, "-o", tmp_path / "small", "--logs", logs, "--no-teacher").code == 0
    )
    assert "teacher.onnx" not in framevec.load(tmp_path / "small").pipeline.files
    assert framevec.load(tmp_path / "small").training["text_reader"] == "compact"
    refusal = cli("compact", bot_path, "-o", bot_path)
    assert refusal.code == 2 and "is an input" in refusal.err
    missing = cli("compact", bot_path, "-o", tmp_path / "other", "--logs", tmp_path / "none.txt")
    assert missing.code == 2 and not (tmp_path / "other").exists()


def test_a_path_is_not_taken_for_lines(bot):
    with pytest.raises(DataError, match=r"framevec\.read"):
        framevec.compact(bot, "logs.txt")


def test_long_logs_are_sampled_from_all_over(monkeypatch):
    monkeypatch.setattr(compacting, "MAX_LOG_LINES", 200)
    numbers = [int(text) for text in compacting._sample(map(str, range(10_000)), Random(0))]
    assert len(set(numbers)) == 200
    assert 4000 < np.mean(numbers) < 6000


def test_the_teacher_is_asked_only_when_the_student_is_unsure(bot, small, monkeypatch):
    asked, revised = [], Teacher.revised
    monkeypatch.setattr(Teacher, "revised", lambda *both: asked.append(0) or revised(*both))
    small.parse("engage the hyperdrive")
    assert not asked
    texts = [f"fly to {town} from Oslo" for town in ("Timbuktu", "Port Louis", "Ulm", "La Paz")]
    texts += ["is it going to hail in Tartu", "two beds in Cusco for the weekend"]
    monkeypatch.setattr(teacher, "SURE", 2.0)
    assert [small.parse(text).frame for text in texts] == [bot.parse(text).frame for text in texts]
    assert len(asked) >= len(texts)


def test_the_teacher_follows_a_merge_of_slots(small, tmp_path, monkeypatch):
    small.save(tmp_path / "small")
    merged = framevec.load(tmp_path / "small")
    merged.rename("nights", "travellers", slot=True)
    monkeypatch.setattr(teacher, "SURE", 2.0)
    frame = merged.parse("a room in Tokyo for 3 nights").frame
    assert frame == Frame.parse("book_hotel(city=Tokyo, travellers=3)")

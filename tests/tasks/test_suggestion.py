import numpy as np
import pytest

import framevec
from framevec import Example
from framevec.tasks.discovery import groups as grouping
from framevec.tasks.discovery import knn
from framevec.tasks.discovery import suggest as suggestion
from framevec.tasks.discovery.knn import Graph, covering_gains

PIZZAS = [
    f"order a {kind} pizza"
    for kind in ["large", "small", "cheese", "ham", "vegan", "spicy", "tuna", "hot"]
]
SONGS = [
    f"play some {kind} music"
    for kind in ["jazz", "rock", "pop", "loud", "folk", "soul", "funk", "calm"]
]
HOTEL = "book a hotel in Oslo"
LOGS = [HOTEL, *PIZZAS, "hello", *SONGS, HOTEL.upper(), "", "what is a prime number"]


@pytest.mark.parametrize("block", [1000, 12])
def test_lines_are_labelled_and_missing_intents_found(bot, monkeypatch, block):
    monkeypatch.setattr(knn, "BLOCK", block)
    monkeypatch.setattr(grouping, "MIN_LINES", 4)
    found = framevec.suggest(bot, LOGS)
    by_text = {each.text: each for each in found}
    assert by_text.keys() == {HOTEL, *PIZZAS, *SONGS, "what is a prime number"}
    assert (str(by_text[HOTEL].frame), by_text[HOTEL].count) == ("book_hotel(city=Oslo)", 2)
    assert by_text["what is a prime number"].intent == "out_of_scope"
    groups = {group.intent: set(group.texts) for group in found.groups}
    assert groups == {"new_order_pizza": set(PIZZAS), "new_music_play": set(SONGS)}


def test_a_log_of_one_topic_is_not_named_by_its_common_words():
    lines = ["can I bring my dog", "can my dog come", "can I take my pets", "pets in my cabin"]
    examples = ["can I cancel my trip", "can I change my seat", "where is my bag"]
    [group] = grouping.named([range(4)], lines, [None] * 4, [], examples * 3)
    assert group.intent == "new_dog_pets"


def test_a_line_that_the_model_knows_stays_out_of_a_new_intent(bot):
    bot.add([Example("order a pizza for the flight", "meal")])
    bot.threshold = 0.93
    again, near = "Order a pizza for the flight.", "order a pizza for my flight"
    found = framevec.suggest(bot, [*PIZZAS, again, near])
    by_text = {each.text: each for each in found}
    assert again not in by_text and (by_text[near].intent, by_text[near].group) == ("meal", None)
    assert set(found.groups[0].texts) == set(PIZZAS)


def test_a_proposal_does_not_show_another_intents_confidence(bot):
    bot.threshold = 0.9
    for each in framevec.suggest(bot, LOGS):
        parse = bot.parse(each.text)
        if each.intent != parse.intent:
            assert each.confidence == pytest.approx(1 - parse.confidence, abs=0.1)


def test_a_topic_is_found_although_none_of_it_is_refused(bot):
    bot.threshold = -1
    [group] = framevec.suggest(bot, [*PIZZAS, HOTEL]).groups
    assert set(group.texts) == set(PIZZAS)


def test_refused_lines_take_the_bots_own_fallback_intent(bot):
    bot.add([Example("asdf qwer", "nlu_fallback")])
    assert [each.intent for each in framevec.suggest(bot, LOGS[-1:])] == ["nlu_fallback"]


def test_negated_lines_and_those_with_several_requests_are_left_out(bot):
    others = ["don't book a hotel in Oslo", "book a hotel in Oslo and tell me the weather in Rome"]
    assert [each.text for each in framevec.suggest(bot, [HOTEL, *others])] == [HOTEL]


def test_logs_may_be_a_table_and_must_be_texts(bot):
    assert [each.text for each in framevec.suggest(bot, {"id": [7], "text": [HOTEL]})] == [HOTEL]
    with pytest.raises(framevec.DataError, match="not a string"):
        framevec.suggest(bot, [HOTEL, None])


def test_a_second_round_repeats_nothing(cli, bot_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logs.csv").write_text("\n".join(["text,user", *(f"{t},7" for t in LOGS if t)]))
    first = cli("suggest", bot_path, "logs.csv", "-o", "out.jsonl")
    assert "warning" not in first.err
    verdicts = "--accept", "new_order_pizza", "--as", "pizza", "--dismiss", "new_music_play"
    assert cli("review", "out.jsonl", *verdicts).code == 0
    assert cli("fix", "--into", "nlu.yml", "--yes").code == 0
    assert {(e.text, e.intent) for e in framevec.read("nlu.yml")} == {(t, "pizza") for t in PIZZAS}
    assert cli("suggest", bot_path, "logs.csv", "-o", "out.jsonl").code == 0
    assert {each.text for each in framevec.read("out.jsonl")} == {HOTEL, LOGS[-1]}


def test_the_order_covers_what_is_new_before_repeating_itself(bot):
    texts = [each.text for each in framevec.suggest(bot, LOGS)]
    assert {text.split()[0] for text in texts[:2]} == {"order", "play"}
    assert texts.index(HOTEL) > len(texts) / 2


def test_a_covered_vector_gains_little():
    graph = Graph(np.array([[0, 1], [1, 0], [2, 0]]), np.array([[1, 0.9], [1, 0.9], [1, 0.1]]))
    assert covering_gains(graph, np.ones(3), np.zeros(3)) == pytest.approx([1.9, 0.1, 1])


@pytest.mark.parametrize("name", ["out.jsonl", "out.yml", "out.csv"])
def test_the_command_writes_data_that_reads_back(cli, bot_path, tmp_path, name):
    (logs := tmp_path / "logs.txt").write_text("\n".join(LOGS))
    run = cli("suggest", bot_path, logs, "-o", tmp_path / name, "--json")
    assert [record["size"] for record in run.records] == [8, 8]
    frames = {each.text: str(each.frame) for each in framevec.read(tmp_path / name)}
    assert (len(frames), frames[HOTEL]) == (18, "book_hotel(city=Oslo)")


def test_an_index_gives_the_same_without_reading_again(cli, bot, bot_path, tmp_path, monkeypatch):
    (logs := tmp_path / "logs.txt").write_text("\n".join([*LOGS, HOTEL]))
    framevec.index(bot, logs, tmp_path / "index")
    expected = framevec.suggest(bot, framevec.read(logs))
    assert cli("suggest", bot_path, tmp_path / "index", "-o", tmp_path / "out.jsonl").code == 0
    assert len(framevec.read(tmp_path / "out.jsonl")) == len(expected)

    index = framevec.open_index(tmp_path / "index", bot)
    with monkeypatch.context() as patch:
        patch.setattr(bot.pipeline, "encoder", None)
        found = framevec.suggest(bot, index)
    assert {(e.text, e.frame, e.count, e.source) for e in found} == {
        (e.text, e.frame, e.count, e.source) for e in expected
    }
    monkeypatch.setattr(suggestion, "INDEX_SAMPLE", 4)
    sampled = [each.text for each in framevec.suggest(bot, index)]
    assert HOTEL in sampled and len(sampled) <= 4

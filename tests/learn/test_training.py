from dataclasses import replace
from random import Random

import pytest
import torch

import framevec
from framevec import DataError, Dataset, Example, Frame
from framevec.data import Dictionary
from framevec.learn.augment.open_values import openness
from framevec.learn.augment.values import NEAR_MISSES, Augmenter
from framevec.learn.config import Hyperparameters
from framevec.learn.encoders import default_reader, open_encoder
from framevec.learn.networks.joint import TextReader
from framevec.learn.training_set import hold_out


def test_the_same_seed_gives_the_same_model_and_leaves_torch_alone(trips):
    state = torch.get_rng_state()
    one, same, other = (framevec.train(trips, seed=seed, epochs=2) for seed in (1, 1, 2))
    assert one.pipeline.files == same.pipeline.files != other.pipeline.files
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("frame_reader", ["bound", "lstm"])
def test_the_lstm_serves_the_default_recipe(trips, frame_reader):
    model = framevec.train(trips, text_reader="lstm", frame_reader=frame_reader, effort="quick")
    frame = Frame.parse("fly(origin=Lima, goal=Rome)")
    assert model.parse("fly from Lima to Rome").frame == frame
    assert model.search(frame, k=1)[0].frame.reduced() == frame.reduced()
    assert model.decode(model.encode(frame)) == frame.reduced()


def test_the_papers_recipe_has_no_spans_and_says_so(trips, cli, tmp_path):
    model = framevec.train(trips, recipe="paper", text_reader="lstm", effort="quick")
    model.save(tmp_path / "model")
    run = cli("parse", tmp_path / "model", "is it raining in Rome", "--json")
    assert (run.records[0]["intent"], run.records[0]["slots"]) == ("weather", [])
    assert "no slot spans" in run.err
    assert model.decode(model.encode("fly from Oslo to Lima")) == Frame.parse("fly(origin, goal)")
    assert model.rerank("hello", ["weather(place=Rome)", "greet()"])[0].index == 1
    scores = framevec.evaluate(model, trips)
    assert (scores.intent_accuracy, scores.slot_f1, scores.exact_match) == (1, None, None)


def test_data_with_no_intents(trips):
    model = framevec.train([replace(each, intent=None) for each in trips], effort="quick")
    parse = model.parse("fly from Paris to Cairo")
    assert parse.frame == Frame.parse("(origin=Paris, goal=Cairo)")
    assert (model.intents, parse.ranking) == ([], ())
    assert model.search(Frame.parse("(place)"), k=1)[0].text.startswith("is it raining")


def test_data_with_no_slots_and_rows_marked_as_test(trips):
    data = [replace(each, slots=()) for each in trips] + [Example("secret", "x", split="test")]
    model = framevec.train(data, epochs=3)
    assert model.parse("will it rain in Paris").frame == Frame("weather")
    assert model.intents == ["fly", "greet", "weather"]


def test_one_example_of_one_intent():
    model = framevec.train([Example("book a table", "book")], effort="quick")
    assert model.parse("book a table").in_scope
    assert not model.parse("how far is the moon").in_scope


def test_unspaced_scripts_and_spans_inside_words(example):
    cities = {
        "zh": ("我想去[{}](city)玩", "[{}](city)的天气怎么样", "北京 上海 广州 成都 东京", "深圳"),
        "ko": (
            "[{}](city)에 가고 싶어",
            "[{}](city)의 날씨 어때",
            "서울 부산 대구 광주 도쿄",
            "인천",
        ),
        "th": ("อยากไป[{}](city)มาก", "อากาศที่[{}](city)เป็นไง", "ภูเก็ต พัทยา ลาว จีน", "ญี่ปุ่น"),
    }
    seen, unseen = [], []
    for go, weather, known, new in cities.values():
        for template, intent in ((go, "go"), (weather, "weather")):
            seen += [example(template.format(city), intent) for city in known.split()]
            unseen.append(example(template.format(new), intent))
    model = framevec.train(seen)
    assert "multilingual" in model.training["text_reader"]
    assert [model.parse(each.text).frame for each in unseen] == [each.frame for each in unseen]


def test_listed_values_are_found_without_an_example(trips):
    towns = ["Nice", "Bad Homburg vor der Höhe", "Ystad", "Good Hope"]
    chat = ["have a good day", "what a lovely morning", "hi, great to be here", "have a fine trip"]
    examples = trips + [Example(text, "greet") for text in chat]
    model = framevec.train(Dataset(examples, dictionary=Dictionary(lookups={"place": towns})))
    for town in towns:
        assert [span.value for span in model.parse(f"is it raining in {town}").slots] == [town]
    assert model.parse("have a nice day").slots == ()


@pytest.mark.parametrize(
    "texts, reader",
    [
        (["fly me to Zürich", "what is the wether like today", "thanks a lot"], "english"),
        (["wie wird das Wetter morgen", "ich möchte einen Flug buchen"], "multilingual"),
        (["quiero reservar una mesa para dos", "hola, buenos dias"], "multilingual"),
        (["book a flight", "hello there", "你好"], "multilingual"),
    ],
)
def test_the_encoder_follows_the_language(texts, reader):
    assert default_reader([Example(text, "any") for text in texts]) == reader


@pytest.mark.parametrize(
    "examples, options, message",
    [
        ([], {}, "left for training"),
        ([Example("unlabelled")], {}, "has an intent or a slot"),
        ([Example("x" * 100_000, "long")], {}, "100,000 characters"),
        ([Example("hi", "greet")], {"effort": "quik"}, "Did you mean 'quick'"),
        ("data/", {}, "framevec.read"),
    ],
)
def test_what_cannot_be_trained_is_explained(examples, options, message):
    with pytest.raises(DataError, match=message):
        framevec.train(examples, **options)


def test_holding_out_keeps_repeats_together_and_rare_intents_in():
    examples = [Example(f"text {n % 50}", "common") for n in range(100)] + [Example("a", "rare")]
    early, held = hold_out(examples, Random(0))
    assert 7 <= len({each.text for each in held}) <= 8
    assert not {each.text for each in held} & {each.text for each in early}
    assert examples[-1] in early


def test_variants_keep_offsets_and_near_misses_differ(trips):
    augmenter = Augmenter(
        trips, Dictionary(), Random(0), Hyperparameters(typo_share=0, lower_case_share=0)
    )
    varied = [augmenter.vary(each) for each in trips[:16] * 3]
    assert varied != trips[:16] * 3
    assert all(f"fly from {e.slots[0].value} to {e.slots[1].value}" in e.text for e in varied)
    assert all(e.covered(span) == span.value for e in varied for span in e.slots)
    frame = trips[1].frame
    assert augmenter.near_miss(frame, "swapped") == Frame.parse("fly(origin=Oslo, goal=Rome)")
    assert frame not in [augmenter.near_miss(frame, kind) for kind in NEAR_MISSES]


def test_blank_spans_and_blank_listed_values_are_never_swapped_in(example):
    examples = [example("to[ ](city)[Rome](city)", "go")]
    settings = Hyperparameters(typo_share=0, lower_case_share=0)
    augmenter = Augmenter(examples, Dictionary(lookups={"city": [""]}), Random(0), settings)
    assert {augmenter.vary(examples[0]).frame for _ in range(30)} == {examples[0].frame}


def test_a_slot_with_many_related_values_gets_a_few_made_up_names(example):
    towns = [f"{first}{last}" for first in "abcdefgh" for last in ("ton", "ham", "ford", "wick")]
    examples = [example(f"to [{town}](city)", "go") for town in towns]
    reader = TextReader(open_encoder("english", []))
    settings = Hyperparameters(random_value_share=0)
    augmenter = Augmenter(examples, Dictionary(), Random(0), settings, reader)
    values = [augmenter.value("city") for _ in range(3200)]
    assert 15 < sum(value not in towns for value in values) < 70


def test_titles_are_open_values_and_weekdays_are_not():
    reader = TextReader(open_encoder("english", []))
    values = {
        "film": ["Jaws", "The Third Man", "Some Like It Hot", "Vertigo", "Singin' in the Rain"],
        "day": ["Monday", "Tuesday", "Friday", "Saturday", "tomorrow"],
        "too few to tell": ["Jaws", "Vertigo"],
    }
    with torch.no_grad():
        found = openness(values, lambda texts: reader.read(texts).vectors)
    assert found.pop("film") > 0.5
    assert found == {"day": 0}


def test_search_goes_by_labels_and_still_finds_a_mislabelled_text(trips, example):
    stray = example("fly from [Rome](origin) to [Oslo](goal) please", "greet")
    model = framevec.train([*trips, stray], text_reader="lstm", effort="quick")
    assert model.search(stray.frame, k=1)[0].text == stray.text
    assert model.search(stray.text, k=1)[0].text == stray.text
    flights = model.search(Frame.parse("fly(origin=Rome, goal=Oslo)"), k=16)
    assert {hit.intent for hit in flights} == {"fly"}


def test_sentences_that_share_a_row_do_not_see_each_other(trips):
    reader = TextReader(open_encoder("english", []))
    texts = [each.text for each in trips[-9:]] + ["fly to Rome " * 15]
    with torch.no_grad():
        alone = torch.cat([reader.read([text]).vectors for text in texts])
        assert torch.allclose(reader.read(texts).vectors, alone, atol=1e-5)

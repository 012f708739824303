import multiprocessing
import os
import subprocess
import sys
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framevec
from framevec import DataError, Frame, Slot

TRIP = "fly from Dallas to LA tomorrow"
TRIP_FRAME = Frame.parse("book_flight(city:from=Dallas, city:to=Los Angeles, date=tomorrow)")


@pytest.fixture(scope="module")
def bot(bot_path):
    return framevec.load(bot_path)


def test_a_parse_has_roles_offsets_and_resolved_values(bot):
    parse = bot.parse(TRIP)
    assert parse.frame == TRIP_FRAME
    assert [TRIP[span.start : span.end] for span in parse.slots] == ["Dallas", "LA", "tomorrow"]
    assert parse.in_scope and parse.confidence > 0.9
    assert parse.ranking[0] == (parse.intent, parse.confidence)


def test_offsets_count_code_points(bot):
    text = "  😀😀 book a hotel in Zürich"
    assert [text[span.start : span.end] for span in bot.parse(text).slots] == ["Zürich"]


def test_emoji_that_the_encoder_lacks_are_told_apart(bot):
    assert [bot.parse(text).intent for text in ("👍", "👎")] == ["affirm", "deny"]


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_a_blank_text_has_no_intent(bot, text):
    parse = bot.parse(text)
    assert (parse.intent, parse.confidence, parse.in_scope, parse.slots) == (None, 0, False, ())


@pytest.mark.parametrize(
    "text", ["xkqzv wpfjg", "who painted the Mona Lisa", "🦑🧪", "내일 서울 날씨 어때"]
)
def test_strange_texts_are_out_of_scope(bot, text):
    parse = bot.parse(text)
    assert parse.intent in bot.intents
    assert not parse.in_scope and parse.confidence < 0.5


def test_a_long_text_is_read_to_its_end(bot):
    text = "book a hotel in Paris. " * 4400
    spans = [span for request in bot.parse(text).requests for span in request.slots]
    assert len(text) > 100_000
    assert spans[-1].end > len(text) - 1000
    assert all(span.value == text[span.start : span.end] for span in spans)


@settings(max_examples=50)
@given(text=st.text(st.characters()))
def test_any_text_gives_spans_inside_it(bot, text):
    parse = bot.parse(text)
    edges = [0, *(edge for span in parse.slots for edge in (span.start, span.end)), len(text)]
    assert edges == sorted(edges)
    assert 0 <= parse.confidence <= 1


def test_a_parse_is_the_same_alone_or_among_others(bot):
    texts = [example.text for example in bot.examples] + ["", "x" * 3000]
    assert list(bot.parse_many(texts)) == [bot.parse(text) for text in texts]


def test_parse_many_streams(bot):
    endless = (f"book {number} seats" for number in count())
    assert [parse.text for parse in islice(bot.parse_many(endless), 2)] == [
        "book 0 seats",
        "book 1 seats",
    ]


def test_a_text_is_nearer_its_frame_than_any_near_miss(bot):
    misses = [
        "book_flight(city:from=LA, city:to=Dallas, date=tomorrow)",
        "book_flight(city:from=Dallas, city:to=Rome, date=tomorrow)",
        "book_flight(city:from=Dallas, city:to=LA)",
        "book_flight(city:from=Dallas, city:to=LA, date=tomorrow, cabin=economy)",
        "rent_car(city:from=Dallas, city:to=LA, date=tomorrow)",
    ]
    vectors = bot.encode([TRIP, TRIP_FRAME, *map(Frame.parse, misses)])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors[1:] @ vectors[0]).argmax() == 0


def test_the_writer_gives_back_the_reduced_frame(bot):
    assert bot.decode(bot.encode(TRIP)) == TRIP_FRAME.reduced()
    for sentence in ("weather(city, city, date)", "greet()", "(date)"):
        assert bot.decode(bot.encode(Frame.parse(sentence))) == Frame.parse(sentence)


def test_search_by_text_gives_the_example_and_its_line(bot, bot_file):
    hits = bot.search("is it snowing in Denver", k=3)
    assert hits[0].text == "is it snowing in Denver"
    assert hits[0].score == pytest.approx(1, abs=0.01)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert "is it snowing in" in bot_file.read_text("utf-8").split("\n")[hits[0].source.line - 1]


@pytest.mark.parametrize("start, end", [("Denver", "Boston"), ("Boston", "Denver")])
def test_search_by_frame_tells_the_direction(bot, start, end):
    frame = Frame.parse(f"book_flight(city:from={start}, city:to={end})")
    assert bot.search(frame, k=1)[0].frame == frame


def test_search_by_reduced_frame(bot):
    frame = Frame.parse("book_hotel(city, nights)")
    assert [hit.frame.reduced() for hit in bot.search(frame, k=3)] == [frame] * 3


def test_search_with_a_slot_added_or_removed(bot):
    [more] = bot.search("what's the weather in Oslo", k=1, plus=[Slot("date")])
    [less] = bot.search("will it rain in Oslo tomorrow", k=1, minus=[Slot("city")])
    assert more.frame.reduced() == Frame.parse("weather(city, date)")
    assert less.frame.reduced() == Frame.parse("weather(date)")
    with pytest.raises(DataError, match="cannot be removed"):
        bot.search("hello", minus=[Slot("city")])


@pytest.mark.parametrize(
    "sentence, advice", [("weather(cty)", "'city'"), ("wether()", "'weather'"), ("x", "Known")]
)
def test_an_unknown_name_in_a_query_gets_advice(bot, sentence, advice):
    with pytest.raises(DataError, match=advice):
        bot.search(Frame.parse(sentence))


def test_nbest_starts_with_the_parse(bot):
    frames = bot.nbest(TRIP, 5)
    assert frames[0].frame == TRIP_FRAME
    assert len({ranked.frame for ranked in frames}) == 5
    assert frames[0].score > frames[1].score >= frames[-1].score > 0
    assert sum(ranked.score for ranked in frames) <= 1


def test_loading_needs_no_torch_and_no_hub(bot_path, tmp_path):
    script = (
        "import sys, framevec; print(framevec.load(sys.argv[1]).parse('hello').intent);"
        "assert not {'torch', 'transformers', 'huggingface_hub', 'onnx'} & set(sys.modules)"
    )
    offline = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    assert subprocess.check_output(
        [sys.executable, "-c", script, bot_path], env=offline
    ).split() == [b"greet"]


def test_parse_nbest_and_rerank_share_one_score(bot):
    text = "Oslo to Lima or maybe Quito"
    parse, frames = bot.parse(text), bot.nbest(text, 3)
    assert frames[0].score == parse.frame_confidence < parse.confidence
    reranked = bot.rerank(text, frames)
    assert [r.score for r in reranked] == pytest.approx([r.score for r in frames])
    assert all(span.confidence >= parse.frame_confidence for span in parse.slots)


@pytest.mark.parametrize(
    "text, written",
    [
        ("fly to Zürich\u200b", "Zürich"),
        ("\u200ffly to Zü\u00adrich ", "Zü\u00adrich"),
        ("ｆｌｙ to Zu\u0308rich", "Zu\u0308rich"),
    ],
)
def test_invisible_characters_and_unicode_forms_change_nothing(bot, text, written):
    parse, plain = bot.parse(text), bot.parse("fly to Zürich")
    assert (parse.intent, parse.frame_confidence) == (plain.intent, plain.frame_confidence)
    assert [text[span.start : span.end] for span in parse.slots] == [written]


def test_a_synonym_is_found_in_any_form(bot):
    assert bot.parse("fly to ＬＡ\u200e").slot("city:to").value == "Los Angeles"


@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_text_is_a_data_error(bot, missing):
    for call in (bot.parse, lambda text: [*bot.parse_many([text])], lambda t: bot.remove([t])):
        with pytest.raises(DataError):
            call(missing)
    with pytest.raises(DataError):
        framevec.Example(missing, "greet")
    with pytest.raises(DataError):
        framevec.Example("hello", float("nan"))


def test_a_model_can_be_sent_to_another_process(bot):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(bot.parse, [TRIP], chunksize=1) == [bot.parse(TRIP)]

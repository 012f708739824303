import json
from dataclasses import replace

import pytest

from framevec import DataError, Frame
from framevec.runtime.search.candidates import frame_of
from framevec.server.rasa import reply_to, reply_to_payload

TEXT = "fly from Dallas to Rome tomorrow"
RIGHT = "book_flight(city:from=Dallas, city:to=Rome, date=tomorrow)"


@pytest.mark.parametrize(
    "miss, reason",
    [
        ("rent_car(city:from=Dallas, city:to=Rome, date=tomorrow)", "intent reads as book_flight"),
        ("order_pizza(city:from=Dallas, city:to=Rome, date=tomorrow)", "intent reads as"),
        ("book_flight(city:from=Rome, city:to=Dallas, date=tomorrow)", "reads as city:to=Rome"),
        ("book_flight(city:from=Dallas, city:to=Rome)", "date=tomorrow is missing"),
        (RIGHT.replace(")", ", cabin=economy)"), "cabin=economy is not read"),
        (RIGHT.replace(")", ", colour=red)"), "colour=red is not read"),
        (RIGHT.replace(")", ", date=tomorrow)"), "date=tomorrow is not read"),
        (RIGHT.replace("Rome", "Paris"), "city:to=Paris reads as city:to=Rome"),
    ],
)
def test_a_near_miss_is_refused_with_its_reason(bot, miss, reason):
    best, worst = bot.rerank(TEXT, [miss, RIGHT])
    assert (best.index, best.reasons) == (1, ())
    assert best.score > 0.5 > 0.1 > worst.score
    assert reason in "; ".join(worst.reasons)


def test_case_order_synonyms_and_missing_values_cost_nothing(bot):
    candidates = [
        "book_flight(city:from=Dallas, city:to=LA)",
        "book_flight(city:to=Los Angeles, city:from=dallas)",
        "book_flight(city:from, city:to)",
    ]
    scores = [ranked.score for ranked in bot.rerank("fly from Dallas to LA", candidates)]
    assert scores == pytest.approx([bot.nbest("fly from Dallas to LA", 1)[0].score] * 3, rel=1e-3)


def test_priors_weigh_the_fit(bot):
    [alone] = bot.rerank(TEXT, [RIGHT])
    first, second = bot.rerank(TEXT, [RIGHT, RIGHT], priors=[0.2, 0.8])
    assert (first.index, first.score) == (1, pytest.approx(0.8 * alone.score))
    assert bot.rerank(TEXT, [{"frame": RIGHT, "prior": 0.2}])[0].score == second.score


@pytest.mark.parametrize(
    "priors", [[0.5], [0.5, -1.2], [0.5, "high"], [1, 10**400], [0.5, float("nan")]]
)
def test_bad_priors_are_refused(bot, priors):
    with pytest.raises(DataError, match="prior"):
        bot.rerank(TEXT, [RIGHT, RIGHT], priors)


def test_nothing_fits_a_blank_text(bot):
    assert bot.rerank("", [RIGHT])[0].score == 0
    assert bot.rerank(TEXT, []) == []


@pytest.mark.parametrize(
    "candidate",
    [
        {"name": "book", "arguments": {"city:to": "Rome", "seats": 2, "meal": None}},
        {"name": "book", "input": {"city:to": ["Rome"], "seats": "2"}},
        {"name": "book", "parameters": {"city:to": "Rome", "seats": 2}},
        {"intent": "book", "parameters": {"city:to": "Rome", "seats": 2}},
        {"functionCall": {"name": "book", "args": {"city:to": "Rome", "seats": 2}}},
        {"function": {"name": "book", "arguments": json.dumps({"city:to": "Rome", "seats": 2})}},
        json.dumps({"name": "book", "arguments": {"city:to": "Rome", "seats": 2}}),
        {
            "intent": {"name": "book", "confidence": 0.9},
            "entities": [
                {"entity": "city", "role": "to", "value": "Rome"},
                {"entity": "seats", "value": 2},
            ],
        },
    ],
)
def test_other_systems_candidates(candidate):
    assert frame_of(candidate) == Frame.parse("book(city:to=Rome, seats=2)")


def test_an_entity_from_two_extractors_is_one():
    def found(value, start, extractor, **more):
        place = {"start": start, "end": start + len(value), "extractor": extractor}
        return {"entity": "city", "value": value, **place, **more}

    entities = [
        found("York", 4, "RegexEntityExtractor"),
        found("Rome", 12, "RegexEntityExtractor"),
        found("New York", 0, "DIETClassifier"),
        found("Rome", 12, "DIETClassifier", role="to"),
        found("Rome", 20, "DIETClassifier"),
    ]
    frame = frame_of({"intent": {"name": "fly"}, "entities": entities})
    assert frame == Frame.parse("fly(city=New York, city:to=Rome, city=Rome)")


def test_our_servers_replies_read_back(bot):
    parse = replace(bot.parse(TEXT), intent="faq/hours", ranking=(("faq/hours", 0.9),))
    assert frame_of(reply_to(parse, bot.threshold)) == parse.frame
    payload = reply_to_payload('/order{"topping": ["ham", "egg"]}')
    assert frame_of(payload) == Frame.parse("order(topping=ham, topping=egg)")


@pytest.mark.parametrize(("name", "intent"), [("faq", "faq/hours"), ("greet", "greet")])
def test_rasas_default_selector_counts_only_for_its_own_intent(name, intent):
    selector = {"default": {"response": {"intent_response_key": "faq/hours"}}}
    assert frame_of({"intent": {"name": name}, "response_selector": selector}).intent == intent


@pytest.mark.parametrize(
    "candidate",
    [3, None, {}, "{", {"name": "a", "arguments": [1]}, {"name": "a", "fields": {"city": "LA"}}],
)
def test_an_unreadable_candidate(candidate):
    with pytest.raises(DataError, match="Cannot read the candidate"):
        frame_of(candidate)

"""Typed values, and what a caller knows besides the text."""

from datetime import date, datetime

import pytest

import framevec
from framevec import DataError, Dataset, Dictionary, Example, Frame, Money, Span
from framevec.runtime.slots.gazetteer import shown_by
from framevec.runtime.slots.types import SlotTypes

NOW = datetime(2027, 1, 4, 9, 0)


@pytest.fixture(scope="module")
def model(bot_path):
    return framevec.load(bot_path)


def test_slots_get_their_types_from_the_examples(model):
    parse = model.parse("a hotel in Oslo tomorrow for three nights", now=NOW)
    assert [span.resolved for span in parse.slots] == [None, date(2027, 1, 5), 3]
    city, when, _ = parse.to_json()["slots"]
    assert "resolved" not in city
    assert (when["value"], when["resolved"]) == (
        "tomorrow",
        {"type": "date", "value": "2027-01-05"},
    )
    assert Span.from_json(when) == parse.slot("date")


def test_one_instant_is_another_day_in_another_zone(model):
    instants = "2027-01-04T23:00+00:00", "2027-01-05T08:00+09:00"
    days = [model.parse("weather tomorrow", now=now).slot("date").resolved.day for now in instants]
    assert days == [5, 6]


def test_an_impossible_date_resolves_to_none(model):
    [when] = model.parse("what's the weather on February 30th").to_json()["slots"]
    assert (when["value"], when["resolved"]) == ("February 30th", None)


@pytest.mark.parametrize("value", ["2024-05-01", "2024-05-01T00:00:00Z", "XXXX-05-01", "2024-W18"])
def test_a_date_given_as_a_value_is_no_synonym(value):
    assert not shown_by([Example("tomorrow", "go", [Span("when", value, start=0, end=8)])]).synonyms


@pytest.mark.parametrize(
    "text, expect, slots",
    [
        ("Boston", "city:to", "(city:to=Boston)"),
        ("Boston.", "city:from", "(city:from=Boston)"),
        ("Ouagadougou please", "city:to", "(city:to=Ouagadougou)"),
        ("Rio de Janeiro", "city:to", "(city:to=Rio de Janeiro)"),
        ("eleven", "nights", "(nights=eleven)"),
        ("three", "nights", "(nights=three)"),
        ("the day after tomorrow", "date", "(date=the day after tomorrow)"),
        ("4", "travellers", "(travellers=4)"),
        ("next Friday", "date", "(date=next Friday)"),
    ],
)
def test_a_bare_answer_fills_the_slot_that_was_asked_for(model, text, expect, slots):
    parse = model.parse(text, expect=[expect])
    assert parse.in_scope and Frame(None, parse.slots) == Frame.parse(slots)


@pytest.mark.parametrize(
    "text, expect",
    [
        ("goodbye", "city:to"),
        ("cancel my booking", "city:to"),
        ("what's the weather in Lima", "city:to"),
        ("who painted the Mona Lisa in the end", "city:to"),
        ("why?", "city:to"),
        ("purple", "nights"),
    ],
)
def test_any_other_message_stays_what_it_is(model, text, expect):
    asked, plain = model.parse(text, expect=expect), model.parse(text)
    assert (asked.intent, asked.in_scope) == (plain.intent, plain.in_scope)
    assert not asked.in_scope or asked.frame == plain.frame


def test_a_users_own_name_is_found_whole_and_resolved_for_that_request_only(model):
    text, lookups = "a hotel in rent and chill tomorrow", {"city": {"Rent and Chill": "place.7"}}
    parse = model.parse(text, lookups=lookups)
    assert parse.frame == Frame.parse("book_hotel(city=place.7, date=tomorrow)")
    assert text[parse.slots[0].start : parse.slots[0].end] == "rent and chill"
    assert [*model.parse_many([text], lookups=lookups)] == [parse]
    assert "place.7" not in str(model.parse(text).frame)


def test_a_name_that_is_an_ordinary_word_is_not_forced(model):
    assert not model.parse("will it rain", lookups={"city": ["Will"]}).slots


def test_only_the_given_intents_are_possible(model):
    parse = model.parse("yes, thanks", intents=["affirm", "deny"])
    assert [guess.intent for guess in parse.ranking] == ["affirm", "deny"]
    assert not model.parse("book a hotel in Oslo", intents=["affirm", "deny"]).in_scope


def test_slots_with_no_labelled_span_are_found(bot):
    lookups = {"meal": ["gluten free"], "greet": ["flight"]}
    given = Dictionary(lookups, {"seat": [r"\d\d[A-F]"]}, types={"budget": "money"})
    bot.add(Dataset(dictionary=given))
    parse = bot.parse("a gluten free flight to Oslo")
    assert parse.frame == Frame.parse("book_flight(meal=gluten free, city:to=Oslo)")
    assert bot.parse("what's the weather, under $300").slot("budget").resolved == Money(300, "USD")
    assert bot.rerank(parse.text, [parse])[0].score == pytest.approx(parse.frame_confidence)


@pytest.mark.parametrize(
    "context, cause",
    [
        ({"now": "soon"}, "soon"),
        ({"now": "2027-01-04T09:00 Mars/Olympus"}, "Mars/Olympus"),
        ({"expect": ["citty"]}, "Did you mean 'city'"),
        ({"expect": [3]}, "list of names"),
        ({"intents": ["afirm"]}, "Did you mean 'affirm'"),
        ({"intents": []}, "empty"),
        ({"lookups": {"town": ["Oslo"]}}, "Unknown slot"),
        ({"lookups": {"city": [None]}}, "list of strings"),
        ({"lookups": ["Oslo"]}, "maps each slot"),
        ({"lookups": {"city": ["x"] * 100_001}}, "100,000"),
    ],
)
def test_a_bad_context_is_refused_by_name(model, context, cause):
    with pytest.raises(DataError, match=cause):
        model.parse("hello", **context)


def test_a_span_that_misses_a_word_of_its_value_still_resolves():
    types, span = SlotTypes({"when": "date"}, [], "en"), Span("when", "two weeks", start=7, end=16)
    assert types.resolved(span, "fly in two weeks", NOW).resolved == date(2027, 1, 18)

"""What people really type, on the demo bot."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framevec
from framevec import Dataset, Dictionary, Example, Frame


@pytest.fixture(scope="module")
def model(bot_path):
    return framevec.load(bot_path)


@pytest.mark.parametrize(
    "text, frame",
    [
        ("book a hotle in Lisbon", "book_hotel(city=Lisbon)"),
        ("whats the wether in Bostn", "weather(city=Bostn)"),
        ("helo", "greet()"),
        ("Good day! I need a hotel in Oslo. Thanks a bunch", "book_hotel(city=Oslo)"),
        ("um i want to uh rent a car in rome", "rent_car(city=rome)"),
        ("fly to Rome, not Paris", "book_flight(city:to=Rome)"),
        ("fly to Aix-en-Provence", "book_flight(city:to=Aix-en-Provence)"),
        ("a hotel in St. Petersburg", "book_hotel(city=St. Petersburg)"),
        ("a hotel in Lisbon😀", "book_hotel(city=Lisbon)"),
        ("don't forget to book a hotel in Oslo", "book_hotel(city=Oslo)"),
    ],
)
def test_an_untidy_request_is_read_as_it_is_meant(model, text, frame):
    parse = model.parse(text)
    assert (parse.frame, parse.in_scope, len(parse.requests)) == (Frame.parse(frame), True, 1)
    assert all(span.value == text[span.start : span.end] for span in parse.slots)


@pytest.mark.parametrize(
    "opening", ["don't", "Please do NOT", "whatever you do, never", "there is no need to"]
)
def test_a_negated_order_is_not_acted_on(model, opening):
    text = f"{opening} cancel my booking"
    parse = model.parse(text)
    assert (parse.intent, parse.negated, parse.in_scope) == ("cancel_booking", True, False)
    [ranked] = model.rerank(text, ["cancel_booking()"])
    assert ranked.score < 0.5 and ranked.reasons == ("the text says not to",)


def test_each_request_has_its_own_slots_at_their_places(model):
    text = "book a hotel in Oslo and then what's the weather in Lima tomorrow"
    parse = model.parse(text)
    assert [text[each.start : each.end] for each in parse.requests] == text.split(" and then ")
    assert [each.frame for each in parse.requests] == [
        Frame.parse("book_hotel(city=Oslo)"),
        Frame.parse("weather(city=Lima, date=tomorrow)"),
    ]
    assert [text[s.start : s.end] for s in parse.requests[1].slots] == ["Lima", "tomorrow"]
    assert parse.frame == parse.requests[0].frame
    assert model.rerank(text, [parse.requests[1].frame])[0].score > 0.5


def test_the_first_request_in_scope_is_the_parse(model):
    parse = model.parse("don't cancel my booking, and also rent a car in Rome")
    assert [each.negated for each in parse.requests] == [True, False]
    assert (parse.intent, parse.in_scope, parse.negated) == ("rent_car", True, False)


@pytest.mark.parametrize(
    "text", ["any flights between Lima and Quito", "fly from Trinidad and Tobago to Rome"]
)
def test_an_and_alone_makes_no_second_request(model, text):
    assert len(model.parse(text).requests) == 1


def test_a_listed_value_alone_is_in_scope(bot):
    bot.add(Dataset(dictionary=Dictionary(lookups={"flight_number": ["Zorblax Gold"]})))
    parse = bot.parse("zorblax gold!")
    assert parse.in_scope and parse.slot("flight_number").value == "zorblax gold"


def test_an_intent_that_the_data_joins_stays_whole(bot):
    texts = ["book a flight and rent a car", "I need a flight and I need a rental car"]
    bot.add([Example(text, "book_flight+rent_car") for text in texts])
    parse = bot.parse("book a flight and rent a car please")
    assert (parse.intent, len(parse.requests)) == ("book_flight+rent_car", 1)


WORDS = ["hi", ",", "and", "don't", "fly to", "Tel-Aviv", "hotle", "-3", "😀", "\u200b", "t v", "½"]


@settings(max_examples=60)
@given(words=st.lists(st.sampled_from(WORDS), max_size=10), space=st.sampled_from(["", " "]))
def test_requests_and_their_slots_lie_in_order(model, words, space):
    parse = model.parse(text := space.join(words))
    edges = [0]
    for request in parse.requests:
        edges += [request.start, *(e for s in request.slots for e in (s.start, s.end)), request.end]
        assert 0 <= request.frame_confidence <= request.confidence <= 1 + 1e-9
        assert not (request.negated and request.in_scope)
    assert [*edges, len(text)] == sorted([*edges, len(text)])


@pytest.mark.parametrize(
    "text",
    [
        "I tried yesterday but the site didn't load. I need a hotel in Oslo",
        "My sister lives there and I haven't seen her for years, what's the weather in Lima?",
    ],
)
def test_background_is_neither_a_request_nor_a_negation(model, text):
    parse = model.parse(text)
    assert parse.in_scope and parse.intent in ("book_hotel", "weather")
    assert sum(request.in_scope for request in parse.requests) == 1


def test_a_text_has_at_most_16_requests(model):
    parse = model.parse("rent a car in Rome and book a hotel in Oslo and " * 20)
    assert 1 < len(parse.requests) <= 16


def test_no_example_of_the_bots_own_is_called_negated_or_split(model):
    assert all(not p.negated and len(p.requests) == 1 for p in model.parse_many(model.examples))

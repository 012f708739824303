import pytest

from framevec import Span
from framevec.runtime.results import Guess, Parse, Request
from framevec.server.rasa import reply_to, reply_to_payload


def parsed(server, text):
    body = {"token": None, "text": text, "message_id": "someone"}
    response = server.post("/model/parse", body)
    assert response.status_code == 200
    return response.json()


def test_a_parse_has_rasas_shape(server):
    reply = parsed(server, "book a flight from Denver to Boston")
    assert reply["intent"] == reply["intent_ranking"][0]
    assert reply["intent"]["name"] == "book_flight"
    assert all(0.5 < entity.pop("confidence_entity") <= 1 for entity in reply["entities"])
    city = {"entity": "city", "extractor": "framevec"}
    assert reply["entities"] == [
        city | {"start": 19, "end": 25, "value": "Denver", "role": "from"},
        city | {"start": 29, "end": 35, "value": "Boston", "role": "to"},
    ]


@pytest.mark.parametrize("text", ["explain the mitochondrial respiratory chain", "", "  "])
def test_out_of_scope_is_the_fallback_intent(server, text):
    reply = parsed(server, text)
    assert reply["intent"]["name"] == reply["intent_ranking"][0]["name"] == "nlu_fallback"


@pytest.mark.parametrize(
    ("intent", "familiarity", "ranked"),
    [
        ("out_of_scope", 0.8, ["out_of_scope", "greet"]),
        ("out_of_scope", 0.2, ["nlu_fallback", "out_of_scope", "greet"]),
        ("nlu_fallback", 0.2, ["nlu_fallback", "greet"]),
    ],
)
def test_a_bots_own_out_of_scope_intent_keeps_its_name(intent, familiarity, ranked):
    guesses = Guess(intent, 0.6), Guess("greet", 0.1)
    reply = reply_to(Parse("a pizza", intent, 0.6, False, (), guesses, familiarity), threshold=0.5)
    assert [guess["name"] for guess in reply["intent_ranking"]] == ranked
    assert reply["intent"]["name"] == ranked[0]


def test_a_negated_request_is_a_fallback_that_fills_no_slot():
    labels = {"intent": "faq/cancel", "slots": (Span("city", "Oslo", start=13, end=17),)}
    ranking = (Guess("faq/cancel", 0.99),)
    parse = Parse("don't cancel Oslo", **labels, ranking=ranking, familiarity=0.9, negated=True)
    reply = reply_to(parse, threshold=0.5)
    assert (reply["intent"], reply["entities"]) == ({"name": "nlu_fallback", "confidence": 1}, [])
    assert "response_selector" not in reply


def test_ducklings_dimensions_come_in_its_shape(server):
    (day,) = (e for e in parsed(server, "a hotel for today")["entities"] if e["entity"] == "time")
    assert (day["extractor"], day["additional_info"]["grain"]) == ("DucklingEntityExtractor", "day")
    (money,) = (each for each in parsed(server, "$100")["entities"] if "additional_info" in each)
    assert money["additional_info"] == {"type": "value", "value": 100, "unit": "$"}
    assert parsed(server, "don't book a hotel for tomorrow")["entities"] == []


def test_ducklings_entities_of_other_requests_are_left_out():
    def request(start, end, **state):
        scores = {"confidence": 1.0, "frame_confidence": 1.0}
        return Request(start=start, end=end, intent="pay", slots=(), **scores, **state)

    acted, negated = {"in_scope": True, "negated": False}, {"in_scope": False, "negated": True}
    requests = request(0, 12, **negated), request(14, 20, **acted), request(25, 31, **acted)
    parse = Parse("don't pay $1, pay $2 and pay $3", "pay", in_scope=True, requests=requests)
    typed = [{"entity": "amount-of-money", "start": at, "end": at + 2} for at in (10, 18, 29)]
    assert reply_to(parse, 0.5, typed)["entities"] == [typed[1]]


def test_an_entity_that_duckling_finds_too_comes_once():
    slots = Span("time", "noon", start=0, end=4), Span("meal", "noon", start=0, end=4)
    typed = {"entity": "time", "start": 0, "end": 4, "value": "2031-03-01T12:00:00.000+00:00"}
    meal, time = reply_to(Parse("noon", slots=slots), 0.5, [typed])["entities"]
    assert (meal["entity"], time) == ("meal", typed)


def test_a_retrieval_intent_selects_its_response(server):
    reply = parsed(server, "when is your office open")
    assert reply["intent"]["name"] == "faq"
    assert reply["response_selector"]["faq"]["response"]["utter_action"] == "utter_faq/hours"


def test_a_buttons_payload_is_read_and_not_parsed(server):
    reply = parsed(server, '/inform@0.5{"city": ["Oslo", "Rome"], "nights": 2}')
    assert reply["intent"] == {"name": "inform", "confidence": 0.5}
    found = [(entity["entity"], entity["value"]) for entity in reply["entities"]]
    assert found == [("city", "Oslo"), ("city", "Rome"), ("nights", 2)]
    assert parsed(server, " /restart ")["intent"] == {"name": "restart", "confidence": 1.0}


def test_a_payload_may_name_an_intent_with_spaces(server):
    reply = parsed(server, "/Default Welcome Intent")
    assert reply["intent"] == {"name": "Default Welcome Intent", "confidence": 1.0}
    reply = parsed(server, '/Pick a Size {"size": "L"}')
    assert (reply["intent"]["name"], reply["entities"][0]["value"]) == ("Pick a Size", "L")


def test_what_only_looks_like_a_payload():
    assert reply_to_payload("/ book a flight") is reply_to_payload("/me wants a hotel") is None
    for broken in ("{oops}", '{"a": NaN}', '{"a": 1e999}', '{"a":' + "[" * 5000 + "}"):
        assert reply_to_payload(f"/inform{broken}")["entities"] == []


def test_curl_needs_no_content_type(server):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = server.post("/model/parse", data='{"text": "hello"}', headers=form).json()
    assert reply["intent"]["name"] == "greet"


def test_emulation_is_refused_and_not_ignored(server):
    assert server.post("/model/parse?emulation_mode=luis", {"text": "hi"}).status_code == 400


def test_status_version_and_greeting(server):
    model_id = server.get("/v1/model").json()["model_id"]
    status = {"model_file": "bot", "model_id": model_id, "num_active_training_jobs": 0}
    assert server.get("/status").json() == status
    assert server.get("/version").json()["version"].startswith("3.6.")
    assert server.get("/").text.startswith("Hello from framevec")

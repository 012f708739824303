from datetime import datetime

import pytest

import framevec
from framevec.data.calls import NO_TOOL
from framevec.learn.routing.confidence import USUAL, fit_confidence, threshold_for
from framevec.learn.routing.coverage import aligned
from framevec.runtime.routing.conversions import CONVERSIONS


def logs(*rows):
    records = [
        {
            "text": text,
            "name": "tool",
            "arguments": arguments,
            "timestamp": "2027-03-01T09:00+01:00",
        }
        for text, arguments in rows
    ]
    return aligned(framevec.as_dataset(records))


def surfaces(example):
    return [(span.name, example.covered(span)) for span in example.slots]


@pytest.mark.parametrize(
    ("text", "value", "said"),
    [
        ("free on March 13th?", "2027-03-13", ["March 13th"]),
        ("free on March 13th?", "13.03.2027", ["March 13th"]),
        ("a table for two", 2, ["two"]),
        ("send $1,460", 1460.0, ["1,460"]),
        ("wake me at half past 7 in the evening", "19:30", ["half past 7 in the evening"]),
        ("meet tomorrow at 3pm", "2027-03-02T15:00:00+01:00", ["tomorrow at 3pm"]),
        ("meet tomorrow at 3pm", "2027-03-02T14:00:00Z", ["tomorrow at 3pm"]),
        ("a timer for half an hour", 1800, ["half an hour"]),
        ("a timer for 90 minutes", "PT1H30M", ["90 minutes"]),
        ("hotels around KL", "Kuala Lumpur", ["KL"]),
        ("rain in san fran?", "San Francisco, CA", ["san fran"]),
        ("dim the Living Room", "living_room", ["Living Room"]),
        ("buy milk and eggs", ["milk", "eggs"], ["milk", "eggs"]),
    ],
)
def test_a_value_is_found_in_its_text(text, value, said):
    data, _ = logs((text, {"x": value}))
    assert [
        surface.removeprefix("on ").removeprefix("at ") for _, surface in surfaces(data[0])
    ] == said


def test_the_ends_of_a_range_and_equal_numbers_go_to_their_own_arguments():
    arguments = {"beds": 2, "baths": 2, "stay": {"start": "2027-03-05", "end": "2027-03-08"}}
    data, _ = logs(("2 baths and two beds from March 5 to March 8", arguments))
    expected = [("baths", "2"), ("beds", "two"), ("stay.start", "March 5"), ("stay.end", "March 8")]
    assert surfaces(data[0]) == expected


def test_an_alias_that_looks_nothing_like_its_value_is_learned_from_repeats():
    plain = [(f"find a place to eat {n}", {}) for n in range(30)]
    costly = [
        (f"find a costly {place}", {"price": "expensive"}) for place in ("inn", "bar", "cafe")
    ]
    data, _ = logs(*costly, *plain)
    assert [(data[0].covered(span), span.value) for span in data[0].slots] == [
        ("costly", "expensive")
    ]


def test_inspect_tells_how_much_is_aligned_and_what_the_llm_composes(cli, assistant):
    (summary,) = cli("inspect", assistant, "--json").records
    arguments = {each["argument"]: each for each in summary["arguments"]}
    assert {name for name, each in arguments.items() if each["is_composed"]} == {"body"}
    assert [arguments[name]["aligned"] for name in ("city", "day", "unit", "seconds")] == [1] * 4
    assert arguments["city"]["alias"] and arguments["unit"]["predicted"]
    assert "send_email is left to the LLM, which writes its body" in cli("inspect", assistant).out


def test_a_turn_with_arguments_from_earlier_ones_teaches_no_tool():
    def exchange(text, **arguments):
        use = {"type": "tool_use", "name": "weather", "input": arguments}
        return [{"role": "user", "content": text}, {"role": "assistant", "content": [use]}]

    messages = exchange("rain in Rome?", city="Rome")
    for text, city in [("is it cold there?", "Rome")] * 3 + [
        ("Oslo?", "Oslo"),
        ("is it hot in Lima", "Lima"),
    ]:
        messages += exchange(text, city=city)
    data, _ = aligned(framevec.as_dataset([{"messages": messages}]))
    assert [example.intent for example in data] == ["weather", *[NO_TOOL] * 4, "weather"]


def test_a_value_from_the_system_prompt_is_no_default_but_today_is():
    def record(text):
        arguments = {"user": "u42", "day": "2027-03-01", "limit": 1}
        use = {"type": "tool_use", "name": "orders", "input": arguments}
        turn = [{"role": "user", "content": text}, {"role": "assistant", "content": [use]}]
        prompt = "1. The user is u42. 2. Today is 2027-03-01."
        return {"system": prompt, "messages": turn, "timestamp": "2027-03-01T09:00"}

    _, (user, day, limit) = aligned(
        framevec.as_dataset([record(f"list my {n} orders") for n in "abcde"])
    )
    assert (user.context, user.is_composed) == (5, True)
    assert day.predicted == limit.predicted == 5


@pytest.mark.parametrize(
    ("words", "is_vague"),
    [("tomorrow", True), ("tomorrow at 7", True), ("tomorrow at 7am", False), ("at 19:00", False)],
)
def test_words_that_leave_the_hour_open_are_vague(words, is_vague):
    assert CONVERSIONS["with offset"].is_vague(words, datetime(2027, 3, 1, 9), "en") == is_vague


def test_the_threshold_is_stricter_with_fewer_calls_more_errors_or_a_higher_precision():
    def threshold(precision, copies, wrong_below=0.5):
        evidence = [USUAL._make([1, call / 2, 0, 0, 0]) for call in range(10)] * copies
        right = [each.call >= wrong_below for each in evidence]
        return threshold_for(precision, fit_confidence(evidence, right), evidence, right)

    assert threshold(0.97, 0) == 0.97
    assert threshold(0.97, 40) < threshold(0.97, 1) < threshold(0.99, 1)
    assert threshold(0.97, 40) < threshold(0.97, 40, wrong_below=2)
    assert threshold(0, 1) == 0

"""Values in whole sentences, as mentions and as Duckling's entities."""

from datetime import date, time

import pytest

from framevec.data import DataError
from framevec.data.typed_values import Money
from framevec.runtime.values import DUCKLING_DIMENSIONS, Mention, duckling, find

NOW = "2027-01-04T10:00 Europe/Berlin"  # A Monday.


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("send $5 tomorrow morning", {"$5": "money", "tomorrow morning": "datetime"}),
        ("send 50 dollars 2 days from now", {"50 dollars": "money", "2 days from now": "datetime"}),
        ("pay 20 in March", {"20": "number", "March": "datetime"}),
        ("move 20 to friday", {"20": "number", "friday": "datetime"}),
        ("call me at 6", {"at 6": "datetime"}),
        ("a table for 2 for the 23rd", {"2": "number", "23rd": "datetime"}),
        ("any time after 6", {"after 6": "datetime"}),
        ("locked after 6 attempts", {"6": "number"}),
        ("at 5 dollars each", {"5 dollars": "money"}),
        ("from 3 to 5 people", {"3": "number", "5": "number"}),
        ("pay on the 15th please", {"15th": "datetime"}),
        ("on the 3rd floor", {"3rd": "ordinal"}),
        ("it was in 2019", {"2019": "datetime"}),
        ("2019", {"2019": "number"}),
        ("about 20", {"20": "number"}),
        ("the second one", {"second": "ordinal", "one": "number"}),
        ("😀 in may, for 10 minutes", {"may": "datetime", "10 minutes": "duration"}),
        ("see you at 5 p.m.", {"at 5 p.m.": "datetime"}),
        ("see you at 5pm.", {"at 5pm": "datetime"}),
        ("may I have a second opinion", {}),
        ("I sat down in the sun", {}),
        ("good morning, which one is it", {}),
        ("seat 12a has an mp3", {}),
        ("February 30th works", {}),
        ("", {}),
    ],
)
def test_mentions(text, expected):
    found = find(text, ["number", "ordinal", "money", "datetime", "duration"], now=NOW)
    assert {text[mention.start : mention.end]: mention.type for mention in found} == expected


def test_only_the_wanted_types_are_found():
    assert find("send $100 tomorrow", ["money"]) == [Mention(5, 9, "money", Money(100, "USD"))]
    assert find("send $100 tomorrow", ["time"]) == []


def test_a_date_and_a_time_are_parted_and_still_inform_each_other():
    assert find("book tonight at 8", ["date", "time"], now=NOW) == [
        Mention(5, 12, "date", date(2027, 1, 4)),
        Mention(13, 17, "time", time(20)),
    ]


def test_other_languages():
    assert [m.type for m in find("pendant 3 heures", ["time", "duration"], language="fr")] == [
        "duration"
    ]
    assert find("转100块给他", ["money"], language="zh") == [
        Mention(1, 5, "money", Money(100, "CNY"))
    ]
    assert find("ich will ein Ticket", ["number"], language="de") == []


def test_an_entity_has_the_keys_that_rasa_gives():
    info = {"type": "value", "value": "2027-01-05T00:00:00.000+01:00", "grain": "day"}
    assert duckling("pay tomorrow", ["time"], now=NOW) == [
        {
            "start": 4,
            "end": 12,
            "text": "tomorrow",
            "value": info["value"],
            "confidence": 1.0,
            "additional_info": {"values": [info], **info},
            "entity": "time",
            "extractor": "DucklingEntityExtractor",
        }
    ]


def day(iso, hour=0, grain="day"):
    return {"value": f"{iso}T{hour:02}:00:00.000+01:00", "grain": grain}


# The values are those that Duckling gives for the same texts.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$100", {"value": 100, "unit": "$"}),
        ("5 usd", {"value": 5, "unit": "USD"}),
        ("€30", {"value": 30, "unit": "EUR"}),
        ("50 cents", {"value": 50, "unit": "cent"}),
        ("under $20", {"to": {"value": 20, "unit": "$"}}),
        ("third", {"value": 3}),
        ("in December", day("2027-12-01", grain="month")),
        ("next week", day("2027-01-11", grain="week")),
        ("since january first", {"from": day("2027-01-01")}),
        ("before friday", {"to": day("2027-01-08")}),
        ("the last thirty days", {"from": day("2026-12-05"), "to": day("2027-01-04")}),
        ("from march 3 to march 5", {"from": day("2027-03-03"), "to": day("2027-03-06")}),
        (
            "from 3 to 5pm",
            {"from": day("2027-01-04", 15, "hour"), "to": day("2027-01-04", 18, "hour")},
        ),
        (
            "1.5 hours",
            {
                "value": 90,
                "minute": 90,
                "unit": "minute",
                "normalized": {"value": 5400, "unit": "second"},
            },
        ),
        ("mail a@b.com.", {"value": "a@b.com"}),
        ("see https://www.x.com/a?b", {"value": "https://www.x.com/a?b", "domain": "x.com"}),
        ("call +1 (650) 123-4567", {"value": "(+1) 6501234567"}),
    ],
)
def test_additional_info(text, expected):
    [entity] = duckling(text, DUCKLING_DIMENSIONS, now=NOW)
    info = {key: value for key, value in entity["additional_info"].items() if key != "values"}
    assert info == {"type": "value" if "value" in expected else "interval", **expected}


def test_an_open_interval_has_none_for_its_other_side():
    [entity] = duckling("after friday", ["time"], now=NOW)
    assert entity["value"] == {"from": "2027-01-08T00:00:00.000+01:00", "to": None}


def test_an_unknown_dimension_is_named():
    with pytest.raises(DataError, match="Unknown dimension 'distance'"):
        duckling("5 km", ["distance"])

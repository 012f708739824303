"""The types of slots and the language of a bot, from examples."""

import pytest

from framevec.data import DataError, Example, Span
from framevec.runtime.values import language_of, slot_types


def examples(name, values, language=None):
    return [
        Example(
            f"it is {value}",
            "inform",
            (Span(name, start=6, end=6 + len(value)),),
            language=language,
        )
        for value in values.split("|")
    ]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("people", "2|four|6 people|3", "number"),
        ("price", "1299|347|2149", "number"),
        ("number_of_tickets", "2|3", "number"),
        ("x", "$20|300|15 euros", "money"),
        ("x", "7|8|7:30|noon", "time"),
        ("x", "tomorrow|friday|march 3|whenever", "date"),
        ("date", "tomorrow|tonight|friday", "date"),
        ("x", "tomorrow|5 pm|friday at 6", "datetime"),
        ("x", "10 minutes|an hour", "duration"),
        ("x", "first|2nd|the third", "ordinal"),
        ("orderNumber", "100|2000", None),
        ("pin", "1000|2500", None),
        ("x", "94107|10001|02139", None),
        ("x", "1234|9876|4321", None),
        ("x", "555-1234|650 123 4567", None),
        ("x", "UA 281|DL 1291|AA 83", None),
        ("x", "1984|Seven|Jaws|Alien|Heat", None),
        ("song", "Yesterday|Tomorrow", None),
        ("first_name", "April|June", None),
        ("meal", "breakfast|lunch|dinner", None),
    ],
)
def test_a_slot_gets_the_type_of_its_values(name, values, expected):
    assert slot_types(examples(name, values), {}).get(name) == expected


def test_values_are_read_in_the_bots_language():
    assert slot_types(examples("wann", "morgen|am Freitag", "de"), {}) == {"wann": "date"}


def test_a_declared_type_wins():
    assert slot_types(examples("x", "2|3"), {"x": "time", "y": "date"}) == {
        "x": "time",
        "y": "date",
    }
    with pytest.raises(DataError, match="Unknown type 'when'"):
        slot_types([], {"x": "when"})


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("hi|bye|book a table", "en"),
        ("hola|quiero una pizza|gracias", "es"),
        ("hallo|wie spät ist es", "de"),
        ("salut|je veux une pizza", "fr"),
        ("你好|播放 Taylor Swift 的歌", "zh"),
        ("olá|quero cancelar o meu pedido|obrigado", None),
        ("ciao|vorrei una pizza|che ore sono", None),
        ("hallo|ik wil een pizza|hoe laat is het", None),
        ("明日の天気は|予約したい", None),
        ("привет|hi|какая сегодня погода|закажи мне пиццу", None),
        ("123|?", None),
    ],
)
def test_the_language_shows_in_the_words(texts, expected):
    assert language_of(Example(text) for text in texts.split("|")) == expected


def test_a_declared_language_wins():
    assert language_of([Example("hola", language="en-GB")]) == "en-GB"
    assert language_of([]) is None

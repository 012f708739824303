import pytest

from framevec.data import DataError, Dictionary, Example, Span
from framevec.runtime.slots import gazetteer
from framevec.runtime.slots.gazetteer import Gazetteer, shown_by
from framevec.runtime.units import split_units


def matched(dictionary, text, seen=None):
    units = split_units(text)
    found = Gazetteer(dictionary, seen or {}).matches(units)
    return [(name, units.surface(first, stop)) for name, first, stop in found]


def test_the_longest_listed_value_wins_in_any_case():
    dictionary = Dictionary(lookups={"x": ["York", "New York", "new", "Bath"]})
    assert matched(dictionary, "to NEW  york bathroom") == [("x", "NEW  york")]


def test_a_shared_synonym_is_a_value_of_the_slot_that_has_its_meaning():
    dictionary = Dictionary(synonyms={"": {"jumbo": "large"}})
    seen = {"size": ["large"], "drink": ["cola"]}
    assert matched(dictionary, "a jumbo", seen) == [("size", "jumbo")]


def test_a_regex_must_match_whole_units():
    assert matched(Dictionary(regexes={"x": [r"\d{5}"]}), "12345 or 1234567") == [("x", "12345")]


def test_a_runaway_regex_is_stopped(monkeypatch):
    monkeypatch.setattr(gazetteer, "REGEX_SECONDS", 0.01)
    with pytest.raises(DataError, match="regex"):
        matched(Dictionary(regexes={"x": ["(a|aa)+$"]}), "a" * 200 + "!")


def test_a_slots_own_synonym_beats_a_shared_one():
    synonyms = {"": {"LA": "Los Angeles"}, "state": {"la": "Louisiana"}}
    resolve = Gazetteer(Dictionary(synonyms=synonyms)).resolve
    assert resolve("city", "la") == "Los Angeles"
    assert resolve("state", "LA") == "Louisiana"
    assert resolve("city", "Rome") == "Rome"


def test_spans_teach_a_synonym_unless_they_disagree():
    pairs = [("visa", "credit"), ("it", "credit"), ("it", "debit"), ("Cash", "Cash")]
    examples = [Example(t, "pay", [Span("card", v, start=0, end=len(t))]) for t, v in pairs]
    assert shown_by(examples).synonyms == {"card": {"visa": "credit"}}

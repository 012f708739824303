import numpy as np
import pytest

from framevec.data import DataError, Dictionary, Example, Label, Span
from framevec.data.text import find_units
from framevec.runtime.slots import gazetteer
from framevec.runtime.slots.bio import Decoder
from framevec.runtime.slots.gazetteer import Gazetteer, shown_by


def tagged(dictionary, text, doubt=0.1):
    """The tags of a tagger that leans to "outside" everywhere."""
    offsets = find_units(text)
    scores = np.log(np.tile([1 - 2 * doubt, doubt, doubt], (len(offsets), 1)))
    gazetteer = Gazetteer(dictionary, [Label("x")])
    return Decoder(1, []).best(gazetteer.favour(gazetteer.matches(text, offsets), scores))


def test_the_longest_listed_value_wins_in_any_case():
    dictionary = Dictionary(lookups={"x": ["York", "New York", "new", "Bath"], "other": ["to"]})
    assert tagged(dictionary, "to NEW  york bathroom") == [0, 1, 2, 0]


def test_a_sure_tagger_is_not_overruled():
    assert tagged(Dictionary(lookups={"x": ["Nice"]}), "nice day", doubt=0.001) == [0, 0]


def test_a_regex_must_match_whole_units():
    assert tagged(Dictionary(regexes={"x": [r"\d{5}"]}), "12345 or 1234567") == [1, 0, 0]


def test_a_runaway_regex_is_stopped(monkeypatch):
    monkeypatch.setattr(gazetteer, "REGEX_SECONDS", 0.01)
    with pytest.raises(DataError, match="regex"):
        tagged(Dictionary(regexes={"x": ["(a|aa)+$"]}), "a" * 200 + "!")


def test_a_slots_own_synonym_beats_a_shared_one():
    synonyms = {"": {"LA": "Los Angeles"}, "state": {"la": "Louisiana"}}
    resolve = Gazetteer(Dictionary(synonyms=synonyms), []).resolve
    assert resolve("city", "la") == "Los Angeles"
    assert resolve("state", "LA") == "Louisiana"
    assert resolve("city", "Rome") == "Rome"


def test_spans_teach_a_synonym_unless_they_disagree():
    pairs = [("visa", "credit"), ("it", "credit"), ("it", "debit"), ("Cash", "Cash")]
    examples = [Example(t, "pay", [Span("card", v, start=0, end=len(t))]) for t, v in pairs]
    assert shown_by(examples).synonyms == {"card": {"visa": "credit"}}

"""Spelling, compounds and lists, which need no network."""

import numpy as np
import pytest

from framevec import Dictionary, Example, Label, Span
from framevec.runtime.compounds import Compounds, split_kinds
from framevec.runtime.encoder import Encoding
from framevec.runtime.slots.constraints import constrained
from framevec.runtime.slots.gazetteer import Gazetteer
from framevec.runtime.slots.priors import SlotCounts, SlotPriors
from framevec.runtime.slots.scorer import Lattice, Posterior, Scorer, Weights
from framevec.runtime.spelling import Speller
from framevec.runtime.units import split_units

KNOWN = ["turn", "off", "the", "tv", "deactivate", "password", "lemonade", "hello", "light"]


@pytest.mark.parametrize(
    "typed, read",
    [
        ("helo pasword passwrod helllo passwprd", "hello password password hello password"),
        ("turnoff the t v", "turn off the tv"),
        ("lemonaid", "lemonade"),
        ("reactivate thea night 서울", "reactivate thea night 서울"),
    ],
)
def test_spelling_goes_by_the_bots_own_words(typed, read):
    speller, units = Speller(dict.fromkeys(KNOWN, 2), {"night"}.__contains__), split_units(typed)
    assert "".join(units.replaced(speller.corrections(units.folded())).pieces).strip() == read


def compounds(text, split=()):
    units = split_units(text)
    encoding = Encoding(units, np.ones(1), np.full((len(units.offsets), 3), np.log(1 / 3)))
    merged = Compounds(split, {"Rome", "Oslo"}.__contains__, {"friday"})(encoding)
    assert np.exp(merged.tag_scores).sum(axis=1) == pytest.approx([1] * len(merged.units.offsets))
    return "|".join(text[start:end] for start, end in merged.units.offsets)


@pytest.mark.parametrize(
    "units",
    [
        "to|Aix-en-Provence",
        "mail|o'neil+1@my-firm.example|now",
        "to|-12.5|or|1,250.75|or|.99|at|7:30",
        "order|AB-12345",
        "I'm".replace("'", "|'|") + "|Ada Okonkwo",
        "to|Lima|Friday",
    ],
)
def test_a_compound_is_one_unit(units):
    assert compounds(units.replace("|'|", "'").replace("|", " ")) == units


def test_known_values_ranges_and_kinds_that_the_examples_cut_stay_apart():
    assert compounds("Rome-Oslo 5-7 5-minute") == "Rome|-|Oslo|5|-|7|5|-|minute"
    cut = split_kinds([Example("mid-March", "when", [Span("month", start=4, end=9)])])
    assert compounds("mid-June", cut) == "mid|-|June"


@pytest.mark.parametrize(
    "text, tags, values",
    [
        ("ham cheese olives 🍕", [1, 2, 2, 2], ["ham", "cheese", "olives"]),
        ("red onion ham", [1, 1, 1], ["red onion", "ham"]),
    ],
)
def test_known_values_of_a_repeating_slot_have_their_own_edges(text, tags, values):
    places = [(0, 3), (5, 11), (13, 19), (21, 30)]
    spans = [Span("topping", start=start, end=end) for start, end in places]
    labels = [Label("topping")]
    counts = SlotCounts.of([Example("ham, cheese, olives, red onion", "order", spans)], labels)
    scorer, units = Scorer(Weights(), SlotPriors(counts, labels), labels), split_units(text)
    matches = Gazetteer(Dictionary(), counts.values).matches(units)
    scores = constrained(np.log(np.eye(3)[tags] + 1e-6), units, matches, scorer, True)
    best = Posterior(Lattice(scorer, scores, matches), "order").best
    assert [units.surface(first, stop) for _, first, stop in best] == values


@pytest.mark.parametrize("tags", [[1, 3, 3], [1, 3, 4], [1, 4, 4]])
def test_no_value_begins_at_a_hyphen_inside_a_word(tags):
    labels, units = [Label("length"), Label("unit")], split_units("5-minute")
    scorer = Scorer(Weights(), SlotPriors(SlotCounts.of([], labels), labels), labels)
    scores = constrained(np.log(np.eye(5)[tags] + 0.01), units, {}, scorer, True)
    best = Posterior(Lattice(scorer, scores, {}), None).best
    assert best and not any(units.surface(*span[1:]).startswith("-") for span in best)

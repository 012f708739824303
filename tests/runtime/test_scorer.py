import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec import Dictionary, Example, Label, Span
from framevec.learn.calibration import fit_weights
from framevec.runtime.slots.bio import TokenSpan, merged_tags, tags_of, token_spans
from framevec.runtime.slots.gazetteer import Gazetteer
from framevec.runtime.slots.priors import SlotCounts, SlotPriors
from framevec.runtime.slots.scorer import Lattice, Posterior, Scorer, Weights
from framevec.runtime.units import split_units

LABELS = [Label("artist"), Label("track")]
ARTIST, TRACK = 1, 3


def said(intent, **values):
    text, spans = intent, []
    for name, value in values.items():
        spans.append(Span(name, start=len(text) + 4, end=len(text) + 4 + len(value)))
        text += f" of {value}"
    return Example(text, intent, spans)


# The artists are always the same two, and no track comes twice.
EXAMPLES = [
    *(said("play", track="la" * n, artist=("Abba", "U2")[n % 2]) for n in range(1, 60)),
    *(said("rate", track="do" * n) for n in range(1, 60)),
]


def lattice(text, chances, **dictionary):
    counts = SlotCounts.of(EXAMPLES, LABELS)
    scorer = Scorer(Weights(), SlotPriors(counts, LABELS), LABELS)
    if not isinstance(chances, np.ndarray):
        chances = np.array([[each.get(tag, 1e-9) for tag in range(5)] for each in chances])
    matches = Gazetteer(Dictionary(**dictionary), counts.values).matches(split_units(text))
    return Lattice(scorer, np.log(chances / chances.sum(axis=1, keepdims=True)), matches)


def best(text, chances, intent="added", **dictionary):
    return [tuple(span) for span in Posterior(lattice(text, chances, **dictionary), intent).best]


def random_lattice(seed, units):
    return lattice("Abba x " * 2, np.exp(np.random.default_rng(seed).normal(0, 3, (units, 5))))


def all_taggings(units):
    return [
        token_spans(tags)
        for tags in product(range(5), repeat=units)
        if all(tag % 2 or not tag or last in (tag - 1, tag) for last, tag in pairwise([0, *tags]))
    ]


@given(st.integers(0, 10_000), st.integers(3, 4))
def test_a_wide_search_agrees_with_trying_everything(seed, units):
    found = random_lattice(seed, units)
    expected = sorted(all_taggings(units), key=lambda tagging: -found.score(tagging, "added"))
    assert found.search(200, 50)[:5] == expected[:5]


@given(st.integers(0, 10_000))
def test_probabilities_sum_to_at_most_one_and_bound_the_marginals(seed):
    posterior = Posterior(random_lattice(seed, 3), "play")
    probabilities = {t: math.exp(posterior.log_probability(t)) for t in all_taggings(3)}
    assert sum(probabilities.values()) <= 1 + 1e-6
    assert max(probabilities.values()) == probabilities[posterior.best]
    assert all(probabilities[posterior.best] - 1e-9 <= each <= 1 for each in posterior.marginals())


@pytest.mark.parametrize("chance, label", [(0.8, 1), (0.9999, 0)])
def test_the_intents_usual_slots_win_unless_the_tagger_is_sure(chance, label):
    assert best("Abba", [{ARTIST: chance, TRACK: 1 - chance}], "rate") == [(label, 0, 1)]


def test_an_intent_without_counts_may_have_any_slot():
    assert best("Abba", [{ARTIST: 0.6, TRACK: 0.4}]) == [(0, 0, 1)]


def test_a_known_value_wins_over_a_longer_new_one():
    chances = [{ARTIST: 1}, {ARTIST + 1: 0.7, 0: 0.3}]
    assert best("ABBA please", chances) == [(0, 0, 1)]
    assert best("Queen please", chances) == [(0, 0, 2)]


@pytest.mark.parametrize("doubt, spans", [(0.1, [(1, 0, 1)]), (0.001, [])])
def test_a_listed_value_settles_a_doubt_but_does_not_overrule(doubt, spans):
    assert best("nice", [{0: 1 - doubt, TRACK: doubt}], lookups={"track": ["Nice"]}) == spans


def test_doubt_about_one_slot_leaves_the_confidence_of_another_alone():
    def marginals(chance):
        chances = [{ARTIST: chance, TRACK: 1 - chance}, {0: 1}, {ARTIST: 0.7, 0: 0.3}]
        posterior = Posterior(lattice("x by Abba", chances), "added")
        assert [span.label for span in posterior.best] == [1, 0]
        return posterior.marginals()

    (torn, other), (sure, same) = marginals(0.45), marginals(0.001)
    assert torn < 0.85 < 0.95 < sure
    assert other == pytest.approx(same, abs=0.02)


def test_weights_follow_the_held_out_examples_and_stay_put_without_any():
    listed, rest = Weights(-0.1, *[0] * 6), Weights(-3, *[0] * 5, 1)
    assert fit_weights([]) == Weights()
    assert fit_weights([([listed, rest], 0)] * 200).rest < Weights().rest
    assert fit_weights([([listed, rest], 1), ([listed, rest], 0)] * 100).rest > Weights().rest


def test_neighbouring_spans_of_one_label_stay_apart():
    offsets = [(0, 2), (3, 6), (7, 11), (12, 16)]
    spans = [Span("city", start=2, end=11), Span("city", start=12, end=16)]
    tags = tags_of(spans, offsets, {Label("date"): 0, Label("city"): 1})
    assert tags == [0, 3, 4, 3]
    assert token_spans(tags) == (TokenSpan(1, 1, 3), TokenSpan(1, 3, 4))


def test_merged_labels_add_their_probabilities():
    merged = merged_tags(np.log([[0.1, 0.2, 0.05, 0.4, 0.25]]), [0, 0])
    assert np.exp(merged[0]) == pytest.approx([0.1, 0.6, 0.3])

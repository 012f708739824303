from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec import Example, Span
from framevec.data import Label
from framevec.runtime.slots.bio import Decoder
from framevec.runtime.slots.patterns import Patterns, patterns_of
from framevec.runtime.slots.referee import refereed
from framevec.runtime.slots.values import Values, values_of

LABELS = {Label("artist"): 0, Label("track"): 1}
PLAY, ADDED = 0, 1
ARTIST, TRACK = 1, 3
DECODER = Decoder(2, [])


def said(intent, *names):
    spans = [Span(name, start=2 * at, end=2 * at + 1) for at, name in enumerate(names)]
    return Example("a b c", intent, spans)


def by_patterns(scores, intent, added=()):
    trained = patterns_of([said("play", "track", "artist"), said("play", "artist")] * 20, LABELS)
    patterns = Patterns(trained, added, ["play", "added"], LABELS)
    return refereed(DECODER, scores, partial(patterns.cost, intent), lambda run: 0)


def values_in(name, surfaces):
    return [
        Example(f"{surface} #{at}", "play", [Span(name, start=0, end=len(surface))])
        for at, surface in enumerate(surfaces)
    ]


def by_values(words, chances):
    """The artists are always the same few, and no track comes twice."""
    tracks = [f"song {'la' * length}" for length in range(1, 100)]
    examples = values_in("artist", ["Abba", "U2"] * 200) + values_in("track", tracks)
    values, names = Values(values_of(examples)), [label.name for label in LABELS]
    scores = np.log([[each.get(tag, 1e-9) for tag in range(5)] for each in chances])

    def cost(run):
        return values.cost(names[run.label], " ".join(words.split()[run.first : run.stop]))

    return refereed(DECODER, scores, lambda runs: 0, cost)[0]


def x_by_y(chance_that_x_is_an_artist):
    chances = np.full((3, 5), 1e-6)
    chances[0, [ARTIST, TRACK]] = chance_that_x_is_an_artist, 1 - chance_that_x_is_an_artist
    chances[1, 0] = chances[2, ARTIST] = 1
    return np.log(chances)


@pytest.mark.parametrize("chance, first_tag", [(0.8, TRACK), (0.999, ARTIST)])
def test_a_known_pattern_wins_unless_the_tagger_is_sure(chance, first_tag):
    tags, scores = by_patterns(x_by_y(chance), PLAY)
    assert tags == [first_tag, 0, ARTIST]
    assert np.exp(scores).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_added_examples_only_allow_more():
    added = [said("play", "artist", "artist"), *[said("added")] * 30]
    for intent in PLAY, ADDED:
        assert by_patterns(x_by_y(0.8), intent, added)[0] == [ARTIST, 0, ARTIST]


def test_a_known_value_wins_over_a_longer_new_one():
    chances = [{ARTIST: 1}, {ARTIST + 1: 0.95, 0: 0.05}]
    assert by_values("ABBA please", chances) == [ARTIST, 0]
    assert by_values("Queen please", chances) == [ARTIST, ARTIST + 1]


def test_a_new_value_is_never_dropped():
    assert by_values("Queen", [{ARTIST: 0.51, 0: 0.49}]) == [ARTIST]


@pytest.mark.parametrize(
    "word, chance, tag", [("Queen", 0.6, TRACK), ("Queen", 0.95, ARTIST), ("U4", 0.6, ARTIST)]
)
def test_a_new_value_goes_to_a_more_open_slot_only_in_real_doubt(word, chance, tag):
    assert by_values(word, [{ARTIST: chance, TRACK: 1 - chance}]) == [tag]


@given(st.integers(0, 10_000), st.integers(1, 8))
def test_the_scores_that_come_back_agree_with_the_tags(seed, units):
    scores = np.random.default_rng(seed).normal(scale=2, size=(units, 5))
    tags, scores = by_patterns(scores, PLAY)
    assert DECODER.best(scores) == tags

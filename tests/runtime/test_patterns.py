import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec import Example, Span
from framevec.data import Label
from framevec.runtime.patterns import Patterns, patterns_of
from framevec.runtime.tags import Decoder

LABELS = {Label("artist"): 0, Label("track"): 1}
PLAY, ADDED = 0, 1
ARTIST, TRACK = 1, 3
DECODER = Decoder(2, [])


def said(intent, *names):
    spans = [Span(name, start=2 * at, end=2 * at + 1) for at, name in enumerate(names)]
    return Example("a b c", intent, spans)


def patterns(added=()):
    trained = patterns_of([said("play", "track", "artist"), said("play", "artist")] * 20, LABELS)
    return Patterns(trained, added, ["play", "added"], LABELS, DECODER)


def x_by_y(chance_that_x_is_an_artist):
    chances = np.full((3, 5), 1e-6)
    chances[0, [ARTIST, TRACK]] = chance_that_x_is_an_artist, 1 - chance_that_x_is_an_artist
    chances[1, 0] = chances[2, ARTIST] = 1
    return np.log(chances)


@pytest.mark.parametrize("chance, first_tag", [(0.8, TRACK), (0.999, ARTIST)])
def test_a_known_pattern_wins_unless_the_tagger_is_sure(chance, first_tag):
    tags, scores = patterns().decode(x_by_y(chance), PLAY)
    assert tags == [first_tag, 0, ARTIST]
    assert np.exp(scores).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_added_examples_only_allow_more():
    added = [said("play", "artist", "artist"), *[said("added")] * 30]
    for intent in PLAY, ADDED:
        assert patterns(added).decode(x_by_y(0.8), intent)[0] == [ARTIST, 0, ARTIST]


@given(st.integers(0, 10_000), st.integers(1, 8))
def test_the_scores_that_come_back_agree_with_the_tags(seed, units):
    scores = np.random.default_rng(seed).normal(scale=2, size=(units, 5))
    tags, scores = patterns().decode(scores, PLAY)
    assert DECODER.best(scores) == tags

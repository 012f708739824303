from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec.data import Label, Span
from framevec.runtime.slots.bio import (
    UNSEEN_NEIGHBOURS,
    Decoder,
    TokenSpan,
    neighbours,
    tags_of,
    token_spans,
)


def is_well_formed(tags):
    return all(tag % 2 or not tag or last in (tag - 1, tag) for last, tag in pairwise([0, *tags]))


@given(st.integers(0, 10_000), st.integers(1, 4), st.sampled_from([1, 3, 5]), st.integers(1, 6))
def test_viterbi_agrees_with_trying_everything(seed, units, tag_count, count):
    scores = np.random.default_rng(seed).normal(scale=3, size=(units, tag_count))
    options = filter(is_well_formed, product(range(tag_count), repeat=units))
    seen = [(0, 1)] if tag_count == 5 else []

    def total(tags):
        unseen = [pair for pair in neighbours(token_spans(tags)) if pair not in seen]
        return scores[range(units), tags].sum() + UNSEEN_NEIGHBOURS * len(unseen)

    expected = sorted(((total(tags), list(tags)) for tags in options), reverse=True)
    decoder = Decoder(tag_count // 2, seen)
    found = decoder.likeliest(scores, count)
    assert [tags for _, tags in found] == [tags for _, tags in expected[:count]]
    assert found[0][0] == pytest.approx(expected[0][0])
    assert decoder.best(scores) == expected[0][1]


def test_neighbouring_spans_of_one_label_stay_apart():
    offsets = [(0, 2), (3, 6), (7, 11), (12, 16)]
    spans = [Span("city", start=2, end=11), Span("city", start=12, end=16)]
    tags = tags_of(spans, offsets, {Label("date"): 0, Label("city"): 1})
    assert tags == [0, 3, 4, 3]
    assert token_spans(tags) == [TokenSpan(1, 1, 3), TokenSpan(1, 3, 4)]


@pytest.mark.parametrize("units, count", [(2, 4), (20, 0)])
def test_rivals_are_sought_only_while_few_tags_are_in_play(units, count):
    assert len(Decoder(1, [(0, 0)]).rivals(np.zeros((units, 3)), [0] * units, 1.0, 4)) == count

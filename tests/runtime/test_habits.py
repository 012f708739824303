import numpy as np
import pytest

from framevec import Example, Span
from framevec.data import Label
from framevec.runtime.slots.habits import Habits, habits_of

LABELS = {Label("city", "", ""): 0, Label("artist", "", ""): 1}
INTENTS = ["fly", "play", "added"]
CITY, ARTIST = 1, 3
TOSS_UP = np.log(np.array([[0.1, 0.4, 0.05, 0.4, 0.05]], np.float32))


def said(intent, name):
    return Example("Boston", intent, [Span(name, start=0, end=6)])


def weighed(probabilities, added=()):
    trained = habits_of([said("fly", "city"), said("play", "artist")] * 20, LABELS)
    habits = Habits(trained, added, INTENTS, LABELS)
    return np.exp(habits.weigh(TOSS_UP, np.array(probabilities)))[0]


def test_the_intent_settles_a_toss_up():
    assert weighed([1, 0, 0])[CITY] > 100 * weighed([1, 0, 0])[ARTIST] > 0
    assert weighed([0, 1, 0]).argmax() == ARTIST
    assert weighed([0.9, 0.1, 0]).sum() == pytest.approx(1)


@pytest.mark.parametrize("probabilities", [[0, 0, 0], [0, 0, 1]])
def test_a_stranger_or_an_added_intent_may_have_any_slot(probabilities):
    added = [Example("no slots are marked", "added")] * 30
    assert weighed(probabilities, added) == pytest.approx(np.exp(TOSS_UP[0]))


def test_an_added_example_allows_its_slot():
    assert weighed([1, 0, 0], [said("fly", "artist")]) == pytest.approx(np.exp(TOSS_UP[0]))

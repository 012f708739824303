import numpy as np
import pytest

from framevec.runtime.intents import Calibration, Intents
from framevec.runtime.reader import unit

BY_NEAREST = Calibration(scale=20, threshold=0.5, width=0.04, neighbour_weight=1)
YES, NEARLY_YES, NO = unit(np.array([[1, 0, 0], [1, 0.1, 0], [0, 0, 1]], np.float32))
LABELS = ["agree"] * 9 + ["deny", "deny"]
WORDINGS = np.stack([YES] * 9 + [NEARLY_YES, NO])


def test_a_stray_label_is_outvoted_by_its_neighbours():
    intents = Intents.gather(LABELS, WORDINGS, BY_NEAREST)
    assert intents.names[intents.scores(NEARLY_YES).argmax()] == "agree"
    assert intents.believe(NO).familiarity == pytest.approx(1)


def test_an_added_example_is_not():
    intents = Intents.gather(LABELS, WORDINGS, BY_NEAREST, always={9})
    assert intents.names[intents.scores(NEARLY_YES).argmax()] == "deny"

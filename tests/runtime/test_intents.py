from dataclasses import replace

import numpy as np
import pytest

from framevec.runtime.encoder import unit
from framevec.runtime.intents import Calibration, Intents

USUAL = Calibration(scale=20, threshold=0.5, width=0.04, neighbour_weight=0.5)
YES, NEARLY_YES, BYE = unit(np.array([[1, 0, 0], [1, 0.1, 0], [0, 0, 1]], np.float32))
LABELS = ["agree"] * 9 + ["deny", "part"]
EMBEDDINGS = np.stack([YES] * 9 + [NEARLY_YES, BYE])


def test_a_stray_label_is_outvoted_by_its_neighbours():
    intents = Intents.of(LABELS, EMBEDDINGS, USUAL)
    assert intents.names[intents.scores(NEARLY_YES).argmax()] == "agree"
    assert intents.classify(BYE).familiarity == pytest.approx(1)


@pytest.mark.parametrize("added, neighbour_weight", [({9}, 0.5), ((), 1)])
def test_not_if_it_was_added_or_the_nearest_example_decides(added, neighbour_weight):
    calibration = replace(USUAL, neighbour_weight=neighbour_weight)
    intents = Intents.of(LABELS, EMBEDDINGS, calibration, added)
    assert intents.names[intents.scores(NEARLY_YES).argmax()] == "deny"

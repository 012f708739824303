"""Confidence and the out-of-scope threshold, from examples that the network has not yet seen."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from framevec.data import Example
from framevec.learn.recipes.base import Recipe
from framevec.runtime.intents import Calibration, Intents, means_out_of_scope

REFUSED_SHARES = np.linspace(0.03, 0.15, 13)
"""Of the unseen texts, the most that the threshold gives up. The finished model loses fewer.

The mean over these is steadier than any one of them, which would rest on a few texts.
"""
SLACK = 1 / 3
"""Of the gap down to strangers, the share that is allowed for users who write less tidily."""
USUAL_WEIGHT = 20
"""The recipe's usual threshold counts as this many examples, which steadies a small bot's."""
MIN_OUT_OF_SCOPE = 10
MAX_REFERENCES = 4000
MAX_UNSEEN = 2000


def calibrate(
    recipe: Recipe, seen: Sequence[Example], unseen: Sequence[Example], random: Random
) -> Calibration:
    usual = recipe.usual_calibration
    seen = random.sample(seen, min(len(seen), MAX_REFERENCES))
    unseen = [example for example in unseen if example.text.strip()]
    if not (unseen := random.sample(unseen, min(len(unseen), MAX_UNSEEN))):
        return usual
    embeddings = recipe.vectors([example.text for example in [*seen, *unseen]]).cpu().numpy()
    intents = Intents.gather([example.intent for example in seen], embeddings[: len(seen)], usual)
    scores = np.stack([intents.scores(embedding) for embedding in embeddings[len(seen) :]])
    guesses = [intents.names[best] for best in scores.argmax(axis=1)]

    outside = np.array([means_out_of_scope(example.intent) for example in unseen])
    known = np.array([example.intent in intents.names for example in unseen])
    answered = np.array([not means_out_of_scope(guess) for guess in guesses])
    if not (known & ~outside).any():
        return usual
    familiarity = scores.max(axis=1)
    inside = familiarity[known & ~outside]
    if outside.sum() >= MIN_OUT_OF_SCOPE:
        threshold = _separating(inside, np.where(answered, familiarity, -1.0)[outside])
    else:
        threshold = _without_negatives(scores[known & ~outside], usual.threshold)
    right = np.array([guess == e.intent for guess, e in zip(guesses, unseen, strict=True)])
    return _sharpened(replace(usual, threshold=threshold), scores[known], right[known])


def _without_negatives(scores: np.ndarray, usual: float) -> float:
    """The threshold from in-scope texts alone. Their second-best intents stand in for strangers."""
    ranked = np.sort(scores, axis=1)
    lowest = float(np.quantile(ranked[:, -1], REFUSED_SHARES).mean())
    stranger = float(np.median(ranked[:, -2])) if scores.shape[1] > 1 else usual
    measured = lowest - SLACK * max(lowest - stranger, 0)
    trust = len(scores) / (len(scores) + USUAL_WEIGHT)
    return trust * measured + (1 - trust) * max(usual, min(stranger, lowest))


def _separating(inside: np.ndarray, outside: np.ndarray) -> float:
    """The threshold with the fewest mistakes, where a wrong refusal counts twice."""
    options = np.linspace(0, 1, 201)[:, None]
    costs = 2 * (inside < options).mean(axis=1) + (outside >= options).mean(axis=1)
    return float(np.median(options[costs == costs.min()]))


def _sharpened(usual: Calibration, scores: np.ndarray, right: np.ndarray) -> Calibration:
    """The scale and width under which confidence best predicts being right."""

    def cost(factors: tuple[float, float]) -> float:
        confidence = scaled(factors).probabilities(scores).max(axis=1).clip(1e-4, 1 - 1e-4)
        surprise = -np.log(np.where(right, confidence, 1 - confidence)).sum()
        # With few mistakes to learn from, stay near the usual.
        return float(surprise + 2 * np.square(np.log(factors)).sum())

    def scaled(factors: tuple[float, float]) -> Calibration:
        return replace(usual, scale=usual.scale * factors[0], width=usual.width * factors[1])

    options = product(np.geomspace(0.25, 4, 25).tolist(), np.geomspace(0.25, 2, 7).tolist())
    return scaled(min(options, key=cost))

"""Confidence, the scope threshold and the score's weights, from examples not yet trained on."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from framevec.data import Dictionary, Example
from framevec.data.text import canonical
from framevec.learn.recipes.base import Recipe
from framevec.runtime.context import expected_labels
from framevec.runtime.intents import Calibration, Intents, means_out_of_scope
from framevec.runtime.slots.bio import tags_of, token_spans
from framevec.runtime.slots.gazetteer import Gazetteer
from framevec.runtime.slots.priors import SlotCounts, SlotPriors
from framevec.runtime.slots.scorer import Lattice, Posterior, Scorer, Weights

REFUSED_SHARES = np.linspace(0.03, 0.15, 13)
"""Of the unseen texts, the most that the threshold gives up. The finished model loses fewer.

The mean over these is steadier than any one of them, which would rest on a few texts.
"""
USUAL_WEIGHT = 20
"""The recipe's usual threshold counts as this many examples, which steadies a small bot's."""
MIN_OUT_OF_SCOPE = 10
MAX_REFERENCES = 4000
MAX_UNSEEN = 2000
WEIGHT_SPREADS = Weights(
    tagger=0.05, known=0.4, listed=0.3, slot_set=0.07, adjacency=0.4, expected=1.0, rest=0.6
)
"""How far each weight is expected to lie from its default."""
NEWTON_STEPS = 8


def calibrate(
    recipe: Recipe, dictionary: Dictionary, random: Random
) -> tuple[Calibration, Weights]:
    """Fit the intents' probabilities and the slots' score to the dev or held-out examples."""
    data, usual = recipe.training_set, recipe.usual_calibration
    seen = random.sample(data.early, min(len(data.early), MAX_REFERENCES))
    unseen = [*{e.text: e for e in data.dev or data.held_out if canonical(e.text)}.values()]
    if not (unseen := random.sample(unseen, min(len(unseen), MAX_UNSEEN))):
        return usual, Weights()
    embeddings = recipe.text_reader.embed([example.text for example in seen]).numpy()
    intents = Intents.of([example.intent for example in seen], embeddings, usual)
    encodings = recipe.text_reader.encodings([example.text for example in unseen])
    scores = np.stack([intents.scores(encoding.embedding) for encoding in encodings])
    calibration = _fit_intents(intents, scores, unseen, recipe.settings.scope_slack)
    if not (data.labels and recipe.text_reader.tagger):
        return calibration, Weights()
    counts = SlotCounts.of(data.early, data.labels)
    scorer = Scorer(Weights(), SlotPriors(counts, data.labels), data.labels)
    gazetteer = Gazetteer(dictionary, counts.values)
    ids = {label: at for at, label in enumerate(data.labels)}
    choices = []
    for example, (units, _, tags, _), best in zip(unseen, encodings, scores.argmax(1), strict=True):
        if intents.names[best] == example.intent and all(s.label in ids for s in example.slots):
            expected = expected_labels(example.expect, data.labels, example.expect)
            posterior = Posterior(
                Lattice(scorer, tags, gazetteer.matches(units), expected), example.intent
            )
            right = token_spans(tags_of(example.slots, units.offsets, ids))
            choices.append(posterior.choice(right))
    return calibration, fit_weights(choices)


def fit_weights(choices: Sequence[tuple[list[Weights], int]]) -> Weights:
    """From each text's hypotheses and the index of the right one, the most probable weights.

    This is Newton's method on the conditional log likelihood, with a Gaussian prior around the
    default weights.
    """
    usual, precision = np.array(Weights()), np.array(WEIGHT_SPREADS) ** -2.0
    weights = usual
    for _ in range(NEWTON_STEPS):
        slope, curvature = precision * (usual - weights), np.diag(precision)
        for hypotheses, right in choices:
            terms = np.array(hypotheses, float)
            scores = terms @ weights
            probabilities = np.exp(scores - np.logaddexp.reduce(scores))
            centred = terms - probabilities @ terms
            slope += centred[right]
            curvature += centred.T * probabilities @ centred
        weights = weights + np.linalg.solve(curvature, slope) / 2  # Half steps do not overshoot.
    return Weights(*weights.tolist())


def _fit_intents(
    intents: Intents, scores: np.ndarray, unseen: Sequence[Example], slack: float
) -> Calibration:
    usual = intents.calibration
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
        threshold = _without_negatives(scores[known & ~outside], usual.threshold, slack)
    right = np.array([guess == e.intent for guess, e in zip(guesses, unseen, strict=True)])
    return _sharpened(replace(usual, threshold=threshold), scores[known], right[known])


def _without_negatives(scores: np.ndarray, usual: float, slack: float) -> float:
    """The threshold from in-scope texts alone. Their second-best intents stand in for strangers."""
    ranked = np.sort(scores, axis=1)
    lowest = float(np.quantile(ranked[:, -1], REFUSED_SHARES).mean())
    stranger = float(np.median(ranked[:, -2])) if scores.shape[1] > 1 else usual
    measured = lowest - slack * max(lowest - stranger, 0)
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
        probabilities = scaled(factors).probabilities(scores, scores.max(axis=1, keepdims=True))
        confidence = probabilities.max(axis=1).clip(1e-4, 1 - 1e-4)
        surprise = -np.log(np.where(right, confidence, 1 - confidence)).sum()
        # With few mistakes to learn from, stay near the usual.
        return float(surprise + 2 * np.square(np.log(factors)).sum())

    def scaled(factors: tuple[float, float]) -> Calibration:
        return replace(usual, scale=usual.scale * factors[0], width=usual.width * factors[1])

    options = product(np.geomspace(0.25, 4, 25).tolist(), np.geomspace(0.25, 2, 7).tolist())
    return scaled(min(options, key=cost))

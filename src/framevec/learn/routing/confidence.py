"""The confidence of a whole call, and the threshold that gives a wanted precision."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from framevec.runtime.routing.stored import Evidence

USUAL = Evidence(bias=0.0, call=1.25, familiarity=3.5, new_words=-0.45, unused_values=-1.0)
SPREADS = Evidence(bias=0.7, call=0.15, familiarity=1.0, new_words=0.15, unused_values=0.5)
"""How far each weight is expected to lie from the usual one."""
NEWTON_STEPS = 20
SAFETY = 0.8
"""The wanted chance that the threshold meets the precision, given the held-out calls."""


class Confidence(NamedTuple):
    """The posterior of the logistic regression's weights, by Laplace's approximation."""

    weights: Evidence
    covariance: np.ndarray


def fit_confidence(evidence: Sequence[Evidence], right: Sequence[bool]) -> Confidence:
    """Newton's method, with a Gaussian prior around the usual weights."""
    terms = np.array(evidence, float).reshape(-1, len(USUAL))
    weights = usual = np.array(USUAL)
    firmness = np.array(SPREADS) ** -2.0
    for _ in range(NEWTON_STEPS):
        chances = _sigmoid(terms @ weights)
        slope = terms.T @ (np.array(right, float) - chances) + firmness * (usual - weights)
        curvature = terms.T * (chances * (1 - chances)) @ terms + np.diag(firmness)
        weights = weights + np.linalg.solve(curvature, slope) / 2  # Half steps do not overshoot.
    return Confidence(Evidence(*weights.tolist()), np.linalg.inv(curvature))


def threshold_for(
    precision: float, fitted: Confidence, evidence: Sequence[Evidence], right: Sequence[bool]
) -> float:
    """The lowest confidence above which held-out answers are right at least this often.

    A count of errors is too coarse for that, so each answer adds its chance of being wrong. That
    is taken at the `SAFETY` quantile of the posterior, which is wide where the calls are few.
    The count only has a veto, for when the regression is plainly too hopeful. The
    threshold is at most the precision itself, where each answer is sure enough alone.
    """
    terms = np.array(evidence, float).reshape(-1, len(USUAL))
    logits = terms @ np.array(fitted.weights)
    order = np.argsort(-logits)
    terms, logits, wrong = terms[order], logits[order], ~np.array(right, bool)[order]
    spreads = np.sqrt(np.vecdot(terms @ fitted.covariance, terms))
    risks = _sigmoid(NormalDist().inv_cdf(SAFETY) * spreads - logits)
    allowed = (1 - precision) * np.arange(1, len(order) + 1)
    is_met = (risks.cumsum() <= allowed) & (wrong.cumsum() <= allowed + np.sqrt(allowed) / 2)
    return float(_sigmoid(logits[is_met]).min(initial=precision))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))

"""Fitting logistic regressions on bags of words."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch.nn import functional

from framevec.runtime.routing.words import Classifiers

MAX_WEIGHTS = 1_000_000
"""Of one fit. Past it, the rarest features are left out."""
BIAS_SPREAD, LEAST_SPREAD, SPREAD_PER_NAT = 3.0, 0.2, 1.2
"""Standard deviations of the prior. A word's grows with how much it tells of the class alone."""
STEPS = 60
NO_CLASS = -30.0


def fit_classifiers(
    bags: Sequence[set[str]],
    labels: Sequence[Sequence[int]],
    sizes: Sequence[int],
    priors: Mapping[tuple[str, int, int], float] = {},
) -> Classifiers:
    """The most probable weights under a Gaussian prior, by L-BFGS.

    `labels` has, for each bag, its class in each classifier, and `sizes` their numbers of
    classes. `priors` has the means that are not 0, by feature, classifier and class.
    """
    shape = len(sizes), max(sizes, default=1)
    uses = Counter(feature for bag in bags for feature in sorted(bag))
    common = uses.most_common(MAX_WEIGHTS // max(shape[0] * shape[1], 1))
    features = sorted({f for f, n in common if n > 1 or " " not in f} | {key[0] for key in priors})
    rows = {feature: row for row, feature in enumerate(features, 1)}
    means = torch.zeros(1 + len(features), *shape)
    for (feature, classifier, label), mean in priors.items():
        means[rows[feature], classifier, label] = mean
    for classifier, size in enumerate(sizes):
        means[0, classifier, size:] = NO_CLASS
    if not (bags and sizes):
        return Classifiers(features, means.numpy())

    listed = [[0, *sorted(rows[feature] for feature in bag if feature in rows)] for bag in bags]
    indices = torch.tensor([row for each in listed for row in each])
    offsets = torch.from_numpy(np.cumsum([0, *map(len, listed[:-1])]))
    wanted = torch.tensor(labels)
    scale = _spreads(listed, wanted, means.shape)
    scale[[rows[feature] for feature in features if " " in feature]] /= 2
    standard = torch.zeros_like(means, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [standard], max_iter=STEPS, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        table = (means + scale * standard).flatten(1)
        logits = functional.embedding_bag(indices, table, offsets, mode="sum").view(-1, shape[1])
        total = functional.cross_entropy(logits, wanted.flatten(), reduction="sum")
        total = total + standard.square().sum() / 2
        total.backward()
        return total

    optimizer.step(loss)
    return Classifiers(features, (means + scale * standard).detach().numpy())


def _spreads(listed: list[list[int]], labels: torch.Tensor, shape: torch.Size) -> torch.Tensor:
    """By each feature's pointwise mutual information with each class.

    So one telling word is not drowned by the many that only happen to stand beside it. This is
    the scaling of NBSVM (Wang and Manning, 2012).
    """
    together = torch.zeros(shape)
    for rows, classes in zip(listed, labels, strict=True):
        together[rows] += functional.one_hot(classes, shape[2])
    by_chance = together.sum(dim=2, keepdim=True) * together[0] / len(listed)
    spreads = LEAST_SPREAD + SPREAD_PER_NAT * ((together + 0.5) / (by_chance + 0.5)).log().abs()
    spreads[0] = BIAS_SPREAD
    return spreads

"""Sampled softmax (Jean et al. 2015): a large vocabulary, of which a step uses a few hundred."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

SAMPLES = 768
_RATE = 0.2
_FIRST_SQUARES = 4.0
"""Keeps a word's first steps small where its gradient is small."""
_SCORES_AT_ONCE = 1 << 23


class SampledSoftmax(nn.Module):
    """An output layer whose bias is the words' log frequencies.

    It updates its own rows as their gradient arrives, by AdaGrad with one sum for a row. The
    loop's optimiser would rewrite the whole table at each step, which takes as long as the step.
    """

    rows: Tensor
    squares: Tensor
    priors: Tensor
    chances: Tensor

    def __init__(self, counts: np.ndarray, dim: int) -> None:
        super().__init__()
        smoothed = torch.from_numpy(counts).float() + 1
        weights = smoothed**0.75
        self.register_buffer("rows", torch.zeros(len(counts), dim))
        self.register_buffer("squares", torch.full((len(counts), 1), _FIRST_SQUARES))
        self.register_buffer("priors", (smoothed / smoothed.sum()).log())
        self.register_buffer("chances", (SAMPLES * weights / weights.sum()).clamp(max=1))

    def forward(self, states: Tensor, targets: Tensor) -> Tensor:
        """The mean loss of telling each target from words that are drawn for the whole batch."""
        drawn = (torch.rand_like(self.chances) < self.chances).nonzero()[:, 0]
        words, places = torch.cat([targets, drawn]).unique(return_inverse=True)
        rows = self.rows[words].requires_grad_()
        rows.register_hook(lambda gradient: self._learn(words, gradient * len(targets)))
        # A word that is seldom drawn stands for many like it.
        offsets = self.priors[words] - self.chances[words].log()
        own, rivals = places[: len(targets)], places[len(targets) :]
        right = (states * rows.index_select(0, own)).sum(dim=1) + offsets[own]
        wrong = functional.linear(states, rows.index_select(0, rivals)).float()
        wrong += offsets[rivals]
        # A target that was also drawn is among the rivals already; any other gets a column.
        column = torch.searchsorted(drawn, targets).clamp(max=len(drawn) - 1)
        was_drawn = drawn[column] == targets
        total = wrong[:, 0] - wrong.log_softmax(dim=1)[:, 0]
        return (torch.where(was_drawn, total, torch.logaddexp(total, right)) - right).mean()

    @torch.no_grad()
    def exact_loss(self, states: Tensor, targets: Tensor) -> float:
        """The summed loss over the whole vocabulary, in nats."""
        size = max(_SCORES_AT_ONCE // len(self.rows), 1)
        return sum(
            functional.cross_entropy(
                functional.linear(some, self.rows, self.priors), wanted, reduction="sum"
            ).item()
            for some, wanted in zip(states.split(size), targets.split(size), strict=True)
        )

    def _learn(self, words: Tensor, gradient: Tensor) -> None:
        squares = self.squares[words] + gradient.square().mean(dim=1, keepdim=True)
        self.squares[words] = squares
        rate = _RATE / math.sqrt(self.rows.shape[1])
        self.rows.index_add_(0, words, gradient * squares.rsqrt(), alpha=-rate)

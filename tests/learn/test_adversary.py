import pytest
import torch

from framevec.learn.adversary import PUSH, against_adversary


def test_both_halves_of_the_loss_reach_the_weights():
    weights = torch.tensor([3.0, 0.0], requires_grad=True)
    blank_and_word = torch.tensor([[[0.0, 0.0], [0.0, 2.0]]])
    losses = against_adversary(lambda tokens: {"sum": (tokens @ weights).sum()}, blank_and_word)
    losses["sum"].backward()
    assert losses["sum"].item() == pytest.approx(3 * 2 * PUSH / 2)
    assert weights.grad.tolist() == pytest.approx([2 * PUSH / 2, 2])

"""Adversarial training: learn each batch again, in its hardest near form."""

from collections.abc import Callable

import torch
from torch import Tensor

PUSH = 0.15
"""How far the most telling token of a batch is moved, as a share of its length."""
EVENNESS = 0.75
"""At 1 every token would move as far, and at 0 each in proportion to its gradient."""


def against_adversary(
    losses_of: Callable[[Tensor], dict[str, Tensor]], embedded: Tensor
) -> dict[str, Tensor]:
    """The mean of the losses as the tokens are, and as they are once pushed uphill.

    The first half's gradients are already in the weights when this returns.
    """
    embedded = embedded.detach().requires_grad_()
    plain = losses_of(embedded)
    (torch.stack([*plain.values()]).sum() / 2).backward()
    assert embedded.grad is not None
    slopes = embedded.grad.norm(dim=2, keepdim=True) + 1e-12
    reach = PUSH * embedded.detach().norm(dim=2, keepdim=True)
    reach = reach * (slopes / slopes.max()) ** (1 - EVENNESS)
    pushed = losses_of(embedded.detach() + reach * embedded.grad / slopes)
    return {name: (plain[name].detach() + loss) / 2 for name, loss in pushed.items()}

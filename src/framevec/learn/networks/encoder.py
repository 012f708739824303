"""What every encoder of tokens offers, whatever is inside it."""

import tokenizers
from torch import Tensor, nn

from framevec.learn.networks.packing import Packing
from framevec.runtime.tokenizer import WINDOW

PRETRAINED_RATE = 2e-4
NEW_RATE = 4e-3


class Encoder(nn.Module):
    """Turns embedded tokens [1, tokens, embedding] into states [1, tokens, width].

    The embedding table stays outside the exported graph, so that any table can stand in for it.
    """

    tokenizer: tokenizers.Tokenizer
    embeddings: nn.Embedding
    width: int
    window: int = WINDOW
    revision: str | None = None
    """The commit on the hub that the weights started from, if they came from there."""
    pretrained: bool = True
    gains_from_int8: bool = True
    pads: bool = True
    """Whether a batch costs as much as if all its sentences were as long as the longest."""

    def rates(self) -> dict[nn.Parameter, float]:
        """Pretrained weights move slowly, the more so in a wide network. New weights move fast."""
        slow = PRETRAINED_RATE * min((384 / self.width) ** 2, 1)
        return dict.fromkeys(self.parameters(), slow if self.pretrained else NEW_RATE)

    def freeze_all_but(self, count: int) -> None:
        """Leave only the top `count` layers to be trained, if the encoder is built of such."""

    def through_frozen(self, embedded: Tensor, packing: Packing) -> Tensor:
        """A packed batch after the frozen layers, which is where `forward` takes it up."""
        return embedded

    def summary(self, states: Tensor, packing: Packing | None) -> Tensor:
        """One state for each sentence: that of its opening mark, [CLS]."""
        return states[:, 0] if packing is None else states[0, packing.starts]

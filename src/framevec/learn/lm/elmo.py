"""ELMo (Peters et al., 2018): words spelled by a character CNN, read by an LSTM in each direction.

Its tokens are bytes, which the network itself gathers into words. So a saved parser can read a
word that it never saw, with the same runtime as any other.
"""

from typing import NamedTuple

import tokenizers
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.learn.lm.word_tokens import CONTINUED
from framevec.learn.networks.packing import LstmLayer, Packing, both_ways

LAYERS = 2
LONGEST_WORD = 32
"""Bytes. The rest of a longer word is not read."""
WINDOW = 2048
"""Bytes that are read as one sentence."""
_LETTER = 16
_FILTER_WIDTH = 5


class CharCnn(nn.Module):
    """From [words, bytes, letter], padded with zeros, to a vector for each word."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        filters = 3 * dim // 2
        # With no bias and a floor at zero, the amount of padding changes nothing.
        self.filters = nn.Linear(_FILTER_WIDTH * _LETTER, filters, bias=False)
        self.highway = nn.Linear(filters, 2 * filters)
        self.projection = nn.Linear(filters, dim)
        self.norm = nn.LayerNorm(dim)

    def features(self, letters: Tensor) -> Tensor:
        """How well each filter fits anywhere in each word."""
        length = letters.shape[1]
        padded = functional.pad(letters, (0, 0, 0, _FILTER_WIDTH - 1))
        # As one matrix product, the convolution is quicker on a CPU.
        windows = torch.cat([padded[:, at : at + length] for at in range(_FILTER_WIDTH)], dim=2)
        return self.filters(windows).max(dim=1).values.relu()

    def forward(self, features: Tensor) -> Tensor:
        features = functional.layer_norm(features, (self.highway.in_features,))
        changed, gate = self.highway(features).chunk(2, dim=1)
        return self.norm(self.projection(features + gate.sigmoid() * (changed.relu() - features)))


class Direction(nn.Module):
    """From [sentences, words, dim] to the states of all layers side by side, the top one last."""

    def __init__(self, dim: int, dropout: float) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(LstmLayer(dim, dim) for _ in range(LAYERS))
        self.norms = nn.ModuleList(nn.LayerNorm(dim) for _ in range(LAYERS))
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor) -> Tensor:
        layers: list[Tensor] = []
        for lstm, norm in zip(self.lstms, self.norms, strict=True):
            read = norm(lstm(self.dropout(states)))
            states = states + read if layers else read
            layers.append(states)
        return torch.cat(layers, dim=2)


class Words(NamedTuple):
    layers: list[Tensor]
    """Each [1, words, 2 * dim]: the spelled word twice, then each layer from both directions."""
    packing: Packing | None
    owners: Tensor
    """The word that each byte belongs to."""


class Elmo(nn.Module):
    """From embedded bytes [1, bytes, 1 + letter] to each layer's states for their words."""

    def __init__(self, tokenizer: tokenizers.Tokenizer, dim: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        self.dim = dim
        self.letters = nn.Embedding(tokenizer.get_vocab_size(), _LETTER, padding_idx=0)
        self.speller = CharCnn(dim)
        self.forwards = Direction(dim, dropout)
        self.backwards = Direction(dim, dropout)

    def table(self) -> nn.Embedding:
        """What `forward` takes for each byte: whether it continues a word, and then its letter."""
        vocabulary = self.tokenizer.get_vocab()
        tokens = sorted(vocabulary, key=vocabulary.__getitem__)
        continues = torch.tensor([[float(token.startswith(CONTINUED))] for token in tokens])
        return nn.Embedding.from_pretrained(torch.cat([continues, self.letters.weight.cpu()], 1))

    def forward(self, embedded: Tensor, packing: Packing | None) -> Words:
        opens = (embedded[0, :, 0] < 0.5).long()
        owners, starts = opens.cumsum(0) - 1, opens.nonzero()[:, 0]
        ends = torch.cat([starts[1:], torch.ones_like(opens).sum()[None]])
        longest = (ends - starts).max().clamp(max=LONGEST_WORD)
        places = starts[:, None] + torch.arange(longest, device=starts.device)  # type: ignore[call-overload]
        inside = places < ends[:, None]
        letters = embedded[0, :, 1:][places * inside] * inside[..., None]
        spelled = self.speller(self.speller.features(letters))[None]

        if packing is not None:
            packing = Packing(packing.sums(opens[None, :, None])[:, 0].tolist(), opens.device)
        left, right = both_ways(self.forwards, self.backwards, spelled, packing)
        pairs = zip(left.split(self.dim, dim=2), right.split(self.dim, dim=2), strict=True)
        layers = [torch.cat(pair, dim=2) for pair in [(spelled, spelled), *pairs]]
        return Words(layers, packing, owners)

"""The LSTM text reader on top of word vectors, ELMo or a pretrained encoder."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from framevec.learn.lm import elmo
from framevec.learn.lm.word_tokens import MARKS, word_tokenizer
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.lstm import Lstm
from framevec.learn.networks.packing import Packing
from framevec.words.embeddings import Embeddings, unit

MAX_WORDS = 200_000
"""Of the vectors' words, a parser keeps this many of the commonest, and those in its data."""
ELMO_RATE = 5e-4


class _PartlyLearned(nn.Embedding):
    """A table whose first rows alone can change, so that a step need not touch the others."""

    def __init__(self, table: Tensor, learned: int) -> None:
        super().__init__(len(table), table.shape[1], _weight=table, _freeze=True)
        self.changes = nn.Embedding.from_pretrained(
            torch.zeros(learned + 1, table.shape[1]), freeze=False, padding_idx=learned
        )

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input) + self.changes(input.clamp(max=self.changes.padding_idx))


def on_static(vectors: Embeddings, texts: Sequence[str], freeze: bool) -> Lstm:
    """An LSTM over lower-cased words. A word of `texts` with no vector learns one if it recurs."""
    rules = replace(vectors.tokenizer, keep_case=False)
    empty = word_tokenizer([], rules)
    whole = (empty.normalizer.normalize_str(t.encode(errors="replace").decode()) for t in texts)
    counts = Counter(
        word for text in whole for word, _ in empty.pre_tokenizer.pre_tokenize_str(text)
    )
    found = {word: vector for word in counts if (vector := vectors.get(word)) is not None}
    # Those that occur once stay unknown, which teaches the reader what an unknown word is like.
    new = [word for word, count in counts.items() if word not in found and count > 1]
    rest = {w: row for w, row in vectors.folded_rows.items() if row < MAX_WORDS and w not in found}

    given = np.vstack([*found.values(), vectors.matrix[list(rest.values())]])
    rows = torch.from_numpy(unit(given - given.mean(axis=0))) * math.sqrt(vectors.dim)
    own = torch.randn(len(MARKS) + len(new), vectors.dim)
    own[0] = 0  # An unknown word starts out like a dropped-out one.
    table = _PartlyLearned(torch.cat([own, rows.float()]), len(own) + (0 if freeze else len(found)))
    return Lstm(word_tokenizer([*new, *found, *rest], rules), table)


class OnElmo(Lstm):
    """Reads a mix of ELMo's layers, with weights that are learned for the task."""

    window = elmo.WINDOW

    def __init__(self, network: elmo.Elmo, freeze: bool) -> None:
        super().__init__(network.tokenizer, network.table(), 2 * network.dim)
        self.elmo = network.requires_grad_(not freeze)
        self.mix = nn.Parameter(torch.zeros(elmo.LAYERS + 1))
        self.gain = nn.Parameter(torch.ones(1))
        # Without this, the tagger could not tell the parts of "3pm" or "Mary's" apart.
        self.own_letter = nn.Linear(self.embeddings.embedding_dim, self.width, bias=False)
        nn.init.zeros_(self.own_letter.weight)

    def rates(self) -> dict[nn.Parameter, float]:
        return super().rates() | dict.fromkeys(self.elmo.parameters(), ELMO_RATE)

    def forward(self, embedded: Tensor, packing: Packing | None) -> Tensor:
        layers, of_words, owners = self.elmo(embedded, packing)
        weights = self.gain * self.mix.softmax(dim=0)
        mixed = (torch.stack([layer.float() for layer in layers], dim=3) * weights).sum(dim=3)
        return super().forward(mixed, of_words).index_select(1, owners) + self.own_letter(embedded)


class OnEncoder(Lstm):
    """Reads the top layer of a pretrained encoder."""

    def __init__(self, base: Encoder, freeze: bool) -> None:
        super().__init__(base.tokenizer, base.embeddings, base.width)
        self.base = base.requires_grad_(False) if freeze else base
        self.window, self.revision = base.window, base.revision

    def rates(self) -> dict[nn.Parameter, float]:
        return super().rates() | self.base.rates()

    def forward(self, embedded: Tensor, packing: Packing | None) -> Tensor:
        return super().forward(self.base(embedded, packing), packing)

"""The compact model's encoder: a small LSTM over a projection of the teacher's embeddings."""

from collections.abc import Iterable

import tokenizers
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packing import LstmLayer, Packing, both_ways

EMBEDDING = 160
HIDDEN = 128
LAYERS = 2
TRANSLATOR = 512
DROPOUT = 0.25
OWN_GAIN = 2.0
STATE_GAIN = 3.0
"""Brings an LSTM's states to about the size of the shortcut's."""


class TranslatedTable(nn.Embedding):
    """The teacher's rows through a small network, plus a row of its own for each token in use.

    The export stores the results, so all this costs nothing when a text is parsed.
    """

    own_rows: Tensor

    def __init__(self, table: Tensor, used: Iterable[int]) -> None:
        super().__init__(len(table), table.shape[1], _weight=table / table.std(), _freeze=True)
        self.direct = nn.Linear(table.shape[1], EMBEDDING)
        self.expand = nn.Linear(table.shape[1], TRANSLATOR)
        self.contract = nn.Linear(TRANSLATOR, EMBEDDING)
        ids = sorted(used)
        self.register_buffer("own_rows", torch.zeros(len(table), dtype=torch.long))
        self.own_rows[ids] = torch.arange(1, len(ids) + 1)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(ids) + 1, EMBEDDING), False, 0)

    def forward(self, input: Tensor) -> Tensor:
        distinct, places = input.unique(return_inverse=True)
        # A round number of rows, as each new shape costs a compiled kernel.
        distinct = functional.pad(distinct, (0, -len(distinct) % 32))
        rows = super().forward(distinct)
        rows = self.direct(rows) + self.contract(functional.gelu(self.expand(rows)))
        return functional.embedding(places, rows + OWN_GAIN * self.own(self.own_rows[distinct]))


class Student(Encoder):
    """A two-layer bidirectional LSTM with skip connections, trained by distillation."""

    pretrained = False
    width = 2 * HIDDEN

    def __init__(self, tokenizer: tokenizers.Tokenizer, embeddings: TranslatedTable) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        self.embeddings = embeddings
        widths = [EMBEDDING] + [self.width] * (LAYERS - 1)
        self.forwards = nn.ModuleList(LstmLayer(width, HIDDEN) for width in widths)
        self.backwards = nn.ModuleList(LstmLayer(width, HIDDEN) for width in widths)
        self.shortcut = nn.Linear(EMBEDDING, self.width)
        self.norm = nn.LayerNorm(self.width)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, embedded: Tensor, packing: Packing | None) -> Tensor:
        states, total = embedded, self.shortcut(embedded)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            states = torch.cat(both_ways(forwards, backwards, self.dropout(states), packing), dim=2)
            total = total + STATE_GAIN * states
        return self.norm(total)

"""The small encoder that is learned from the data alone."""

from collections.abc import Iterable

import tokenizers
import torch
from tokenizers import models, normalizers, pre_tokenizers, processors, trainers
from torch import Tensor, nn

from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packing import LstmLayer, Packing, both_ways

SUBWORDS = 2000
EMBEDDING = 100
HIDDEN = 128
DROPOUT = 0.2


def learn_subwords(
    texts: Iterable[str], size: int = SUBWORDS, *further_marks: str
) -> tokenizers.Tokenizer:
    """A lower-casing BPE tokenizer (Sennrich et al. 2016) of up to `size` subwords."""
    tokenizer = tokenizers.Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    steps = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([*steps, pre_tokenizers.Punctuation()])
    marks = ["[UNK]", "[CLS]", "[SEP]", *further_marks]
    trainer = trainers.BpeTrainer(
        vocab_size=size, min_frequency=2, special_tokens=marks, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer


class Lstm(Encoder):
    """A bidirectional LSTM over any tokenizer's tokens, with any embedding table."""

    pretrained = gains_from_int8 = False
    width = 2 * HIDDEN

    def __init__(
        self,
        tokenizer: tokenizers.Tokenizer,
        embeddings: nn.Embedding | None = None,
        inputs: int | None = None,
    ) -> None:
        """`inputs` is the width of what the LSTM reads, where that is not the table's rows."""
        super().__init__()
        self.tokenizer = tokenizer
        self.embeddings = embeddings or nn.Embedding(tokenizer.get_vocab_size(), EMBEDDING)
        inputs = inputs or self.embeddings.embedding_dim
        self.dropout = nn.Dropout(DROPOUT)
        self.forwards = LstmLayer(inputs, HIDDEN)
        self.backwards = LstmLayer(inputs, HIDDEN)

    def forward(self, embedded: Tensor, packing: Packing | None) -> Tensor:
        states = both_ways(self.forwards, self.backwards, self.dropout(embedded), packing)
        return self.dropout(torch.cat(states, dim=2))

    def summary(self, states: Tensor, packing: Packing | None) -> Tensor:
        """The state in which each direction ends."""
        last = states[:, -1] if packing is None else states[0, packing.mirror[packing.starts]]
        return torch.cat([last[:, :HIDDEN], super().summary(states, packing)[:, HIDDEN:]], dim=1)

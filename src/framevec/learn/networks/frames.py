"""Frame readers and the frame writer that are networks, after Jung (2020)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import Frame, Label
from framevec.learn.encoders import open_encoder
from framevec.learn.networks.joint import TextReader
from framevec.learn.networks.lstm import EMBEDDING, HIDDEN, learn_subwords
from framevec.learn.networks.packing import LstmLayer, Packing
from framevec.runtime.search.learned_space import END_OF_SLOTS, FrameRows, padded
from framevec.runtime.tokenizer import Tokenizer

IGNORED = -100


class SentenceFrameReader(nn.Module):
    """A transformer over the frame sentence."""

    def __init__(self, name: str, frames: Sequence[Frame], dimensions: int) -> None:
        super().__init__()
        self.reader = TextReader(open_encoder(name, [*map(str, frames)]), dimensions=dimensions)

    def read(self, frames: Sequence[Frame]) -> Tensor:
        """A unit vector for each frame."""
        return self.reader.read([*map(str, frames)]).vectors


class LstmFrameReader(nn.Module):
    """An LSTM over each value's tokens, one over the (slot, value) pairs, then an MLP."""

    def __init__(
        self,
        frames: Sequence[Frame],
        intents: Sequence[str | None],
        labels: Sequence[Label],
        dimensions: int,
    ) -> None:
        super().__init__()
        values = [slot.value or "" for frame in frames for slot in frame.slots]
        self.tokenizer = Tokenizer(learn_subwords(values))
        self.rows = FrameRows(self.tokenizer, intents, labels)
        self.embeddings = nn.Embedding(self.rows.vocabulary, EMBEDDING)
        self.values = LstmLayer(EMBEDDING, HIDDEN)
        self.pairs = LstmLayer(EMBEDDING + HIDDEN, HIDDEN)
        self.mlp = nn.Sequential(
            nn.Linear(EMBEDDING + HIDDEN, 2 * HIDDEN), nn.ReLU(), nn.Linear(2 * HIDDEN, dimensions)
        )

    def forward(self, embedded: Tensor, lengths: Tensor, packing: Packing | None = None) -> Tensor:
        """[rows, longest, embedding] and each row's length -> [frames, dimensions]"""
        names = embedded[:, 0]
        pairs = torch.cat([names, _last(self.values(embedded), lengths)], dim=1)[None]
        if packing is None:
            intents, slots = names[:1], self.pairs(pairs)[:, -1]
        else:
            intents = names[packing.starts]
            slots = _last(self.pairs(packing.pad(pairs)), packing.lengths)
        return self.mlp(torch.cat([intents, slots], dim=1)).float().sigmoid()

    def read(self, frames: Sequence[Frame]) -> Tensor:
        """A unit vector for each frame."""
        device = self.embeddings.weight.device
        rows_of = [self.rows(frame) for frame in frames]
        rows = [row for frame_rows in rows_of for row in frame_rows]
        embedded = self.embeddings(torch.tensor(padded(rows), device=device))
        lengths = torch.tensor([*map(len, rows)], device=device)
        with torch.autocast(device.type, enabled=False):
            vectors = self(embedded, lengths, Packing([*map(len, rows_of)], device))
        return functional.normalize(vectors)


def _last(states: Tensor, lengths: Tensor) -> Tensor:
    return states.gather(1, (lengths - 1)[:, None, None].expand(-1, 1, HIDDEN))[:, 0]


class FrameWriter(nn.Module):
    """From a unit vector to a reduced frame: a linear map to the intent, an LSTM for the slots."""

    def __init__(
        self,
        frames: Sequence[Frame],
        intents: Sequence[str | None],
        labels: Sequence[Label],
        dimensions: int,
    ) -> None:
        super().__init__()
        self.intent_ids = {intent: at for at, intent in enumerate(intents)}
        self.tags = {label: at + 1 for at, label in enumerate(labels)}
        self.dimensions = dimensions
        self.steps = 1 + max(len(frame.slots) for frame in frames)
        self.intent = nn.Linear(dimensions, len(intents))
        self.slots = LstmLayer(dimensions, HIDDEN)
        self.slot = nn.Linear(HIDDEN, 1 + len(labels))

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """[frames, dimensions] -> intent logits, and slot logits [frames, steps, tags]"""
        vectors = vectors * self.dimensions**0.5
        states = self.slots(vectors[:, None].expand(-1, self.steps, -1))
        return self.intent(vectors), self.slot(states)

    def losses(self, vectors: Tensor, frames: Sequence[Frame]) -> tuple[Tensor, Tensor]:
        """The intent's cross-entropy, and the mean over each frame's slots and their end mark."""
        intents = torch.tensor([self.intent_ids.get(frame.intent, IGNORED) for frame in frames])
        tags = torch.full((len(frames), self.steps), IGNORED)
        for row, frame in enumerate(frames):
            written = [*(self.tags[slot.label] for slot in frame.slots), END_OF_SLOTS]
            tags[row, : len(written)] = torch.tensor(written)
        intents, tags = intents.to(vectors.device), tags.to(vectors.device)
        intent_logits, slot_logits = self(vectors)
        each_slot = functional.cross_entropy(slot_logits.mT, tags, reduction="none")
        slot_loss = (each_slot.sum(dim=1) / (tags != IGNORED).sum(dim=1)).mean()
        return functional.cross_entropy(intent_logits, intents, reduction="none").mean(), slot_loss

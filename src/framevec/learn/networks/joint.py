"""The text reader: an encoder, a vector for each text and, for slots, a tag for each unit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import Label
from framevec.learn.loop import mixed_precision
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packing import Packing
from framevec.runtime.encoder import Encoding
from framevec.runtime.requests import REQUEST_LABELS
from framevec.runtime.tokenizer import CHARACTER_BUCKETS, PLACES, SHARED_TOKEN_GAIN, Tokenizer
from framevec.runtime.units import Units


class Tokens(NamedTuple):
    """A batch of texts, up to the first layer that is trained."""

    embedded: Tensor
    """[1, tokens of all the windows, embedding]"""
    units: Tensor
    packing: Packing
    owners: Tensor
    """The text that each window belongs to."""
    texts: list[Units]


class Read(NamedTuple):
    vectors: Tensor
    """[texts, width], of length 1."""
    tag_scores: Tensor | None
    """[units of all the texts, tags] log probabilities."""
    request_scores: Tensor | None
    """The same for the tags of `runtime.requests`."""


class Tagger(nn.Module):
    """Scores each unit's tags from its token's state.

    A tag's weights are a sum over its traits, so `city:from` and `city:to` learn from each
    other, as do the beginnings of all spans.
    """

    traits: Tensor

    def __init__(
        self, width: int, labels: Sequence[Label], buckets: int = CHARACTER_BUCKETS
    ) -> None:
        super().__init__()
        tags = [["outside"]] + [_traits(label, edge) for label in labels for edge in "BI"]
        names = list(dict.fromkeys(trait for tag in tags for trait in tag))
        traits = torch.tensor([[float(name in tag) for tag in tags] for name in names])
        self.register_buffer("traits", functional.normalize(traits, dim=0))
        self.weights = nn.Parameter(torch.randn(width, len(names)) * 0.01)
        self.bias = nn.Parameter(torch.zeros(len(tags)))
        # What the states lack: capitals, and how units that share a token differ.
        self.places = nn.Embedding.from_pretrained(torch.zeros(2 * PLACES, width), False, 0)
        characters = torch.zeros(buckets, width)
        self.characters = nn.Embedding.from_pretrained(characters, False, 0)

    def forward(self, states: Tensor, units: Tensor) -> Tensor:
        own = SHARED_TOKEN_GAIN * (
            self.places(units[1]) + self.characters(units[2] % self.characters.num_embeddings)
        )
        states = states[0].index_select(0, units[0]) + own
        return torch.addmm(self.bias, states, self.weights @ self.traits).log_softmax(dim=1)


def _traits(label: Label, edge: str) -> list[str]:
    words = [f"word {word}" for word in re.split(r"[._]", label.name)]
    qualifiers = [f"role {label.role}"] * bool(label.role) + [f"group {label.group}"] * bool(
        label.group
    )
    return [edge, f"{edge} {label}", f"label {label}", *words, *qualifiers]


class TextReader(nn.Module):
    """With `dimensions`, a text's vector is the paper's; without, it is the mean token state."""

    def __init__(
        self,
        encoder: Encoder,
        labels: Sequence[Label] = (),
        inside_words: bool = False,
        dimensions: int | None = None,
        finds_requests: bool = False,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.tokenizer = Tokenizer(encoder.tokenizer, inside_words, encoder.window, bool(labels))
        self.width = dimensions or encoder.width
        self.projection = nn.Linear(encoder.width, dimensions, bias=False) if dimensions else None
        self.tagger = Tagger(encoder.width, labels) if labels else None
        self.request_tagger = Tagger(encoder.width, REQUEST_LABELS, 1) if finds_requests else None

    def forward(
        self, embedded: Tensor, units: Tensor, packing: Packing | None = None
    ) -> tuple[Tensor, ...]:
        states = self.encoder(embedded, packing).float()
        with torch.autocast(states.device.type, enabled=False):
            if self.projection is not None:
                vectors = self.projection(self.encoder.summary(states, packing)).sigmoid()
            else:
                vectors = states.sum(dim=1) if packing is None else packing.sums(states)
            return vectors, *(tagger(states, units) for tagger in self.taggers())

    def taggers(self) -> list[Tagger]:
        return [tagger for tagger in (self.tagger, self.request_tagger) if tagger]

    @torch.no_grad()
    def encodings(self, texts: Sequence[str]) -> list[Encoding]:
        """What the runtime would get for the texts as things stand, without dropout."""
        was_training, found = self.training, list[Encoding]()
        self.eval()
        for at in range(0, len(texts), 32):
            with mixed_precision(self):
                tokens = self.tokens(texts[at : at + 32])
                vectors, tags, _ = self.read_tokens(tokens)
            sizes = [len(units.offsets) for units in tokens.texts]
            scores = (torch.zeros(sum(sizes), 1) if tags is None else tags.cpu()).split(sizes)
            found += map(Encoding, tokens.texts, vectors.cpu().numpy(), map(Tensor.numpy, scores))
        self.train(was_training)
        return found

    def embed(self, texts: Sequence[str]) -> Tensor:
        """[texts, width]: the embeddings of `encodings`, on the CPU."""
        return torch.from_numpy(np.stack([each.embedding for each in self.encodings(texts)]))

    def read(self, texts: Sequence[str]) -> Read:
        return self.read_tokens(self.tokens(texts))

    def read_tokens(self, tokens: Tokens) -> Read:
        parts, *tag_scores = self(tokens.embedded, tokens.units, tokens.packing)
        vectors = parts.new_zeros(len(tokens.texts), self.width)
        vectors = vectors.index_add(0, tokens.owners, parts)
        requests = tag_scores.pop() if self.request_tagger else None
        return Read(functional.normalize(vectors), next(iter(tag_scores), None), requests)

    def tokens(self, texts: Sequence[str], dropout: Tensor | None = None) -> Tokens:
        """`dropout` has, for each token of the vocabulary, the chance that it is hidden."""
        device = self.encoder.embeddings.weight.device
        split = [*map(self.tokenizer.split, texts)]
        ids: list[int] = []
        lengths, owners, units = [], [], []
        for owner, windows in enumerate(map(self.tokenizer.windows, split)):
            for window in windows:
                window.units[0] += len(ids)
                ids += window.ids
                lengths.append(len(window.ids))
                owners.append(owner)
                units.append(window.units)
        embedded = self.encoder.embeddings(torch.tensor([ids], device=device))
        if dropout is not None:
            embedded = embedded * (torch.rand(len(ids), 1) >= dropout[ids, None]).to(device)
        all_units = torch.from_numpy(np.hstack(units)).to(device)
        packing = Packing(lengths, device)
        embedded = self.encoder.through_frozen(embedded, packing)
        return Tokens(embedded, all_units, packing, torch.tensor(owners, device=device), split)

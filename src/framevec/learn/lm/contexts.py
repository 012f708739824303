"""Encoders and ELMo as word vectors that can also be read in context."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import safetensors.torch
import tokenizers
import torch
from torch import Tensor, nn

from framevec.data import ModelError
from framevec.learn.export.tracing import put_table, quantized, traced
from framevec.learn.lm import elmo
from framevec.learn.lm.checkpoints import packed
from framevec.learn.loop import best_device, mixed_precision
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packing import Packing, in_batches
from framevec.runtime.storage import ModelFiles
from framevec.words.context import ContextReader, SavedContext
from framevec.words.vectors import WordVectors

_ELMO_WEIGHTS = "elmo.safetensors"


class LiveContext(ContextReader):
    """A pretrained encoder, run in torch: exporting it would take longer than most queries."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder.to(best_device()).eval()
        size = sum(weights.nbytes for weights in encoder.parameters())
        super().__init__(encoder.tokenizer, encoder.window, size)

    def states(self, rows: Sequence[list[int]]) -> Iterator[np.ndarray]:
        for batch in in_batches(rows):
            embedded = self._embedded([token for row in batch for token in row])
            lengths = [*map(len, batch)]
            with torch.no_grad(), mixed_precision(self.encoder):
                states = self.encoder(embedded[None], Packing(lengths, embedded.device))
            yield from (each.numpy() for each in states[0].float().cpu().split(lengths))

    def inputs(self, ids: list[int]) -> np.ndarray:
        return self._embedded(ids).cpu().numpy()

    def _embedded(self, ids: list[int]) -> Tensor:
        return self.encoder.embeddings.weight.detach()[ids]


def encoder_vectors(
    encoder: Encoder, context: ContextReader, training: dict[str, Any]
) -> WordVectors:
    """The vocabulary is the encoder's tokens that are whole words, in the encoder's order."""
    tokenizer = context.tokenizer
    tokens = sorted(tokenizer.get_vocab().items(), key=lambda token: token[1])
    decoded = tokenizer.decode_batch([[place] for _, place in tokens])
    spelled = [word.replace("▁", " ").strip() for word in decoded]
    encoded = tokenizer.encode_batch([f" {word}" for word in spelled], add_special_tokens=False)
    rows = {
        word: place
        for word, (_, place), encoding in zip(spelled, tokens, encoded, strict=True)
        if word.isalnum() and encoding.ids == [place]
    }
    matrix = encoder.embeddings.weight.detach()[list(rows.values())].cpu().numpy()
    return WordVectors(list(rows), matrix, training=training, context=context)


class _EncoderStates(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, embedded: Tensor) -> Tensor:
        return self.encoder(embedded, None)


class _ElmoStates(nn.Module):
    """For each byte, its word in context and out of it."""

    def __init__(self, network: elmo.Elmo) -> None:
        super().__init__()
        self.elmo = network

    def forward(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        layers, _, owners = self.elmo(embedded, None)
        return layers[-1][:, owners], layers[0][:, owners, : self.elmo.dim]


def saved_encoder(encoder: Encoder, files: dict[str, bytes]) -> SavedContext:
    """The encoder as an int8 ONNX graph, beside its own `files` as transformers wrote them."""
    graph = _exported(_EncoderStates(encoder), encoder.tokenizer, encoder.embeddings, int8=True)
    return SavedContext(files | graph, encoder.window, spelled=False)


def saved_elmo(network: elmo.Elmo) -> SavedContext:
    """ELMo as an ONNX graph, with the weights from which training can go on."""
    files = _exported(_ElmoStates(network.cpu()), network.tokenizer, network.table(), int8=False)
    files[_ELMO_WEIGHTS] = packed(network.state_dict())
    return SavedContext(files, elmo.WINDOW, spelled=True)


def elmo_of(vectors: WordVectors) -> elmo.Elmo | None:
    """The trainable network of saved ELMo vectors, or None for vectors of another kind."""
    context = vectors.context
    if not isinstance(context, SavedContext) or _ELMO_WEIGHTS not in context.files:
        return None
    network = elmo.Elmo(context.tokenizer, vectors.dim)
    try:
        network.load_state_dict(safetensors.torch.load(bytes(context.files[_ELMO_WEIGHTS])))
    except (RuntimeError, safetensors.SafetensorError):
        raise ModelError("ELMo's weights are damaged. Copy them again, or train anew.") from None
    return network


def _exported(
    network: nn.Module, tokenizer: tokenizers.Tokenizer, table: nn.Embedding, int8: bool
) -> ModelFiles:
    embedded = table(torch.tensor([tokenizer.encode("a short text to trace").ids]))
    graph = traced(network.eval(), {"embedded": embedded}, {"embedded": [1]})
    files = ModelFiles({"tokenizer.json": tokenizer.to_str().encode()})
    files["context.onnx"] = quantized(graph) if int8 else graph
    put_table(files, "context", table, int8)
    return files

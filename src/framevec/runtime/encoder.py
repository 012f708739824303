"""The text reader at run time: one pass of the network over a text."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import tokenizers

from framevec._util.parallel import in_chunks
from framevec.runtime.config import ModelConfig
from framevec.runtime.network import Network
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Tokenizer, Window
from framevec.runtime.units import Units


class Encoding(NamedTuple):
    """What the network gives for a text."""

    units: Units
    embedding: np.ndarray
    """A vector of length 1."""
    tag_scores: np.ndarray
    """[units, tags] log probabilities. A model without spans has the one tag "outside"."""
    request_scores: np.ndarray | None = None
    """The same for the tags of `runtime.requests`, if the model has them."""

    @property
    def text(self) -> str:
        return self.units.text


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors scaled to length 1 along their last axis."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors)[..., None] + 1e-20)


def open_tokenizer(files: ModelFiles, name: str) -> Tokenizer:
    backend = tokenizers.Tokenizer.from_buffer(files[f"{name}-tokenizer.json"])
    return Tokenizer(backend, **ModelConfig.open(files).tokenizers[name])


class TextEncoder:
    """The tokenizer and the network that a model stores under one name."""

    def __init__(self, files: ModelFiles, name: str, device: str = "cpu") -> None:
        self.device = device
        self.tokenizer = open_tokenizer(files, name)
        self._finds_requests = name != "frame" and ModelConfig.open(files).finds_requests
        if device == "cpu":
            network = Network(files, name)
            self._read, self.batch_size = network.read, network.batch_size
        else:
            from framevec.runtime.gpu.network import TorchNetwork

            on_gpu = TorchNetwork(files, device)
            self._read, self.batch_size = on_gpu.read, on_gpu.batch_size

    def __call__(self, units: Units) -> Encoding:
        windows = self.tokenizer.windows(units)
        outputs = [*in_chunks(self._read, windows)] if windows[1:] else self._read(windows)
        return self._joined(units, outputs)

    def many(self, texts: Iterable[Units], threads: int | None = None) -> Iterator[Encoding]:
        """Encode a stream in order. Other threads run the network, and this one all Python code."""
        waiting: deque[tuple[Units, int]] = deque()

        def all_windows() -> Iterator[Window]:
            for units in texts:
                windows = self.tokenizer.windows(units)
                waiting.append((units, len(windows)))
                yield from windows

        outputs = in_chunks(self._read, all_windows(), threads, self.batch_size)
        for first in outputs:
            units, count = waiting.popleft()
            yield self._joined(units, [first, *islice(outputs, count - 1)])

    def _joined(self, units: Units, outputs: list[list[np.ndarray]]) -> Encoding:
        vector, *scores = outputs[0]
        if len(outputs) > 1:
            vector, *scores = map(np.concatenate, zip(*outputs, strict=True))
            vector = vector.sum(axis=0, keepdims=True)
        request_scores = scores.pop() if self._finds_requests else None
        tag_scores = scores[0] if scores else np.zeros((len(units.offsets), 1), np.float32)
        return Encoding(units, unit(vector[0]), tag_scores, request_scores)

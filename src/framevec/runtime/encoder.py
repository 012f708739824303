"""The text reader: one pass of the network over a text, and the spans that it finds there."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import tokenizers

from framevec.data import Label, Span
from framevec.data.text import Offsets
from framevec.runtime.network import Network, in_chunks
from framevec.runtime.slots.bio import TokenSpan, token_spans
from framevec.runtime.slots.gazetteer import Gazetteer
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Tokenizer, Window


@dataclass(slots=True)
class Encoding:
    text: str
    embedding: np.ndarray
    """The text's unit vector, straight from the network."""
    offsets: Offsets
    tag_scores: np.ndarray
    """[units, tags] log probabilities. A model without spans has the one tag "outside"."""

    def covered(self, run: TokenSpan) -> str:
        return self.text[self.offsets[run.first][0] : self.offsets[run.stop - 1][1]]

    def spans(self, tags: list[int], labels: list[Label], gazetteer: Gazetteer) -> tuple[Span, ...]:
        """The spans that tags spell, each as confident as its least certain unit."""
        spans = []
        for label, first, stop in token_spans(tags):
            name, role, group = labels[label]
            start, end = self.offsets[first][0], self.offsets[stop - 1][1]
            value = gazetteer.resolve(name, self.text[start:end])
            weakest = min(self.tag_scores.item(at, tags[at]) for at in range(first, stop))
            place = {"start": start, "end": end}
            confidence = min(math.exp(weakest), 1.0)
            spans.append(
                Span(name, value, role or None, group or None, confidence=confidence, **place)
            )
        return tuple(spans)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors scaled to length 1 along their last axis."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors)[..., None] + 1e-20)


def open_tokenizer(files: ModelFiles, name: str) -> Tokenizer:
    backend = tokenizers.Tokenizer.from_buffer(files[f"{name}-tokenizer.json"])
    return Tokenizer(backend, **files.record("model")["tokenizers"][name])


class TextEncoder:
    def __init__(self, files: ModelFiles, name: str, device: str = "cpu") -> None:
        self.device = device
        self._tokenizer = open_tokenizer(files, name)
        self._network = Network(files, name, device)

    def __call__(self, text: str) -> Encoding:
        offsets, windows = self._tokenizer.cut(text)
        return _joined(text, offsets, list(in_chunks(self._network.read, windows)))

    def many(self, texts: Iterable[str]) -> Iterator[Encoding]:
        """Other threads run only the network, since threads that share Python's work stall."""
        waiting: deque[tuple[str, Offsets, int]] = deque()

        def all_windows() -> Iterator[Window]:
            for text in texts:
                offsets, windows = self._tokenizer.cut(text)
                waiting.append((text, offsets, len(windows)))
                yield from windows

        outputs = in_chunks(self._network.read, all_windows())
        for first in outputs:
            text, offsets, count = waiting.popleft()
            yield _joined(text, offsets, [first, *islice(outputs, count - 1)])


def _joined(text: str, offsets: Offsets, outputs: list[list[np.ndarray]]) -> Encoding:
    vector, *tag_scores = outputs[0]
    if len(outputs) > 1:
        vector, *tag_scores = map(np.concatenate, zip(*outputs, strict=True))
        vector = vector.sum(axis=0, keepdims=True)
    scores = tag_scores[0] if tag_scores else np.zeros((len(offsets), 1), np.float32)
    return Encoding(text, unit(vector[0]), offsets, scores)

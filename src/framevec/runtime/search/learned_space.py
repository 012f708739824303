"""A space whose frame reader and frame writer are networks, as in Jung (2020)."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from framevec.data import DataError, Frame, Label, Slot
from framevec.runtime.config import ModelConfig
from framevec.runtime.encoder import TextEncoder, open_tokenizer, unit
from framevec.runtime.network import Network, open_graph
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Tokenizer

END_OF_SLOTS = 0


class FrameRows:
    """A frame as the LSTM frame reader takes it: a row for the intent, then one for each slot.

    A row holds the id of its name, then the tokens of its value. Names' ids follow the tokens'.
    """

    def __init__(
        self, tokenizer: Tokenizer, intents: Sequence[str | None], labels: Sequence[Label]
    ) -> None:
        self._tokenizer = tokenizer
        names = list(dict.fromkeys([None, *intents, *labels]))
        first = tokenizer.backend.get_vocab_size()
        self._ids = {name: first + at for at, name in enumerate(names)}
        self.vocabulary = first + len(names)

    def __call__(self, frame: Frame) -> list[list[int]]:
        if frame.intent not in self._ids:
            raise DataError(
                f"The LSTM frame reader knows only the intents it was trained on, and "
                f"{frame.intent!r} was added later. Search by text, or train again."
            )
        slots = [[self._ids[s.label], *self._tokenizer.ids(s.value or "")] for s in frame.slots]
        return [[self._ids[frame.intent]], *slots]


def padded(rows: list[list[int]]) -> list[list[int]]:
    width = max(map(len, rows))
    return [row + [0] * (width - len(row)) for row in rows]


class LearnedSpace:
    def __init__(self, files: ModelFiles, config: ModelConfig) -> None:
        self._intents, self._labels = config.trained_intents, config.labels
        self._writer = open_graph(files["writer.onnx"])
        self._rows = None
        if config.frame_reader == "lstm":
            self._rows = FrameRows(open_tokenizer(files, "frame"), self._intents, self._labels)
            self._network = Network(files, "frame")
        else:
            self._sentence_reader = TextEncoder(files, "frame")

    def of_text(
        self, embedding: np.ndarray, intent_weights: np.ndarray, slots: Iterable[Slot]
    ) -> np.ndarray:
        return embedding

    def of_frame(self, frame: Frame) -> np.ndarray:
        if self._rows is None:
            return self._sentence_reader(
                self._sentence_reader.tokenizer.split(str(frame))
            ).embedding
        rows = self._rows(frame)
        lengths = np.array([len(row) for row in rows], np.int64)
        return unit(self._network(padded(rows), lengths=lengths)[0][0])

    def write(self, vector: np.ndarray) -> Frame:
        intents, steps = self._writer.run(None, {"vectors": vector[None].astype(np.float32)})
        written = takewhile(lambda tag: tag != END_OF_SLOTS, steps[0].argmax(axis=1))
        labels = [self._labels[tag - 1] for tag in written]
        slots = [Slot(label.name, None, label.role, label.group) for label in labels]
        return Frame(self._intents[intents[0].argmax()], slots)

    def adopt(self, vectors: np.ndarray, intents: Sequence[str | None]) -> np.ndarray:
        return vectors

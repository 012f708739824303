"""The vector space that texts and frames share, with its frame reader and frame writer.

    vector = [ embedding | values bound to their slots | slot counts | intent ]

A text brings its own embedding, the slots found in it and the probability of each intent. A frame
brings its intent's prototype as an embedding. The parts are weighed so that nearness is decided by
the intent first, then by the slots, then by their values and the embedding.
"""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from framevec.data import Frame, Label, Slot
from framevec.data.text import fold
from framevec.runtime.encoder import unit
from framevec.runtime.intents import Intents

VALUE_DIMENSIONS = 128
EMBEDDING, VALUE, SLOT, INTENT = 0.9, 0.3, 1.0, 1.4
"""The length of each part. Those of values and slots count once for each slot."""


class Space(Protocol):
    """Frames reach it with known names only, and unit vectors leave it."""

    def of_text(
        self, embedding: np.ndarray, intent_weights: np.ndarray, slots: Iterable[Slot]
    ) -> np.ndarray: ...

    def of_frame(self, frame: Frame) -> np.ndarray: ...

    def write(self, vector: np.ndarray) -> Frame:
        """The reduced frame that a vector stands for."""

    def adopt(self, vectors: np.ndarray, intents: Sequence[str | None]) -> np.ndarray:
        """Vectors from before an edit, when the model had these intents."""


class BoundSpace:
    def __init__(self, intents: Intents, labels: Sequence[Label]) -> None:
        self._intents = intents
        self._labels = list(labels)
        self._columns = {label: column for column, label in enumerate(labels)}

    def of_text(
        self, embedding: np.ndarray, intent_weights: np.ndarray, slots: Iterable[Slot]
    ) -> np.ndarray:
        values = np.zeros(VALUE_DIMENSIONS if self._labels else 0)
        counts = np.zeros(len(self._labels))
        for slot in slots:
            counts[self._columns[slot.label]] += 1
            if slot.value:
                values += _bind(slot.label, slot.value)
        parts = EMBEDDING * embedding, VALUE * values, SLOT * counts, INTENT * intent_weights
        return unit(np.concatenate(parts, dtype=np.float32))

    def of_frame(self, frame: Frame) -> np.ndarray:
        weights = self._intents.certain_of(frame.intent)
        # A frame that names no intent has no embedding either, unless that would leave nothing.
        chosen = weights if weights.any() or frame.slots else np.ones_like(weights)
        return self.of_text(unit(chosen @ self._intents.prototypes), weights, frame.slots)

    def write(self, vector: np.ndarray) -> Frame:
        names = self._intents.names
        intent_weights = vector[-len(names) :]
        slot_weights = vector[-len(names) - len(self._labels) : -len(names)]
        embedding = float(np.linalg.norm(vector[: self._intents.width]))
        one_slot = embedding * SLOT / EMBEDDING or max(slot_weights, default=0.0) or 1.0
        slots = [
            Slot(label.name, None, label.role, label.group)
            for label, weight in zip(self._labels, slot_weights, strict=True)
            for _ in range(round(weight / one_slot))
        ]
        return Frame(names[intent_weights.argmax()] if intent_weights.any() else None, slots)

    def adopt(self, vectors: np.ndarray, intents: Sequence[str | None]) -> np.ndarray:
        rest, weights = np.hsplit(vectors, [-len(intents)])
        columns, absent = dict(zip(intents, weights.T, strict=True)), np.zeros(len(vectors))
        kept = [columns.get(name, absent) for name in self._intents.names]
        return unit(np.column_stack([rest, *kept]))


@lru_cache(maxsize=16_384)
def _bind(label: Label, value: str) -> np.ndarray:
    """A unit vector that is near only to those of like-spelled values under the same label."""
    padded = f" {fold(value)} "
    pieces = [padded, *(padded[at : at + 3] for at in range(len(padded) - 2))]
    digests = b"".join(
        hashlib.shake_128(f"{label}={piece}".encode(errors="replace")).digest(VALUE_DIMENSIONS // 8)
        for piece in pieces
    )
    signs = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(len(pieces), -1) - 0.5
    return unit(signs.sum(axis=0))

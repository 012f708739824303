"""A compact model's teacher, which reads the texts that the small network is unsure of."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from framevec.runtime.analysis import Analysis
from framevec.runtime.encoder import Encoding, TextEncoder, unit
from framevec.runtime.slots.bio import merged_tags
from framevec.runtime.storage import ModelFiles

TEACHER = "teacher"
SURE = 0.9
"""The small network's answer stands if it gives it, or else "no intent", this probability."""


class Teacher:
    """The second stage of a cascade. Its network is opened when a text first needs it."""

    def __init__(self, files: ModelFiles) -> None:
        self._files, self._axes = files, files.array(f"{TEACHER}-axes")
        self._labels: list[int] = files.record(TEACHER)["labels"]

    @classmethod
    def of(cls, files: ModelFiles) -> Teacher | None:
        return cls(files) if f"{TEACHER}.json" in files else None

    @staticmethod
    def store(files: ModelFiles, own: ModelFiles, axes: np.ndarray, labels: list[int]) -> None:
        """Put the text reader of `own` into a student's files.

        `axes` [student's width, teacher's] lead into the student's space, and `labels` has the
        student's index of each of the teacher's labels.
        """
        for part in ".onnx", "-tokenizer.json", "-embeddings.npy", "-scales.npy":
            files[TEACHER + part] = own[f"text{part}"]
        files.put_array(f"{TEACHER}-axes", axes)
        files.put_record(TEACHER, {"labels": labels})

    @cached_property
    def _encoder(self) -> TextEncoder:
        return TextEncoder(self._files, TEACHER)

    def is_needed(self, analysis: Analysis) -> bool:
        no_intent = 1 - sum(analysis.intent_scores.probabilities.tolist())
        return max(analysis.frame_confidence, no_intent) < SURE

    def revised(self, student: Encoding) -> Encoding:
        """The teacher's encoding of the same units, in the student's space and tags."""
        own = self._encoder(student.units)
        merged = merged_tags(own.tag_scores, self._labels)
        # The teacher has no say on a slot that it was not trained on.
        tags = student.tag_scores.copy()
        np.copyto(tags[:, : merged.shape[1]], merged, where=np.isfinite(merged))
        tags -= np.log(np.exp(tags).sum(axis=1, keepdims=True))
        return own._replace(embedding=unit(np.vecdot(self._axes, own.embedding)), tag_scores=tags)

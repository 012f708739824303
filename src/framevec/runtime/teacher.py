"""A compact model's teacher, which reads the texts that the small network is unsure of."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from framevec.runtime.analysis import Analysis
from framevec.runtime.encoder import Encoding, TextEncoder, unit
from framevec.runtime.slots.bio import merged_tags
from framevec.runtime.storage import ModelFiles

TEACHER = "teacher"
SURE = 0.8
"""The small network's answer stands if it gives it, or else "no intent", this probability."""
WEIGHT = 0.7
"""The teacher's share in the mean of the two networks' outputs."""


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
        """The mean of the student's encoding and the teacher's."""
        own = self._encoder(student.units)
        embedding = _mean(unit(np.vecdot(self._axes, own.embedding)), student.embedding)
        merged = merged_tags(own.tag_scores, self._labels)
        # The teacher has no say on a slot that it was not trained on.
        tags = student.tag_scores.copy()
        np.copyto(tags[:, : merged.shape[1]], merged, where=np.isfinite(merged))
        requests = student.request_scores
        if requests is not None and own.request_scores is not None:
            requests = _pooled(own.request_scores, requests)
        return Encoding(student.units, unit(embedding), _pooled(tags, student.tag_scores), requests)


def _mean(teachers: np.ndarray, students: np.ndarray) -> np.ndarray:
    return WEIGHT * teachers + (1 - WEIGHT) * students


def _pooled(teachers: np.ndarray, students: np.ndarray) -> np.ndarray:
    """Log-linear pooling of two [units, tags] log probabilities."""
    scores = _mean(teachers, students)
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

"""The way into distilling, from an install that may lack torch."""

from collections.abc import Iterable
from os import PathLike
from random import Random

from framevec._util.errors import require_extra
from framevec._util.progress import Progress, silent
from framevec._util.sampling import sampled
from framevec.data import DataError, Dataset
from framevec.formats.in_memory import Texts, texts_of
from framevec.learn.config import Effort, Options
from framevec.runtime.model import Model
from framevec.runtime.routing.stored import has_router

MAX_LOG_LINES = 100_000
LONGEST_LOG_LINE = 1000


def compact(
    model: Model,
    logs: Texts = (),
    *,
    seed: int = 0,
    effort: Effort = "normal",
    keep_teacher: bool = True,
    progress: Progress = silent,
) -> Model:
    """A faster model: a small network that learns from this one, and asks it when unsure.

    It learns from the model's examples, from variants of them, and from the texts in `logs`.
    Without `keep_teacher` the small network is alone: faster still, and less accurate.
    """
    if isinstance(logs, str | PathLike):
        raise DataError(f"Give a list of lines, or for a file: framevec.read({str(logs)!r}).")
    if not model.finds_spans:
        raise DataError("A model of the paper's recipe cannot be made compact. Train by default.")
    if has_router(model.pipeline.files):
        raise DataError("A router cannot be made compact: its threshold holds for its own network.")
    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.recipes.distill import distil

    options = Options(seed=seed, effort=effort)
    small = distil(
        model.pipeline, _sample(texts_of(logs), Random(seed)), options, keep_teacher, progress
    )
    if model.added != Dataset():
        small.add(model.added)  # Their labels hold as given, here as there.
    progress("Exporting", 1, 1)
    return small


def _sample(texts: Iterable[str], random: Random) -> list[str]:
    usable = (text for text in texts if text.strip() and len(text) <= LONGEST_LOG_LINE)
    return sampled(usable, MAX_LOG_LINES, random)[0]

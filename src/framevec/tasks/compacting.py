"""The way into distilling, from an install that may lack torch."""

from collections.abc import Iterable
from os import PathLike
from random import Random

from framevec.data import DataError, Example
from framevec.data.errors import require_extra
from framevec.data.progress import Progress, silent
from framevec.data.sampling import sampled
from framevec.runtime.model import Model

MOST_LOG_LINES = 100_000
LONGEST_LOG_LINE = 1000


def compact(
    model: Model,
    logs: Iterable[str | Example] = (),
    *,
    seed: int = 0,
    effort: str = "normal",
    progress: Progress = silent,
) -> Model:
    """A much smaller and faster model that has learned to read as this one does.

    It learns from the model's examples, from variants of them, and from the texts in `logs`.
    """
    if isinstance(logs, str | PathLike):
        raise DataError(f"Give a list of lines, or for a file: framevec.read({str(logs)!r}).")
    if not model.finds_spans:
        raise DataError("A model of the paper's recipe cannot be made compact. Train by default.")
    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.distilling import distil
    from framevec.learn.options import Options

    options = Options(seed, effort)
    texts = (line if isinstance(line, str) else line.text for line in logs)
    trained = distil(model.snapshot, _sample(texts, Random(seed)), options, progress)
    progress("Exporting", 0, 1)
    small = trained.model()
    if model.snapshot.added:
        small.add(model.snapshot.added)  # Their labels hold as given, here as there.
    progress("Exporting", 1, 1)
    return small


def _sample(texts: Iterable[str], random: Random) -> list[str]:
    usable = (text for text in texts if text.strip() and len(text) <= LONGEST_LOG_LINE)
    return sampled(usable, MOST_LOG_LINES, random)[0]

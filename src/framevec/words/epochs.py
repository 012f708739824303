"""What the trainers share: epochs of lock-free SGD (Hogwild, Niu et al. 2011), and results."""

import logging
import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from framevec._util.parallel import in_threads
from framevec._util.progress import Progress
from framevec.data import DataError, ModelError
from framevec.words.settings import Settings
from framevec.words.subwords import Subwords

log = logging.getLogger(__name__)

# No healthy run comes near this mean loss. An untrained model has a few units.
_DIVERGED = 1e3


class Trained(NamedTuple):
    """What a method gives: a row for each word of the corpus, and each epoch's loss."""

    matrix: np.ndarray
    losses: list[float]
    subwords: Subwords | None = None


class Stopwatch:
    """Measures wall-clock and CPU time."""

    def __init__(self, seconds: float = 0.0, cpu_seconds: float = 0.0) -> None:
        """Start, with the time that was spent before a break."""
        self._wall, self._cpu = time.perf_counter() - seconds, time.process_time() - cpu_seconds

    def read(self) -> dict[str, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        return {"seconds": wall - self._wall, "cpu_seconds": cpu - self._cpu}


class Batch(NamedTuple):
    """One block of data in one epoch."""

    span: slice
    done: float
    """The share of the whole run that comes before it."""
    rng: np.random.Generator


def run_epochs(
    learn: Callable[[Batch], tuple[float, int]],
    spans: list[slice],
    settings: Settings,
    progress: Progress,
) -> list[float]:
    """Learn from all spans in a new order each epoch, and give each epoch's mean loss.

    `learn` gives its summed loss and its number of examples. Threads update the same weights
    without locks: collisions are rare, and do no more harm than the noise of the gradient.
    """
    rng = np.random.default_rng(settings.seed)
    total, losses = settings.epochs * len(spans), []
    for epoch in range(settings.epochs):
        before = epoch * len(spans)
        batches = (
            Batch(spans[place], done / total, rng.spawn(1)[0])
            for done, place in enumerate(rng.permutation(len(spans)), before)
        )
        loss, examples = 0.0, 0
        for done, (part, count) in enumerate(in_threads(learn, batches, settings.threads), 1):
            loss, examples = loss + part, examples + count
            if not math.isfinite(loss) or loss > _DIVERGED * examples:
                raise diverged(settings)
            progress("Training", before + done, total)
        if not examples:
            advice = "Use more text, or --sample 0" if settings.sample else "Use more text"
            raise DataError(f"No line has two words to learn from together. {advice}.")
        losses.append(loss / examples)
        report_loss(losses, settings)
    return losses


def report_loss(losses: list[float], settings: Settings) -> None:
    log.info(f"Epoch {len(losses)} of {settings.epochs}: loss {losses[-1]:.4f}")


def diverged(settings: Settings) -> ModelError:
    return ModelError(
        f"Training diverged at a rate of {settings.rate:g}, and nothing was saved. Lower --rate."
    )

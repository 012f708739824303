"""Checkpoints, from which a long run goes on after it was stopped."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from itertools import chain, count
from pathlib import Path
from typing import Any

import safetensors.torch

from framevec._util.folder import Folder
from framevec.data import ModelError
from framevec.learn.loop import Loop
from framevec.words.epochs import Stopwatch
from framevec.words.settings import Settings

log = logging.getLogger(__name__)

INTERVAL = 120.0
"""Seconds between checkpoints."""


class Run:
    """A training that keeps its state in a folder, if it is given one, and counts its time."""

    def __init__(self, path: Path | None = None) -> None:
        self._folder = Folder(path, "checkpoint", 1) if path else None
        if self._folder:
            self._folder.check_writable()
        self.stopwatch = Stopwatch()

    def train(
        self, loop: Loop, batch_at: Callable[[int], Any], steps: int, settings: Settings, text: str
    ) -> None:
        """Train to the end. Only a run of the same settings and text takes up a checkpoint."""
        identity = asdict(settings) | {"threads": None, "text": text}
        if self._folder and self._folder.is_saved():
            self._restore(self._folder, loop, identity)
            log.info(f"Resuming at step {loop.step:,} of {steps:,}.")

        def batches() -> Iterator[Any]:
            saved = time.monotonic()
            for step in count(loop.step):
                if self._folder and time.monotonic() - saved >= INTERVAL:
                    self._save(self._folder, loop, identity)
                    saved = time.monotonic()
                yield batch_at(step)

        loop.run(batches(), until=steps)

    def discard(self) -> None:
        """Delete the checkpoint, once the result is saved."""
        if self._folder and self._folder.is_saved():
            shutil.rmtree(self._folder.path)

    def _save(self, folder: Folder, loop: Loop, identity: dict[str, Any]) -> None:
        tensors, record = loop.state()
        about = {"identity": identity, "loop": record, "time": self.stopwatch.read()}
        folder.write({"state.safetensors": packed(tensors), "run.json": json.dumps(about).encode()})

    def _restore(self, folder: Folder, loop: Loop, identity: dict[str, Any]) -> None:
        parts = folder.read()
        try:
            about = json.loads(parts["run.json"])
            if changed := [name for name in identity if about["identity"][name] != identity[name]]:
                raise ModelError(
                    f"{folder.path} is from a run with another {changed[0].replace('_', ' ')}. "
                    "Repeat that run's command to resume it, or delete the folder to start anew."
                )
            loop.restore(safetensors.torch.load(parts["state.safetensors"]), about["loop"])
            self.stopwatch = Stopwatch(**about["time"])
        except (KeyError, TypeError, ValueError, RuntimeError, safetensors.SafetensorError):
            raise ModelError(f"{folder.path} does not fit this run. Delete it.") from None


def fingerprint(*blocks: Iterable[Any]) -> str:
    """A digest of the training text, by which a checkpoint recognises its run."""
    digest = hashlib.sha256()
    for block in chain(*blocks):
        digest.update(block)
    return digest.hexdigest()


def packed(tensors: dict[str, Any]) -> bytes:
    """The safetensors file of tensors that may share memory."""
    return safetensors.torch.save(
        {name: held.contiguous().clone() for name, held in tensors.items()}
    )

"""Hot reloading of the model."""

import ctypes
import hashlib
import logging
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from framevec._util.folder import MANIFEST
from framevec.runtime.model import Model, load
from framevec.runtime.network import Device

POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


class Version(NamedTuple):
    """One loaded state of the model's folder."""

    model: Model
    id: str
    """A digest of the manifest, which holds a digest of each part."""


class ModelReloader:
    """Keeps `current` at the latest version in a folder that loads and answers.

    A request reads `current` once, so it ends on the version that it began with.
    """

    def __init__(self, path: Path, device: Device = "cpu") -> None:
        self.path, self._device = path, device
        self.name = path.absolute().name
        self.swaps = self.refusals = 0
        self.is_stale = False
        """Whether the folder holds something newer that could not be loaded."""
        self._listing = file_states(path)
        self.current = self._load(self._saved_id())

    def watch(self, stopped: threading.Event) -> None:
        """Poll the folder until `stopped` is set."""
        while not stopped.wait(POLL_SECONDS):
            loads = self.swaps + self.refusals
            self.refresh()
            # The pause lets the old version's last requests end.
            if self.swaps + self.refusals > loads and not stopped.wait(POLL_SECONDS):
                _return_free_memory()

    def refresh(self) -> None:
        """Load the folder again if it has changed. On failure, keep the current version."""
        # Any file counts, since a plain copy may bring the manifest before the parts.
        if (listing := file_states(self.path)) == self._listing:
            return
        self._listing = listing
        try:
            if (saved := self._saved_id()) != self.current.id:
                self.current = self._load(saved)
                self.swaps += 1
                log.info(f"Now serving version {saved} of {self.path}.")
            self.is_stale = False
        except Exception as error:  # ONNX Runtime and tokenizers raise plain ones.
            self.is_stale = True
            self.refusals += 1
            log.warning(f"Still serving version {self.current.id}: {error}")

    def _load(self, saved: str) -> Version:
        model = load(self.path, self._device)
        # A trial finds what loading doesn't, and spares the first request the lazy work.
        model.search("a trial", 1)
        return Version(model, saved)

    def _saved_id(self) -> str:
        with suppress(OSError):
            return hashlib.sha256((self.path / MANIFEST).read_bytes()).hexdigest()[:16]
        return ""


def file_states(folder: Path) -> dict[str, tuple[int, ...]]:
    """The inode, size and change time of each file in a folder, by name."""
    states: dict[str, tuple[int, ...]] = {}
    with suppress(OSError):
        for file in folder.iterdir():
            with suppress(FileNotFoundError):
                state = file.stat()
                states[file.name] = state.st_ino, state.st_size, state.st_ctime_ns
    return states


def _return_free_memory() -> None:
    """Make glibc release the old version's memory, which it would otherwise keep."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

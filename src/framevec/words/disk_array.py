"""An array that lives on disk, so that a job may be larger than memory."""

import tempfile
import threading
import weakref
from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from framevec.data import FramevecError


class DiskArray:
    """A growing array in a temporary file that vanishes with it. Threads may share one.

    Slices are read, not mapped, so that pages already used do not pile up in the process.
    """

    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = np.dtype(dtype)
        self._length = 0
        self._lock = threading.RLock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.raw.close)

    def __len__(self) -> int:
        return self._length

    def append(self, values: np.ndarray) -> slice:
        """Add values at the end, and tell where they are."""
        with self._lock:
            start = self._length
            self.overwrite(start, values)
            self._length += len(values)
            return slice(start, self._length)

    def overwrite(self, start: int, values: np.ndarray) -> None:
        with self._lock:
            try:
                self._file.seek(start * self.dtype.itemsize)
                self._file.write(values.astype(self.dtype, copy=False).view(np.uint8).data)
                self._file.flush()
            except OSError as error:
                raise FramevecError(
                    f"Cannot write working data in {tempfile.gettempdir()}: {error.strerror}. "
                    "Set TMPDIR to a folder with more room."
                ) from error

    def __getitem__(self, span: slice) -> np.ndarray:
        start, stop, _ = span.indices(self._length)
        values = np.empty(stop - start, self.dtype)
        with self._lock:
            self._file.seek(start * self.dtype.itemsize)
            self._file.readinto(values.view(np.uint8).data)
        return values

    def spans(self, size: int) -> list[slice]:
        return [slice(start, start + size) for start in range(0, self._length, size)]

    def blocks(self, size: int) -> Iterator[np.ndarray]:
        return (self[span] for span in self.spans(size))

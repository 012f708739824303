"""Hot reloading of the index."""

import threading
from http import HTTPStatus
from pathlib import Path

from fastapi import HTTPException

from framevec.data import ModelError
from framevec.runtime.search.index.index import Index
from framevec.server.reload.model import Version, file_states


class IndexReloader:
    """Opens an index again when its files or the model have changed."""

    def __init__(self, path: Path, version: Version) -> None:
        self._path, self._lock = path, threading.Lock()
        self._state = self.state_with(version)
        self._index: Index | str = Index(path, version.model)
        """The index, or the reason why it cannot be opened."""

    def of(self, version: Version) -> Index:
        """The index for this version of the model. Raises 409 if they do not fit."""
        with self._lock:
            if (state := self.state_with(version)) != self._state:
                try:
                    self._index = Index(self._path, version.model)
                except (ModelError, OSError) as error:
                    self._index = str(error)
                self._state = state
            if isinstance(self._index, str):
                raise HTTPException(HTTPStatus.CONFLICT, self._index)
            return self._index

    def state_with(self, version: Version) -> object:
        """A value that changes whenever the index must be opened again."""
        # The vectors and the table's journal change while lines are added, before they commit.
        states = file_states(self._path).items()
        return version.id, {name: s for name, s in states if name.endswith((".sqlite", ".faiss"))}

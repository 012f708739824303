"""The map of what is being served, drawn in the background when it is first asked for."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import HTTPException

from framevec.data import Example
from framevec.runtime.search.index.index import Index
from framevec.server.reload.index import IndexReloader
from framevec.server.reload.model import Version
from framevec.tasks.discovery.map import Map, draw_map

log = logging.getLogger(__name__)


@dataclass
class Drawing:
    """A map, or the progress towards one."""

    revision: str
    stage: str = "Starting"
    share: float = 0.0
    map: Map | None = None
    has_failed: bool = False


class _Superseded(Exception):
    pass


class MapReloader:
    """Keeps the latest drawing. An older one that is under way stops."""

    def __init__(self, logs: Sequence[Example], index: IndexReloader | None = None) -> None:
        self._logs, self._index = logs, index
        self._latest = Drawing("")

    def of(self, version: Version, revision: str) -> Drawing:
        """The drawing for the service's `revision`, which is started if it is new."""
        if self._latest.revision != revision:
            self._latest = Drawing(revision)
            threading.Thread(target=self._draw, args=(version, self._latest), daemon=True).start()
        return self._latest

    def cancel(self) -> None:
        """Stop the drawing that is under way."""
        self._latest = Drawing("")

    def _lines(self, version: Version) -> Sequence[Example] | Index:
        try:
            return self._index.of(version) if self._index and not self._logs else self._logs
        except HTTPException as refusal:
            log.warning(f"The map has no log lines: {refusal.detail}")
            return ()

    def _draw(self, version: Version, drawing: Drawing) -> None:
        def report(stage: str, done: int, total: int) -> None:
            if drawing is not self._latest:
                raise _Superseded
            drawing.stage, drawing.share = stage, done / total

        try:
            drawing.map = draw_map(version.model, self._lines(version), report)
        except _Superseded:
            pass
        except Exception as error:
            drawing.has_failed = True
            log.error(f"Cannot draw the map: {error!r}")

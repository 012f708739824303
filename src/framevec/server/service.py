"""The state that the routes share."""

import hashlib
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from framevec._util.parallel import usable_cores
from framevec.data import Example
from framevec.runtime.network import Device
from framevec.server.metrics import Metrics
from framevec.server.reload.index import IndexReloader
from framevec.server.reload.map import MapReloader
from framevec.server.reload.model import ModelReloader
from framevec.server.review import Review
from framevec.server.workers import Workers


class Service:
    """The model, index, map and review being served, with the threads and metrics for them."""

    def __init__(
        self,
        model_path: Path,
        review: Review,
        logs: Sequence[Example] = (),
        index: Path | None = None,
        device: Device = "cpu",
    ) -> None:
        self.model = ModelReloader(model_path, device)
        self.index = IndexReloader(index, self.model.current) if index else None
        self.review = review
        self.map = MapReloader(logs, self.index)
        self.workers = Workers(usable_cores())
        self.metrics = Metrics(self.model, self.workers)
        self._run = secrets.token_hex(8)

    def revision(self) -> str:
        """An id that changes with the model, with the index, and when the server restarts."""
        version = self.model.current
        state = self._run, version.id, self.index and self.index.state_with(version)
        return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


async def _service_of(request: Request) -> Service:
    return request.app.state.service


AppService = Annotated[Service, Depends(_service_of)]
"""The type of a route's parameter that receives the `Service`."""

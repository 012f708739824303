"""All that the routes work with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from framevec._util.parallel import usable_cores
from framevec.data import Example
from framevec.server.metrics import Metrics
from framevec.server.reload.index import LiveIndex
from framevec.server.reload.map import LiveMap
from framevec.server.reload.model import LiveModel
from framevec.server.review import Review
from framevec.server.workers import Workers


class Service:
    def __init__(
        self,
        model_path: Path,
        review: Review,
        logs: Sequence[Example] = (),
        index: Path | None = None,
        device: str = "cpu",
    ) -> None:
        self.live = LiveModel(model_path, device)
        self.index = LiveIndex(index, self.live.current) if index else None
        self.review = review
        self.map = LiveMap(logs, self.index)
        self.workers = Workers(usable_cores())
        self.metrics = Metrics(self.live, self.workers)


async def _service_of(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service_of)]

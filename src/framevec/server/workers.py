"""A thread for each core, between the event loop and the model."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

from framevec.server import limits
from framevec.server.errors import busy

Item = TypeVar("Item")
Result = TypeVar("Result")

LARGEST_BATCH = 8


class _Job(NamedTuple):
    work: Callable[[], Any]
    answer: asyncio.Future[Any]


class Workers:
    """Jobs that wait together go to a thread together, which saves a hop for each.

    They still run one by one, so an answer never depends on the others in its batch.
    """

    def __init__(self, cores: int) -> None:
        self.open_texts = 0
        self._cores = self._idle = cores
        self._threads = ThreadPoolExecutor(cores, "framevec-worker")
        self._waiting: deque[_Job] = deque()

    async def run(self, work: Callable[[], Result]) -> Result:
        (result,) = await self.map(lambda job: job(), [work])
        return result

    async def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        if self.open_texts + len(items) > limits.OPEN_TEXTS:
            raise busy()
        self.open_texts += len(items)
        try:
            results: list[Result] = []
            # A long request queues a slice at a time, so that short ones get their turns.
            size = LARGEST_BATCH * self._cores
            for first in range(0, len(items), size):
                answers = [self._queue(partial(work, item)) for item in items[first : first + size]]
                self._dispatch()
                results += await asyncio.gather(*answers)
            return results
        finally:
            self.open_texts -= len(items)

    def _queue(self, work: Callable[[], Result]) -> asyncio.Future[Result]:
        self._waiting.append(_Job(work, asyncio.get_running_loop().create_future()))
        return self._waiting[-1].answer

    def _dispatch(self) -> None:
        loop = asyncio.get_running_loop()
        while self._idle and self._waiting:
            size = min(math.ceil(len(self._waiting) / self._idle), LARGEST_BATCH)
            self._idle -= 1
            batch = [self._waiting.popleft() for _ in range(size)]
            self._threads.submit(self._work_through, batch, loop)

    def _work_through(self, batch: list[_Job], loop: asyncio.AbstractEventLoop) -> None:
        outcomes = []
        for work, answer in batch:
            try:
                outcomes.append(partial(answer.set_result, work()))
            except Exception as error:
                outcomes.append(partial(answer.set_exception, error))
        loop.call_soon_threadsafe(self._deliver, batch, outcomes)

    def _deliver(self, batch: list[_Job], outcomes: list[partial[None]]) -> None:
        self._idle += 1
        self._dispatch()
        for job, settle in zip(batch, outcomes, strict=True):
            if not job.answer.cancelled():
                settle()

"""Thread pools that run the model off the event loop."""

import asyncio
import os
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from framevec.server import limits
from framevec.server.errors import overloaded

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_SHORT_SIZE = 1000
"""By `size_of`: the largest request that counts as short, and the largest batch of jobs."""
_NICENESS = 5
_ITEM_SIZE = 50
"""What an item costs apart from its length, in characters."""


def size_of(*items: object) -> int:
    """Estimate the work in some texts or frames, as a number of characters."""
    return sum(_ITEM_SIZE + len(str(item)) for item in items)


class Workers:
    """One pool for short requests and one for the rest, each with a thread for each core.

    One long text holds a thread for a good part of a second, so taking turns in a single pool
    would not keep short requests quick. Cancelling a call drops its jobs that have not started.
    """

    def __init__(self, cores: int) -> None:
        self.open_texts = 0
        self._cores = cores
        self._short, self._long = _Pool(cores), _Pool(cores, _lower_priority)

    async def run(self, work: Callable[[], Result], size: int = _ITEM_SIZE) -> Result:
        """Call `work` in the pool for a request of this size."""
        (result,) = await self.map(lambda job: job(), [work], size)
        return result

    async def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], size: int
    ) -> list[Result]:
        """Call `work` on each item, and give the results in order. Raises 503 when overloaded."""
        if self.open_texts + len(items) > limits.OPEN_TEXTS:
            raise overloaded()
        pool = self._short if size <= MAX_SHORT_SIZE else self._long
        item_size = max(size // max(len(items), 1), _ITEM_SIZE)
        # A large request queues a slice at a time, so that others take turns with it.
        step = self._cores * max(MAX_SHORT_SIZE // item_size, 2)
        self.open_texts += len(items)
        try:
            results: list[Result] = []
            for first in range(0, len(items), step):
                jobs = [partial(work, item) for item in items[first : first + step]]
                results += await asyncio.gather(*pool.submit(jobs, item_size))
            return results
        finally:
            self.open_texts -= len(items)


def _lower_priority() -> None:
    """Let short requests go first for the cores too. Only on Linux is niceness a thread's own."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(_NICENESS)


class _Job(NamedTuple):
    work: Callable[[], Any]
    size: int
    future: asyncio.Future[Any]


class _Pool:
    """Hands waiting jobs to its threads in batches, which saves a thread switch for each.

    The jobs of a batch still run one by one, so a result never depends on the others.
    """

    def __init__(self, threads: int, initializer: Callable[[], None] | None = None) -> None:
        self._idle = threads
        self._threads = ThreadPoolExecutor(threads, "framevec-worker", initializer)
        self._waiting: deque[_Job] = deque()

    def submit(self, works: Sequence[Callable[[], Any]], size: int) -> list[asyncio.Future[Any]]:
        jobs = [_Job(work, size, asyncio.Future()) for work in works]
        self._waiting += jobs
        self._dispatch()
        return [job.future for job in jobs]

    def _dispatch(self) -> None:
        while self._idle and self._waiting:
            share, room, batch = len(self._waiting) / self._idle, MAX_SHORT_SIZE, list[_Job]()
            while len(batch) < share and room > 0:
                batch.append(self._waiting.popleft())
                room -= batch[-1].size
            self._idle -= 1
            self._threads.submit(self._run_batch, batch, asyncio.get_running_loop())

    def _run_batch(self, batch: list[_Job], loop: asyncio.AbstractEventLoop) -> None:
        outcomes = {}
        for work, _, future in batch:
            try:
                if not future.cancelled():
                    outcomes[future] = partial(future.set_result, work())
            except Exception as error:
                outcomes[future] = partial(future.set_exception, error)
        loop.call_soon_threadsafe(self._deliver, outcomes)

    def _deliver(self, outcomes: dict[asyncio.Future[Any], partial[None]]) -> None:
        self._idle += 1
        self._dispatch()
        for future, settle in outcomes.items():
            if not future.cancelled():
                settle()

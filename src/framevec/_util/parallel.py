"""Ordered maps over threads, in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 16


def usable_cores() -> int:
    """The number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, by default with a thread for each core. Only a few items are taken ahead."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = threads or usable_cores()
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def in_chunks(
    work: Callable[[list[Item]], list[Result]], items: Iterable[Item]
) -> Iterator[Result]:
    """`in_threads` for work that takes a list of items. Less than one chunk starts no thread."""
    remaining = iter(items)
    chunks = iter(lambda: list(islice(remaining, CHUNK)), [])
    if len(first := next(chunks, [])) < CHUNK:
        yield from work(first) if first else ()
        return
    for results in in_threads(work, chain([first], chunks)):
        yield from results

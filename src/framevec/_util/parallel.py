"""How many cores to use, and ordered maps over threads in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TypeVar

from framevec._util.errors import DataError

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 16
MAX_THREADS = 1024
THREADS_VARIABLE = "FRAMEVEC_THREADS"


def set_threads(count: int | None) -> None:
    """Use this many cores from now on, for training and for parsing. None goes back to all.

    It sets the environment variable `FRAMEVEC_THREADS`.
    """
    os.environ[THREADS_VARIABLE] = "" if count is None else str(_checked(str(count)))


def usable_cores() -> int:
    """The user's setting, or else as many as this process's affinity and CPU quota allow."""
    setting = os.environ.get(THREADS_VARIABLE, "").strip()
    return _checked(setting) if setting else _allowed_cores()


def _checked(count: str) -> int:
    if not (count.isdecimal() and 1 <= int(count) <= MAX_THREADS):
        raise DataError(
            f"The number of threads ({THREADS_VARIABLE}) must be a whole number from 1 to "
            f"{MAX_THREADS:,}, not {count!r}."
        )
    return int(count)


@cache
def _allowed_cores() -> int:
    import loky

    return loky.cpu_count()


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Like `map`, by default with a thread for each core. Only a few items are taken ahead."""
    from concurrent.futures import Future, ThreadPoolExecutor

    if (threads := threads or usable_cores()) == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def in_chunks(
    work: Callable[[list[Item]], list[Result]],
    items: Iterable[Item],
    threads: int | None = None,
    size: int = CHUNK,
) -> Iterator[Result]:
    """`in_threads` for work that takes a list of items. Less than one chunk starts no thread."""
    remaining = iter(items)
    chunks = iter(lambda: list(islice(remaining, size)), [])
    if len(first := next(chunks, [])) < size:
        yield from work(first) if first else ()
        return
    for results in in_threads(work, chain([first], chunks), threads):
        yield from results

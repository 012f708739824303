"""The texts of a bulk job, read on Ray Data. Ray places the tasks, and runs lost ones again.

Only texts and their results travel, so the nodes need no shared disk.
"""

import logging
import os
import pickle
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

import ray
import ray.data

from framevec._version import __version__
from framevec.data import DataError, FramevecError
from framevec.runtime.context import Context
from framevec.runtime.network import check_device
from framevec.runtime.pipeline import Describe, Pipeline, Result
from framevec.runtime.storage import ModelFiles
from framevec.tasks.bulk.executors import Results

TASK_TEXTS = 1024
BATCH_TASKS_A_CORE = 16
MAX_BATCH_TEXTS = 2**19
CONNECT_SECONDS = 10


@contextmanager
def connected(
    pipeline: Pipeline, context: Context, address: str, device: str
) -> Iterator["RayExecutor"]:
    """Join a running cluster. A connection that the caller has made is used, and left open."""
    if device != "cuda":  # Only the workers need a GPU.
        check_device(device)
    # Ray Data would record the job for the report that a cluster sends to its makers.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    is_ours = not ray.is_initialized()
    try:
        if is_ours:
            _connect(address)
        yield RayExecutor(pipeline, context, device)
    finally:
        if is_ours:
            ray.shutdown()


class RayExecutor:
    """An `Executor` that sends the model once, and the texts in tasks of `TASK_TEXTS`."""

    def __init__(self, pipeline: Pipeline, context: Context, device: str) -> None:
        context = replace(context, now=context.now or datetime.now())  # One clock for all nodes.
        self._model = ray.put((__version__, dict(pipeline.files), context))
        self._device = device
        self._gpus = int(self._device == "cuda")
        if self._gpus and not ray.cluster_resources().get("GPU"):
            raise FramevecError("The Ray cluster has no GPU. Leave out --device.")

    @property
    def batch_size(self) -> int:
        cores = int(ray.cluster_resources().get("CPU", 0)) or 1
        return min(cores * BATCH_TASKS_A_CORE * TASK_TEXTS, MAX_BATCH_TEXTS)

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result | DataError]:
        if not texts:
            return
        # Arrow's strings cannot hold half an emoji, so each task's texts travel as bytes.
        starts = range(0, len(texts), TASK_TEXTS)
        tasks = [{"pickled": pickle.dumps(texts[at : at + TASK_TEXTS])} for at in starts]
        dataset = ray.data.from_items(tasks, override_num_blocks=len(tasks))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        work = partial(_run_task, self._model, self._device, describe)
        try:
            for row in dataset.map(work, num_cpus=1, num_gpus=self._gpus).iter_rows():
                yield from pickle.loads(row["pickled"])
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise FramevecError(f"The job failed on the Ray cluster: {cause}") from error


def _connect(address: str) -> None:
    if address == "auto":
        address = os.environ.get("RAY_ADDRESS") or address
    if address in ("", "local"):  # Ray would start a cluster, with settings that nobody chose.
        raise FramevecError(
            f"Give the address of a running Ray cluster, not {address!r}. `auto` takes "
            "the one in RAY_ADDRESS, or else finds one on this machine."
        )
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        place = urlsplit(f"//{address}")
        if place.port:  # Ray itself would retry a wrong address for many minutes.
            socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise FramevecError(f"Cannot join a Ray cluster at {address!r}: {error}") from None


def _run_task(model: Any, device: str, describe: Describe[Any], row: Any) -> dict[str, bytes]:
    (pipeline, context), texts = _opened(model, device), pickle.loads(row["pickled"])
    return {"pickled": pickle.dumps(pipeline.describe_all(describe, context, texts))}


@lru_cache(maxsize=1)
def _opened(model: Any, device: str) -> tuple[Pipeline, Context]:
    wanted, files, context = ray.get(model)
    if wanted != __version__:
        raise FramevecError(f"A node has framevec {__version__}. Install {wanted} on each one.")
    return Pipeline.open(ModelFiles(files), device), context

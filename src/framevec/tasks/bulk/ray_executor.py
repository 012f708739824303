"""The texts of a bulk job, read on Ray Data. Ray places the tasks, and runs lost ones again.

Only texts and their results travel, so the nodes need no shared disk.
"""

import logging
import pickle
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

import ray
import ray.data

from framevec._version import __version__
from framevec.data import FramevecError
from framevec.runtime.encoder import TextEncoder
from framevec.runtime.network import check_device
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.storage import ModelFiles
from framevec.tasks.bulk.executors import Describe, Result, Results

TASK_TEXTS = 1024
ROUND_TASKS_A_CORE = 16
MAX_ROUND_TEXTS = 2**19
CONNECT_SECONDS = 10


@contextmanager
def connected(pipeline: Pipeline, address: str, device: str) -> Iterator["Cluster"]:
    """A connection that the caller has already made is used, and left open."""
    if device != "cuda":  # Only the workers need a GPU.
        check_device(device)
    is_ours = not ray.is_initialized()
    try:
        if is_ours:
            _connect(address)
        yield Cluster(pipeline, device)
    finally:
        if is_ours:
            ray.shutdown()


class Cluster:
    def __init__(self, pipeline: Pipeline, device: str) -> None:
        self._model, self._device = ray.put((__version__, dict(pipeline.files))), device
        self._gpus = int(self._device == "cuda")
        if self._gpus and not ray.cluster_resources().get("GPU"):
            raise FramevecError("The Ray cluster has no GPU. Leave out --device.")

    @property
    def round_texts(self) -> int:
        cores = int(ray.cluster_resources().get("CPU", 0)) or 1
        return min(cores * ROUND_TASKS_A_CORE * TASK_TEXTS, MAX_ROUND_TEXTS)

    def map(self, describe: Describe[Result], texts: Sequence[str]) -> Results[Result]:
        if not texts:
            return
        # Arrow's strings cannot hold half an emoji, so each task's share travels as bytes.
        starts = range(0, len(texts), TASK_TEXTS)
        shares = [{"share": pickle.dumps(texts[at : at + TASK_TEXTS])} for at in starts]
        dataset = ray.data.from_items(shares, override_num_blocks=len(shares))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        work = partial(_read_share, self._model, self._device, describe)
        try:
            for row in dataset.map(work, num_cpus=1, num_gpus=self._gpus).iter_rows():
                yield from pickle.loads(row["share"])
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise FramevecError(f"The job failed on the Ray cluster: {cause}") from error


def _connect(address: str) -> None:
    if address in ("", "local"):  # Ray would start a cluster, with settings that nobody chose.
        raise FramevecError("Give the address of a running Ray cluster, or `auto` to find one.")
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        place = urlsplit(f"//{address}")
        if place.port:  # Ray itself would knock at a wrong address for many minutes.
            socket.create_connection((place.hostname, place.port), CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise FramevecError(f"Cannot join a Ray cluster at {address!r}: {error}") from None


def _read_share(model: Any, device: str, describe: Describe[Any], row: Any) -> dict[str, bytes]:
    pipeline, texts = _opened(model, device), pickle.loads(row["share"])
    return {"share": pickle.dumps([describe(pipeline, pipeline.analyze(t)) for t in texts])}


@lru_cache(maxsize=1)
def _opened(model: Any, device: str) -> Pipeline:
    wanted, files = ray.get(model)
    if wanted != __version__:
        raise FramevecError(f"A node has framevec {__version__}. Install {wanted} on each one.")
    files = ModelFiles(files)
    return Pipeline(files, TextEncoder(files, "text", device))

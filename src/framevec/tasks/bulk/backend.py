"""Choosing an executor. Ray is imported only when a job asks for it."""

from contextlib import AbstractContextManager, nullcontext

from framevec._util.errors import require_extra
from framevec.runtime.network import Device
from framevec.runtime.pipeline import Pipeline
from framevec.tasks.bulk.executors import Executor, LocalExecutor


def executor_of(
    pipeline: Pipeline, ray: str | None, ray_device: Device = "cpu"
) -> AbstractContextManager[Executor]:
    """The executor on the Ray cluster at this address or, for None, on this machine."""
    if ray is None:
        return nullcontext(LocalExecutor(pipeline))
    require_extra("cluster", "ray", "pyarrow", "pandas")
    from framevec.tasks.bulk.ray_executor import connected

    return connected(pipeline, ray, ray_device)

"""Choosing an executor. Ray is imported only when a job asks for it."""

from contextlib import AbstractContextManager, nullcontext

from framevec._util.errors import require_extra
from framevec.runtime.context import NO_CONTEXT, Context
from framevec.runtime.network import Device
from framevec.runtime.pipeline import Pipeline
from framevec.tasks.bulk.executors import Executor, LocalExecutor


def executor_of(
    pipeline: Pipeline, ray: str | None, ray_device: Device = "cpu", context: Context = NO_CONTEXT
) -> AbstractContextManager[Executor]:
    """The executor on the Ray cluster at this address or, for None, on this machine."""
    if ray is None:
        return nullcontext(LocalExecutor(pipeline, context))
    require_extra("cluster", "ray", "pyarrow", "pandas")
    from framevec.tasks.bulk.ray_executor import connected

    return connected(pipeline, context, ray, ray_device)

"""A Ray cluster of two one-core nodes that keeps to loopback, for benchmarks and tests."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class LocalCluster(NamedTuple):
    address: str
    environment: dict[str, str]
    """What a job needs to join it."""
    second_node: psutil.Process

    def busy_worker(self, job: subprocess.Popen) -> psutil.Process:
        """Wait until a worker of the second node is in the middle of one of the job's tasks."""
        while job.poll() is None:
            for process in self.second_node.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    if "Map(" in "".join(process.cmdline()):
                        return process
            time.sleep(0.01)
        raise RuntimeError("The job ended, and the second node had no part in it.")


@contextmanager
def two_nodes() -> Iterator[LocalCluster]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without a cluster file, Ray asks cloud metadata servers where it is, statistics or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        environment = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Or else 127.0.0.1 means the LAN address.
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with psutil.Popen([sys.executable, __file__], env=environment, text=True, **pipes) as host:
            try:
                address, second_node = host.stdout.readline().split()
                yield LocalCluster(address, environment, psutil.Process(int(second_node)))
            finally:
                for process in [*host.children(recursive=True), host]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()


def host_until_input_ends() -> None:
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False, no_monitor=True)
    second = cluster.add_node(node_ip_address="127.0.0.1")
    print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    host_until_input_ends()

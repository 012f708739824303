"""Worker processes for work that the GIL keeps threads from sharing.

They are plain subprocesses. Those of `multiprocessing` would run the user's script again, cannot
start inside a daemon, and outlive a parent that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from framevec._util.parallel import THREADS_VARIABLE, usable_cores

Result = TypeVar("Result")

MAX_PROCESSES = 16
"""About as many as one parent can keep busy."""
START_SECONDS = 4.0
"""How much work threads must have done side by side for processes to be worth their start."""
IDLE_SECONDS = 10.0

_COMMAND = "from framevec._util.processes import serve; serve()"
_FAILURES = OSError, EOFError, pickle.UnpicklingError


class Processes:
    """Runs calls on a state that never changes: in a process if one is free, and else in place.

    The processes start by themselves under load, each with a copy of the state, and end when idle.
    """

    def __init__(self) -> None:
        self._free: deque[subprocess.Popen[bytes]] = deque()
        self._keepers: list[threading.Thread] = []
        self._lock, self._owner = threading.Lock(), os.getpid()
        self._running, self._load, self._used = 0, 0.0, 0.0

    @property
    def has_free(self) -> bool:
        return bool(self._free)

    def run(self, work: Callable[..., Result], state: object, *arguments: object) -> Result:
        """`work(state, *arguments)`. The work, its arguments and its result must be picklable."""
        if self._owner != os.getpid():  # After a fork, the pipes are still the parent's.
            return work(state, *arguments)
        started = time.monotonic()
        with self._lock:
            self._load *= started - self._used < IDLE_SECONDS
            self._used, self._running = started, self._running + 1
            process = self._free.pop() if self._free else None
        try:
            if process and (results := self._ask(process, (work, arguments))):
                return results[0]
            return work(state, *arguments)
        finally:
            with self._lock:
                self._running -= 1
                self._load += (time.monotonic() - started) * bool(self._running and not process)
            if self._load > START_SECONDS:
                self.start(state)

    def start(self, state: object, wait: bool = False) -> bool:
        """Start a process for each core, unless they are running. Tells whether one is free."""
        count = min(usable_cores(), MAX_PROCESSES)
        # A frozen program's executable is not Python.
        if count == 1 or self._owner != os.getpid() or hasattr(sys, "frozen"):
            return False
        with self._lock:
            self._load, self._used = 0.0, time.monotonic()
            self._keepers = [keeper for keeper in self._keepers if keeper.is_alive()]
            for _ in range(count - len(self._keepers)):
                self._keepers.append(threading.Thread(target=self._keep, args=[state], daemon=True))
                self._keepers[-1].start()
            starting, deadline = self._keepers, self._used + IDLE_SECONDS * wait
        while not self._free and time.monotonic() < deadline:
            if not any(keeper.is_alive() for keeper in starting):
                break
            time.sleep(0.005)
        return self.has_free

    def _ask(self, process: subprocess.Popen[bytes], message: object) -> Any:
        """The reply, after which the process is free. None if it has died."""
        assert process.stdin and process.stdout
        try:
            pickle.dump(message, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except BaseException as error:
            process.kill()
            if isinstance(error, _FAILURES):
                return None
            raise
        self._free.append(process)
        return reply

    def _keep(self, state: object) -> None:
        settings = dict.fromkeys([THREADS_VARIABLE, "OPENBLAS_NUM_THREADS"], "1")
        with (
            suppress(OSError),
            subprocess.Popen(
                [sys.executable, "-P", "-c", _COMMAND],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the parent.
            ) as process,
        ):
            self._ask(process, state)
            while process.poll() is None and not self._retires(process):
                time.sleep(IDLE_SECONDS / 10)
            process.kill()

    def _retires(self, process: subprocess.Popen[bytes]) -> bool:
        with self._lock:
            if is_idle := time.monotonic() - self._used > IDLE_SECONDS and process in self._free:
                self._free.remove(process)
            return is_idle


def serve() -> None:
    """A worker's life: take the state, and answer calls until the parent's pipe closes."""
    calls, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    state, reply = pickle.load(calls), list[object]()
    while True:
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
        work, arguments = pickle.load(calls)
        reply = []
        with suppress(Exception):  # The parent repeats the call, and so raises the error itself.
            reply = [work(state, *arguments)]

"""The one training loop. It knows nothing of what is being learned."""

import ctypes
import math
import platform
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from framevec._util.parallel import usable_cores
from framevec._util.progress import Progress
from framevec.data import ModelError

WARM_UP = 0.08
WEIGHT_DECAY = 0.01
CURVE_POINTS = 100


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def mixed_precision(network: nn.Module) -> torch.autocast:
    """bfloat16 where the hardware has it, which more than doubles the speed."""
    device = next(network.parameters()).device.type
    if device == "cpu":
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    else:
        native = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device, torch.bfloat16, enabled=native)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make torch repeat itself, on the usable cores. The caller's state and settings are kept."""
    strict = torch.are_deterministic_algorithms_enabled()
    on_gpu = best_device().type != "cpu"
    with torch.random.fork_rng(), using_threads(min(torch.get_num_threads(), usable_cores())):
        torch.manual_seed(seed)
        if on_gpu and not strict:
            torch.use_deterministic_algorithms(True, warn_only=True)
        try:
            yield
        finally:
            if on_gpu and not strict:
                torch.use_deterministic_algorithms(False)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _memory_kept() -> Iterator[None]:
    """Stop glibc from returning each step's tensors to the system: a third of a step's time."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc, trim_threshold, mmap_threshold = ctypes.CDLL(None), -1, -3
    libc.mallopt(mmap_threshold, 32 << 20)  # The most that glibc would choose by itself.
    libc.mallopt(trim_threshold, 1 << 30)
    try:
        yield
    finally:
        libc.mallopt(trim_threshold, 64 << 20)
        libc.malloc_trim(0)


class Loop:
    """AdamW over a network that maps a batch to named losses. The rate rises, then falls to 0."""

    def __init__(
        self, network: nn.Module, groups: list[dict[str, Any]], steps: int, progress: Progress
    ) -> None:
        self.curves: dict[str, list[float]] = defaultdict(list)
        """The mean of each loss since the step before in `curves["step"]`."""
        self.step = 0
        self._network = network
        self._steps = steps
        self._progress = progress
        self._optimizer = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
        self._peak_rates = [group["lr"] for group in groups]
        self._recent: dict[str, list[float]] = defaultdict(list)

    @_memory_kept()
    def run(self, batches: Iterable[Any], until: int) -> None:
        """Train up to the step `until`. A later call goes on from there, with other batches."""
        self._network.train()
        for _, batch in zip(range(self.step, until), batches, strict=False):
            done = (self.step + 0.5) / self._steps
            share = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            for group, peak in zip(self._optimizer.param_groups, self._peak_rates, strict=True):
                group["lr"] = peak * share
            losses = self._network(batch)
            torch.stack(list(losses.values())).sum().backward()
            nn.utils.clip_grad_norm_(self._network.parameters(), 1.0, foreach=True)
            self._optimizer.step()
            self._optimizer.zero_grad()
            self.step += 1
            self._record({name: loss.item() for name, loss in losses.items()})
            self._progress("Training", self.step, self._steps)
        self._network.eval()

    def state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """All that `restore` needs to go on as if there had been no break: tensors, and JSON."""
        tensors = {f"network/{name}": held for name, held in self._network.state_dict().items()}
        for place, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{place}/{name}": held for name, held in moments.items()}
        tensors["random"] = torch.get_rng_state()
        return tensors, {"step": self.step, "curves": self.curves, "recent": self._recent}

    def restore(self, tensors: dict[str, Tensor], record: dict[str, Any]) -> None:
        weights, moments = {}, defaultdict[int, dict[str, Tensor]](dict)
        for key, held in tensors.items():
            match key.split("/"):
                case ["network", name]:
                    weights[name] = held
                case ["optimizer", place, name]:
                    moments[int(place)][name] = held
        self._network.load_state_dict(weights)
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        torch.set_rng_state(tensors["random"])
        self.step = record["step"]
        self.curves.update(record["curves"])
        self._recent.update(record["recent"])

    def _record(self, losses: dict[str, float]) -> None:
        if not math.isfinite(sum(losses.values())):
            raise ModelError(f"Training diverged at step {self.step}. Try another seed or reader.")
        for name, loss in losses.items():
            self._recent[name].append(loss)
        if self.step % math.ceil(self._steps / CURVE_POINTS) == 0:
            self.curves["step"].append(self.step)
            for name, recent in self._recent.items():
                self.curves[name].append(sum(recent) / len(recent))
            self._recent.clear()

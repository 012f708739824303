"""The one place that runs ONNX graphs."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

import numpy as np

from framevec._util.errors import ModelError, unknown_name
from framevec._util.onnx import onnxruntime
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Window

Device = Literal["cpu", "cuda"]

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


def check_device(device: str) -> None:
    """Raise unless this onnxruntime can run on the device, "cpu" or "cuda"."""
    if device not in _PROVIDERS:
        raise unknown_name("device", device, _PROVIDERS)
    if _PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise ModelError(
            f"This onnxruntime cannot use {device}. Install onnxruntime-gpu in its place."
        )


def open_graph(graph: bytes, device: str = "cpu") -> onnxruntime.InferenceSession:
    """A session for a serialised ONNX graph, which runs on the calling thread."""
    options = onnxruntime.SessionOptions()
    # One sentence is too little work to share. Bulk input gets a sentence for each core.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=[_PROVIDERS[device]])


class Network:
    """An embedding table, and a graph that reads its rows.

    The layers see one text at a time. Their int8 activations take their scale from the whole input,
    so in a batch an answer would depend on its neighbours.
    """

    def __init__(self, files: ModelFiles, name: str, device: str = "cpu") -> None:
        self._table = files.array(f"{name}-embeddings")
        self._scales = files.array(f"{name}-scales")
        self._session = open_graph(files[f"{name}.onnx"], device)
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, rows: list[list[int]], **others: np.ndarray) -> list[np.ndarray]:
        """The graph's outputs for rows of token ids, and any other inputs by name."""
        ids = np.array(rows)
        others["embedded"] = self._table[ids] * self._scales[ids]
        return self._session.run(None, {name: others[name] for name in self._inputs})

    def read(self, windows: Sequence[Window]) -> list[list[np.ndarray]]:
        """Each window's outputs. The graph loops over them, so the GIL is released only once."""
        if "embedded_sizes" not in self._inputs:  # Format 1 has no such loop.
            return [self([window.ids], units=window.units) for window in windows]
        sizes = [window.units.shape[1] for window in windows]
        vectors, *tag_scores = self(
            [[token for window in windows for token in window.ids]],
            embedded_sizes=np.array([len(window.ids) for window in windows], np.int64),
            units=np.concatenate([window.units for window in windows], axis=1),
            units_sizes=np.array(sizes, np.int64),
        )
        return [
            [vectors[at : at + 1], *(scores[stop - sizes[at] : stop] for scores in tag_scores)]
            for at, stop in enumerate(accumulate(sizes))
        ]

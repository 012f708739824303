"""The one place that runs ONNX graphs."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Literal, get_args

import numpy as np

from framevec._util.errors import ModelError, require_extra, unknown_name
from framevec._util.onnx import onnxruntime
from framevec._util.parallel import CHUNK
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Window

Device = Literal["cpu", "cuda"]


def check_device(device: str) -> None:
    """Raise unless this machine can run a model on the device, "cpu" or "cuda"."""
    if device not in get_args(Device):
        raise unknown_name("device", device, get_args(Device))
    if device == "cuda":
        require_extra("gpu", "torch", "onnx")
        import torch

        if not torch.cuda.is_available():
            raise ModelError(
                f"torch {torch.__version__} finds no CUDA GPU. Install a build of torch for CUDA, "
                "or leave out --device."
            )


def open_graph(graph: bytes) -> onnxruntime.InferenceSession:
    """A session for a serialised ONNX graph, which runs on the calling thread."""
    options = onnxruntime.SessionOptions()
    # One sentence is too little work to share. Bulk input gets a sentence for each core.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Network:
    """An embedding table, and a graph that reads its rows.

    The layers see one text at a time. Their int8 activations take their scale from the whole input,
    so in a batch an answer would depend on its neighbours.
    """

    batch_size = CHUNK

    def __init__(self, files: ModelFiles, name: str) -> None:
        self._table = files.array(f"{name}-embeddings")
        self._scales = files.array(f"{name}-scales")
        self._session = open_graph(files[f"{name}.onnx"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, rows: list[list[int]], **others: np.ndarray) -> list[np.ndarray]:
        """The graph's outputs for rows of token ids, and any other inputs by name."""
        ids = np.array(rows)
        others["embedded"] = self._table.take(ids, axis=0) * self._scales.take(ids, axis=0)
        return self._session.run(None, {name: others[name] for name in self._inputs})

    def read(self, windows: Sequence[Window]) -> list[list[np.ndarray]]:
        """Each window's outputs. The graph loops over them, so the GIL is released only once."""
        if "embedded_sizes" not in self._inputs:  # Format 1 has no such loop.
            return [self([window.ids], units=window.units) for window in windows]
        outputs = self(
            [[token for window in windows for token in window.ids]],
            embedded_sizes=np.array([len(window.ids) for window in windows], np.int64),
            units=np.concatenate([window.units for window in windows], axis=1),
            units_sizes=np.array([window.size for window in windows], np.int64),
        )
        return by_window(outputs, windows)


def by_window(outputs: list[np.ndarray], windows: Sequence[Window]) -> list[list[np.ndarray]]:
    """From a vector for each window and scores for all the units, each window's own."""
    vectors, *tag_scores = outputs
    edges = pairwise(accumulate([window.size for window in windows], initial=0))
    return [
        [vectors[at : at + 1], *[scores[first:stop] for scores in tag_scores]]
        for at, (first, stop) in enumerate(edges)
    ]

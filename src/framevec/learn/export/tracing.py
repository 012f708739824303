"""Torch networks and tables as ONNX graphs and arrays."""

import io
import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

import framevec._util.onnx  # noqa: F401
from framevec.runtime.storage import ModelFiles

# isort: split
# Only now that onnxruntime has started with its telemetry off.
from onnxruntime.quantization import quantize_dynamic

_TABLE_ROWS_AT_ONCE = 16_384


@torch.no_grad()
def put_table(files: ModelFiles, name: str, embeddings: nn.Embedding, int8: bool) -> None:
    """Store an embedding table as rows and a scale for each, in int8 or else in float32."""
    tables, scales = [], []
    for ids in torch.arange(len(embeddings.weight)).split(_TABLE_ROWS_AT_ONCE):
        rows = embeddings(ids)
        scale = rows.abs().amax(1, keepdim=True) / 127 + 1e-12 if int8 else torch.ones(len(ids), 1)
        tables.append((rows / scale).round().to(torch.int8) if int8 else rows)
        scales.append(scale)
    files.put_array(f"{name}-embeddings", torch.cat(tables).numpy())
    files.put_array(f"{name}-scales", torch.cat(scales).numpy())


def traced(network: nn.Module, inputs: dict[str, Tensor], free: dict[str, list[int]]) -> bytes:
    """A network's ONNX graph. `free` lists the axes of each input that may have any size."""
    file = io.BytesIO()
    axes = {name: {axis: f"{name}_{axis}" for axis in places} for name, places in free.items()}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # The torch.export route is at least 7 times slower, and gives an LSTM a fixed length.
        # Tracing is deprecated, so pyproject.toml has an upper bound on torch.
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    return file.getvalue()


def quantized(graph: bytes) -> bytes:
    """int8 weights for the encoder. The heads stay in float, as they are small and decisive."""
    model = onnx.load_from_string(graph)
    heads = [node.name for node in model.graph.node if not node.name.startswith("/encoder/")]
    with tempfile.TemporaryDirectory() as folder, _without_advice():
        target = Path(folder, "int8.onnx")
        quantize_dynamic(
            model,
            target,
            op_types_to_quantize=["MatMul", "Attention", "LSTM"],
            nodes_to_exclude=heads + [f"{name}_MatMul" for name in heads],
            per_channel=True,
            reduce_range=True,  # Full-range weights overflow on processors without VNNI.
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return target.read_bytes()


@contextmanager
def _without_advice() -> Iterator[None]:
    """The quantizer advises through the root logger, which would also give that one a handler."""
    root, handler, mute = logging.getLogger(), logging.NullHandler(), lambda record: False
    root.addHandler(handler)
    root.addFilter(mute)
    try:
        yield
    finally:
        root.removeFilter(mute)
        root.removeHandler(handler)

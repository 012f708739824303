"""The weights in a text reader's ONNX graph, under their names in torch."""

from typing import Any

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor

_MATRICES = {"QAttention": "project.weight", "MatMulInteger": "weight"}
"""By operator, the name of its matrix within the module that it was traced from."""


class SavedGraph:
    """The tensors and attributes of a serialised graph, which is not run."""

    def __init__(self, serialised: bytes) -> None:
        graph = onnx.load_from_string(serialised).graph
        bodies = [each.g for node in graph.node for each in node.attribute if each.HasField("g")]
        self.tensors = {
            _plain(tensor.name): torch.tensor(numpy_helper.to_array(tensor))
            for tensor in graph.initializer
            if tensor.data_location != onnx.TensorProto.EXTERNAL
        }
        self.attributes: dict[str, Any] = {}
        """Such as `num_heads` and `epsilon`, which are the same in every layer."""
        self.matrices: dict[str, tuple[Tensor, Tensor]] = {}
        """Each quantized matrix, as integers [inputs, outputs] and a scale for each output."""
        for node in (node for each in (graph, *bodies) for node in each.node):
            inputs = [*map(_plain, node.input)]
            self.attributes |= {a.name: helper.get_attribute_value(a) for a in node.attribute}
            if node.op_type == "Identity" and inputs[0] in self.tensors:  # Equals are stored once.
                self.tensors[_plain(node.output[0])] = self.tensors[inputs[0]]
            elif node.op_type in _MATRICES:
                name = ".".join([*_plain(node.name).split("/")[1:-1], _MATRICES[node.op_type]])
                stem = inputs[1].removesuffix("_quantized")
                steps = self.tensors[inputs[1]].float() - self.tensors[f"{stem}_zero_point"]
                self.matrices[name] = steps, self.tensors[f"{stem}_scale"]

    @property
    def is_bert(self) -> bool:
        """Whether the encoder is a BERT or RoBERTa, the one kind whose weights can be read."""
        return "encoder.layers.0.project.weight" in self.matrices


def _plain(name: str) -> str:
    return name.removeprefix("each/")

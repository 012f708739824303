"""A graph that reads one window, wrapped so that one call reads several, each on its own."""

from copy import copy

import onnx
from onnx import TensorProto, compose, helper


def mapped(graph: bytes) -> bytes:
    """The inputs come joined along axis 1, with the pieces' sizes, and outputs along axis 0."""
    model = onnx.load_from_string(graph)
    body = compose.add_prefix_graph(model.graph, "each/")
    # Weights inside the loop's body would be copied several times over while it loads.
    weights = [copy(tensor) for tensor in body.initializer]
    body.ClearField("initializer")
    nodes, inputs = [], []
    for given in model.graph.input:
        sizes = helper.make_tensor_value_info(f"{given.name}_sizes", TensorProto.INT64, ["pieces"])
        pieces = [f"{given.name}_pieces"]
        nodes.append(helper.make_node("SplitToSequence", [given.name, sizes.name], pieces, axis=1))
        inputs += [given, sizes]
    names = [f"output_{at}" for at in range(len(body.output))]
    ins, outs = [node.output[0] for node in nodes], [f"{name}_pieces" for name in names]
    nodes.append(helper.make_node("SequenceMap", ins, outs, body=body))
    for pieces_name, name in zip(outs, names, strict=True):
        nodes.append(helper.make_node("ConcatFromSequence", [pieces_name], [name], axis=0))
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
    model.graph.CopyFrom(helper.make_graph(nodes, "mapped", inputs, outputs, weights))
    return model.SerializeToString()

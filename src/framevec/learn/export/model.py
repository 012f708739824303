"""From torch networks to the files that the runtime opens."""

import torch

from framevec.learn.export.mapped_graph import mapped
from framevec.learn.export.tracing import put_table, quantized, traced
from framevec.learn.networks.frames import LstmFrameReader
from framevec.learn.networks.joint import TextReader
from framevec.learn.recipes.base import Recipe
from framevec.runtime.config import TokenizerConfig
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Tokenizer


def export(recipe: Recipe, int8: bool) -> tuple[ModelFiles, dict[str, TokenizerConfig]]:
    """The networks' files, and the settings of each tokenizer among them."""
    recipe.cpu().eval()
    files = ModelFiles()
    tokenizers = {"text": _export_reader(files, "text", recipe.text_reader, int8)}
    if isinstance(reader := recipe.frame_reader, LstmFrameReader):
        inputs = {
            "embedded": reader.embeddings(torch.zeros(3, 4).long()),
            "lengths": torch.tensor([1, 4, 2]),
        }
        files["frame.onnx"] = traced(reader, inputs, {"embedded": [0, 1], "lengths": [0]})
        put_table(files, "frame", reader.embeddings, int8)
        tokenizers["frame"] = reader.tokenizer
    elif reader is not None:
        tokenizers["frame"] = _export_reader(files, "frame", reader.reader, int8)
    if (writer := recipe.writer) is not None:
        files["writer.onnx"] = traced(writer, {"vectors": torch.ones(1, writer.dimensions)}, {})

    for name, tokenizer in tokenizers.items():
        files[f"{name}-tokenizer.json"] = tokenizer.backend.to_str().encode()
    return files, {
        name: {
            "inside_words": tokenizer.inside_words,
            "window": tokenizer.window,
            "marks_capitals": tokenizer.marks_capitals,
        }
        for name, tokenizer in tokenizers.items()
    }


def _export_reader(files: ModelFiles, name: str, reader: TextReader, int8: bool) -> Tokenizer:
    encoder = reader.encoder
    window = reader.tokenizer.windows(reader.tokenizer.split("a short text to trace"))[0]
    embedded = encoder.embeddings(torch.tensor([window.ids]))
    inputs = {"embedded": embedded, "units": torch.from_numpy(window.units)}
    graph = traced(reader, inputs, {"embedded": [1], "units": [1]})
    files[f"{name}.onnx"] = mapped(quantized(graph) if int8 and encoder.gains_from_int8 else graph)
    put_table(files, name, encoder.embeddings, int8)
    return reader.tokenizer

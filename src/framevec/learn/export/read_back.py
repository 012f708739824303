"""From a saved model's files back to the weights of a text reader."""

from collections.abc import Sequence

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.joint import Tagger
from framevec.runtime.encoder import open_tokenizer
from framevec.runtime.storage import ModelFiles

SAME_TABLE = 0.9
"""Training leaves the token embeddings as they are, and `--adapt` moves them but little."""
_QUANTIZED = {"QAttention": "project.weight", "MatMulInteger": "weight"}
"""By operator, the name of its matrix within the module that it was traced from."""


class SavedWeights:
    """The tensors in a model's ONNX graph, under their names in torch. The graph is not run."""

    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        graph = onnx.load_from_string(files["text.onnx"]).graph
        bodies = [each.g for node in graph.node for each in node.attribute if each.HasField("g")]
        self._tensors = {
            _plain(tensor.name): torch.tensor(numpy_helper.to_array(tensor))
            for tensor in graph.initializer
            if tensor.data_location != onnx.TensorProto.EXTERNAL
        }
        self._matrices: dict[str, str] = {}
        for node in (node for each in (graph, *bodies) for node in each.node):
            inputs = [*map(_plain, node.input)]
            if node.op_type == "Identity" and inputs[0] in self._tensors:  # Equals are stored once.
                self._tensors[_plain(node.output[0])] = self._tensors[inputs[0]]
            elif node.op_type in _QUANTIZED:
                module = _plain(node.name).split("/")[1:-1]
                name = ".".join([*module, _QUANTIZED[node.op_type]])
                self._matrices[name] = inputs[1].removesuffix("_quantized")

    @property
    def is_bert(self) -> bool:
        """Whether the encoder is a `Bert`, the one kind whose weights can be read back."""
        return "encoder.layers.0.project.weight" in self._matrices

    @torch.no_grad()
    def load_encoder(self, encoder: Encoder) -> None:
        """Overwrite an encoder's weights. Raises `ValueError` unless they began as these."""
        own = encoder.state_dict(prefix="encoder.")
        table = own.pop("encoder.embeddings.weight")
        saved = {name: self._dequantized(stem) for name, stem in self._matrices.items()}
        saved |= {name: self._tensors[name] for name in own if name in self._tensors}
        if {n: t.shape for n, t in saved.items()} != {n: t.shape for n, t in own.items()}:
            raise ValueError("its layers differ")
        for name, tensor in own.items():
            tensor.copy_(saved[name])

        # The tokens for unknown characters follow the data, so rows are matched by their token.
        before = open_tokenizer(self._files, "text").backend.get_vocab()
        now = encoder.tokenizer.get_vocab()
        shared = [token for token in now if token in before]
        rows = [before[token] for token in shared]
        values = self._files.array("text-embeddings")[rows] * self._files.array("text-scales")[rows]
        places, embeddings = [now[t] for t in shared], torch.from_numpy(values).to(table.device)
        if torch.cosine_similarity(table[places], embeddings).median() < SAME_TABLE:
            raise ValueError("its token embeddings differ")
        table[places] = embeddings

    @torch.no_grad()
    def load_tagger(self, tagger: Tagger, name: str, sources: Sequence[Sequence[int]]) -> None:
        """Give each tag the mean scores of the saved tags in its `sources`.

        A tag with none starts from the traits that it shares with the rest.
        """

        def saved(part: str) -> Tensor:
            return self._tensors[f"{name}.{part}"]

        weights, bias = saved("weights") @ saved("traits"), saved("bias")
        tags = [tag for tag, columns in enumerate(sources) if columns]
        wanted = torch.stack([weights[:, sources[tag]].mean(dim=1) for tag in tags], dim=1)
        tagger.weights.copy_(wanted @ torch.linalg.pinv(tagger.traits[:, tags].cpu()))
        for tag in tags:
            tagger.bias[tag] = bias[[*sources[tag]]].mean()
        for part, table in (("places", tagger.places), ("characters", tagger.characters)):
            rows = saved(f"{part}.weight")  # Up to 0.4.0, capitals had no places of their own.
            table.weight.copy_(rows[torch.arange(table.num_embeddings) % len(rows)])

    def _dequantized(self, stem: str) -> Tensor:
        """Each weight at a random place among those that round to its integer.

        From the middle, the next export would round a short training's small changes away. This
        dither makes that rounding unbiased, and an unchanged weight still gets its old integer.
        """
        steps = self._tensors[f"{stem}_quantized"].float() - self._tensors[f"{stem}_zero_point"]
        sets_scale = steps.abs() == steps.abs().amax(dim=0)
        dither = (torch.rand_like(steps) - 0.5) * ~sets_scale
        return ((steps + dither) * self._tensors[f"{stem}_scale"]).T


def _plain(name: str) -> str:
    return name.removeprefix("each/")

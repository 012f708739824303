"""From a saved model's files back to the weights of a text reader."""

from collections.abc import Sequence

import torch
from torch import Tensor

from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.joint import Tagger
from framevec.runtime.encoder import open_tokenizer
from framevec.runtime.gpu.saved_graph import SavedGraph
from framevec.runtime.storage import ModelFiles

SAME_TABLE = 0.9
"""Training leaves the token embeddings as they are, and `--adapt` moves them but little."""


class SavedWeights:
    """A saved model's weights, for a network that goes on training from them."""

    def __init__(self, files: ModelFiles) -> None:
        self._files, self.graph = files, SavedGraph(files["text.onnx"])

    @torch.no_grad()
    def load_encoder(self, encoder: Encoder) -> None:
        """Overwrite an encoder's weights. Raises `ValueError` unless they began as these."""
        own = encoder.state_dict(prefix="encoder.")
        table = own.pop("encoder.embeddings.weight")
        saved = {name: _dequantized(*parts) for name, parts in self.graph.matrices.items()}
        saved |= {name: self.graph.tensors[name] for name in own if name in self.graph.tensors}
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
            return self.graph.tensors[f"{name}.{part}"]

        weights, bias = saved("weights") @ saved("traits"), saved("bias")
        tags = [tag for tag, columns in enumerate(sources) if columns]
        wanted = torch.stack([weights[:, sources[tag]].mean(dim=1) for tag in tags], dim=1)
        tagger.weights.copy_(wanted @ torch.linalg.pinv(tagger.traits[:, tags].cpu()))
        for tag in tags:
            tagger.bias[tag] = bias[[*sources[tag]]].mean()
        for part, table in (("places", tagger.places), ("characters", tagger.characters)):
            rows = saved(f"{part}.weight")  # Up to 0.4.0, capitals had no places of their own.
            table.weight.copy_(rows[torch.arange(table.num_embeddings) % len(rows)])


def _dequantized(steps: Tensor, scales: Tensor) -> Tensor:
    """Each weight at a random place among those that round to its integer.

    From the middle, the next export would round a short training's small changes away. This
    dither makes that rounding unbiased, and an unchanged weight still gets its old integer.
    """
    sets_scale = steps.abs() == steps.abs().amax(dim=0)
    dither = (torch.rand_like(steps) - 0.5) * ~sets_scale
    return ((steps + dither) * scales).T

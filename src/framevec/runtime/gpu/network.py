"""The text reader over padded batches, in half precision."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from framevec._util.errors import ModelError
from framevec.runtime.config import ModelConfig
from framevec.runtime.gpu.saved_graph import SavedGraph
from framevec.runtime.network import by_window
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import SHARED_TOKEN_GAIN, Window


class TorchNetwork:
    """Reads what `Network` reads, from the same files. The heads stay in float32."""

    batch_size = 256

    def __init__(self, files: ModelFiles, device: str) -> None:
        graph = SavedGraph(files["text.onnx"])
        if not (graph.is_bert and ModelConfig.open(files).finds_spans):
            raise ModelError(
                "A GPU runs models of the default recipe with a BERT or RoBERTa encoder, and no "
                "compact ones. Leave out --device."
            )
        table = files.array("text-embeddings") * files.array("text-scales")
        weights = {name: t for name, t in graph.tensors.items() if t.is_floating_point()}
        weights |= {name: (steps * scales).T for name, (steps, scales) in graph.matrices.items()}
        weights["encoder.embeddings"] = torch.from_numpy(table)
        self._weights = {
            name: tensor.to(device, torch.half if name.startswith("encoder.") else torch.float)
            for name, tensor in weights.items()
        }
        self._device = device
        self._heads, self._epsilon = graph.attributes["num_heads"], graph.attributes["epsilon"]
        self._layers = [n.removesuffix(".merge.weight") for n in graph.matrices if ".merge." in n]
        self._taggers = [name for name in ("tagger", "request_tagger") if f"{name}.bias" in weights]

    @torch.inference_mode()
    def read(self, windows: Sequence[Window]) -> list[list[np.ndarray]]:
        """Each window's outputs."""
        lengths = np.array([len(window.ids) for window in windows])
        is_token = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(is_token.shape, np.int64)
        ids[is_token] = [token for window in windows for token in window.ids]
        units = np.concatenate([window.units for window in windows], axis=1)
        units[0] += np.repeat(np.arange(len(ids)) * lengths.max(), [w.size for w in windows])
        padded, mask, at = (torch.from_numpy(a).to(self._device) for a in (ids, is_token, units))
        states = self._encode(padded, mask[:, None, None]).float()
        outputs = [(states * mask[..., None]).sum(dim=1)]
        outputs += [self._tag(name, states.flatten(0, 1), at) for name in self._taggers]
        return by_window([output.cpu().numpy() for output in outputs], windows)

    def _encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[windows, tokens] -> [windows, tokens, width]"""
        weights = self._weights

        def linear(name: str, states: Tensor) -> Tensor:
            return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])

        def norm(name: str, states: Tensor) -> Tensor:
            scale, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
            return functional.layer_norm(states, scale.shape, scale, shift, self._epsilon)

        states = weights["encoder.embeddings"][ids] + weights["encoder.positions"][: ids.shape[1]]
        states = norm("encoder.norm", states)
        for layer in self._layers:
            projected = linear(f"{layer}.project", states).unflatten(2, (3, self._heads, -1))
            query, key, value = projected.permute(2, 0, 3, 1, 4)
            mixed = functional.scaled_dot_product_attention(query, key, value, mask)
            mixed = linear(f"{layer}.merge", mixed.transpose(1, 2).flatten(2))
            states = norm(f"{layer}.attention_norm", mixed + states)
            inner = functional.gelu(linear(f"{layer}.expand", states))
            states = norm(f"{layer}.output_norm", linear(f"{layer}.contract", inner) + states)
        return states

    def _tag(self, tagger: str, states: Tensor, units: Tensor) -> Tensor:
        """[tokens, width] -> [units, tags]"""
        parts = "places.weight", "characters.weight", "weights", "traits", "bias"
        places, characters, weights, traits, bias = (self._weights[f"{tagger}.{p}"] for p in parts)
        own = SHARED_TOKEN_GAIN * (places[units[1]] + characters[units[2] % len(characters)])
        return torch.addmm(bias, states[units[0]] + own, weights @ traits).log_softmax(dim=1)

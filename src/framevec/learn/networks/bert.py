"""The BERT architecture (Devlin et al. 2019), which the default encoders share.

It is written out here because that lets it train without padding, start without importing
transformers, and export each attention block as one fused operator.
"""

from collections.abc import Mapping
from typing import Any

import tokenizers
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packed_batch import PackedBatch
from framevec.learn.networks.packing import Packing

TOP_GAIN, BOTTOM_GAIN = 1.5, 0.4
"""The usual rate is multiplied by these in the last layer and in the positions."""

_ROBERTAS = {"roberta", "xlm-roberta", "camembert"}
_LAYER_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


def is_bert(config: Mapping[str, Any]) -> bool:
    """Whether `Bert` computes the network that a config of transformers describes."""
    return (
        config.get("model_type") in {"bert", *_ROBERTAS}
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and "auto_map" not in config
    )


class Bert(Encoder):
    """BERT or RoBERTa, from a config and weights in the format of transformers."""

    pads = False
    frozen = 0

    def __init__(
        self,
        config: Mapping[str, Any],
        checkpoint: Mapping[str, Tensor],
        tokenizer: tokenizers.Tokenizer,
    ) -> None:
        super().__init__()
        weights = {_plain_name(name): tensor.float() for name, tensor in checkpoint.items()}
        epsilon = config.get("layer_norm_eps", 1e-12)
        skipped = config.get("pad_token_id", 1) + 1 if config["model_type"] in _ROBERTAS else 0
        positions = weights["position_embeddings.weight"][skipped : skipped + self.window]
        self.tokenizer = tokenizer
        self.window, self.width = positions.shape
        self.embeddings = nn.Embedding.from_pretrained(weights["word_embeddings.weight"])
        self.positions = nn.Parameter(positions + weights["token_type_embeddings.weight"][0])
        self.norm = nn.LayerNorm(self.width, epsilon)
        self.norm.load_state_dict({k: weights[f"LayerNorm.{k}"] for k in ("weight", "bias")})
        self.layers = nn.ModuleList()
        for depth in range(config["num_hidden_layers"]):
            heads, inner = config["num_attention_heads"], config["intermediate_size"]
            layer = _Layer(self.width, heads, inner, epsilon)
            layer.load_state_dict(_layer_weights(weights, f"layer.{depth}"))
            self.layers.append(layer)

    def rates(self) -> dict[nn.Parameter, float]:
        """Layer-wise learning rate decay (Howard and Ruder 2018): lower layers change less."""
        depths = {p: at for at, layer in enumerate(self.layers, 1) for p in layer.parameters()}
        ratio, top = TOP_GAIN / BOTTOM_GAIN, len(self.layers)
        return {
            parameter: rate * BOTTOM_GAIN * ratio ** (depths.get(parameter, 0) / top)
            for parameter, rate in super().rates().items()
        }

    def freeze_all_but(self, count: int) -> None:
        self.frozen = max(len(self.layers) - count, 0)
        if self.frozen:
            self.requires_grad_(False)
            self.layers[self.frozen :].requires_grad_(True)

    def through_frozen(self, embedded: Tensor, packing: Packing) -> Tensor:
        return self._read(embedded, packing, 0, self.frozen) if self.frozen else embedded

    def forward(self, embedded: Tensor, packing: Packing | None) -> Tensor:
        return self._read(embedded, packing, self.frozen if packing else 0, len(self.layers))

    def _read(self, states: Tensor, packing: Packing | None, first: int, stop: int) -> Tensor:
        """The states after the layers from `first` up to `stop`."""
        if first == 0:
            places = packing.positions if packing else slice(states.shape[1])
            states = self.norm(states + self.positions[places])
        packed = PackedBatch(packing) if packing else None
        states = packed.put(states) if packed else states
        for layer in [*self.layers][first:stop]:
            states = layer(states, packed and packed.attention_mask)
        return packed.take(states) if packed else states


class _Layer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, epsilon: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)  # query, key, value
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.expand = nn.Linear(width, inner)
        self.contract = nn.Linear(inner, width)
        self.output_norm = nn.LayerNorm(width, epsilon)

    def forward(self, states: Tensor, attention_mask: Tensor | None) -> Tensor:
        if attention_mask is None:
            weight, bias = self.project.weight.T, self.project.bias
            mixed = _FusedAttention.apply(states, weight, bias, self.heads)
        else:
            mixed = _attend(self.project(states), self.heads, attention_mask)
        states = self.attention_norm(self.merge(mixed) + states)
        return self.output_norm(self.contract(functional.gelu(self.expand(states))) + states)


def _attend(projected: Tensor, heads: int, attention_mask: Tensor | None = None) -> Tensor:
    """[rows, tokens, 3 * width] -> [rows, tokens, width]"""
    query, key, value = projected.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    # At these lengths, plain products are several times faster than torch's attention kernel.
    scores = query @ key.mT * query.shape[3] ** -0.5
    if attention_mask is not None:
        scores = scores + attention_mask.to(scores.dtype)
    return (scores.softmax(dim=3) @ value).transpose(1, 2).flatten(2)


class _FusedAttention(torch.autograd.Function):
    """Projection and attention, exported as ONNX Runtime's one operator for both."""

    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor, bias: Tensor, heads: int) -> Tensor:
        return _attend(states @ weight + bias, heads)

    @staticmethod
    def symbolic(graph: Any, states: Any, weight: Any, bias: Any, heads: int) -> Any:
        fused = graph.op("com.microsoft::Attention", states, weight, bias, num_heads_i=heads)
        return fused.setType(states.type())


def _plain_name(name: str) -> str:
    for prefix in ("bert.", "roberta.", "embeddings.", "encoder."):
        name = name.removeprefix(prefix)
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


def _layer_weights(weights: Mapping[str, Tensor], layer: str) -> dict[str, Tensor]:
    def joined(kind: str) -> Tensor:
        names = ("query", "key", "value")
        return torch.cat([weights[f"{layer}.attention.self.{name}.{kind}"] for name in names])

    return {"project.weight": joined("weight"), "project.bias": joined("bias")} | {
        f"{ours}.{kind}": weights[f"{layer}.{theirs}.{kind}"]
        for ours, theirs in _LAYER_NAMES.items()
        for kind in ("weight", "bias")
    }

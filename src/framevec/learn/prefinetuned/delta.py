"""A change to an encoder's weights, in about one bit a weight.

Of each matrix, only the signs of the largest changes are kept, with one size for each row.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.joint import Tagger, TextReader

FOLDER = Path(__file__).parent
SAME_BASE = 0.98
"""The cosine between two `fingerprint`s from which one encoder is the other, or adapted from it."""

_REQUESTS = "requests."


def fingerprint(weights: Mapping[str, Tensor]) -> Tensor:
    """A few weights of each matrix in the layers."""
    rows = [each[0, :32] for name, each in weights.items() if _is_matrix(name, each)]
    return torch.cat([torch.zeros(0), *rows])


def _is_matrix(name: str, tensor: Tensor) -> bool:
    return name.startswith("layers.") and tensor.dim() == 2


@dataclass(frozen=True)
class Delta:
    arrays: Mapping[str, np.ndarray]

    @classmethod
    def between(
        cls, before: Mapping[str, Tensor], after: Encoder, requests: Tagger, density: float
    ) -> Delta:
        """`density` is the share of each matrix's changes that is kept.

        What is left out shortens the change, and that too is wanted: a part of the way to the
        trained weights keeps more of what the encoder knew (Wortsman et al. 2022).
        """
        arrays = {"fingerprint": fingerprint(before).numpy()}
        arrays |= {_REQUESTS + name: each.numpy() for name, each in requests.state_dict().items()}
        for name, parameter in after.named_parameters():
            change = parameter.detach() - before[name]
            if _is_matrix(name, change):
                sizes = change.abs()
                kept = sizes > sizes.quantile(1 - density, dim=1, keepdim=True)
                arrays[f"{name}.kept"] = np.packbits(kept.numpy())
                arrays[f"{name}.signs"] = np.packbits((change[kept] > 0).numpy())
                arrays[name] = ((sizes * kept).sum(dim=1) / kept.sum(dim=1)).half().numpy()
            elif change.dim() == 1:
                arrays[name] = change.half().numpy()
        return cls(arrays)

    @classmethod
    def of(cls, encoder: Encoder) -> Delta | None:
        """The one that was made for this encoder, whatever its name or folder, if there is any."""
        own = fingerprint(encoder.state_dict())
        for file in sorted(FOLDER.glob("*.npz")):
            with np.load(file) as arrays:
                base = torch.from_numpy(arrays["fingerprint"])
                if base.shape == own.shape and torch.cosine_similarity(base, own, 0) > SAME_BASE:
                    return cls(dict(arrays))
        return None

    def save(self, file: Path) -> None:
        np.savez_compressed(file, allow_pickle=False, **self.arrays)

    def add_to(self, reader: TextReader) -> None:
        """Change its encoder, and give its tagger of requests the weights that go with that."""
        for name, parameter in reader.encoder.named_parameters():
            if (change := self.arrays.get(name)) is None:
                continue
            if _is_matrix(name, parameter):
                kept = np.unpackbits(self.arrays[f"{name}.kept"], count=parameter.numel())
                rises = np.unpackbits(self.arrays[f"{name}.signs"], count=np.count_nonzero(kept))
                signs = np.zeros(len(kept), np.float32)
                signs[kept > 0] = np.where(rises, 1, -1)
                change = signs.reshape(parameter.shape) * change[:, None]
            parameter.data += torch.from_numpy(change).to(parameter.device)
        if (tagger := reader.request_tagger) is not None:
            names = tagger.state_dict()
            tagger.load_state_dict({n: torch.from_numpy(self.arrays[_REQUESTS + n]) for n in names})

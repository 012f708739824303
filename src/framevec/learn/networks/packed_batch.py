"""A batch as rows of one length that hold several sentences each, for attention."""

import torch
from torch import Tensor

from framevec.learn.networks.packing import Packing

MIN_LENGTH = 32


class PackedBatch:
    """Sentences put into rows by first-fit decreasing.

    Rows are a multiple of 8 long, because each new shape costs a compiled kernel.
    """

    def __init__(self, packing: Packing) -> None:
        lengths, device = packing.lengths.tolist(), packing.lengths.device
        length = max(MIN_LENGTH, -(-max(lengths) // 8) * 8)
        filled: list[int] = []
        starts = [0] * len(lengths)
        for sentence in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
            room = length - lengths[sentence]
            row = next((row for row, used in enumerate(filled) if used <= room), len(filled))
            if row == len(filled):
                filled.append(0)
            starts[sentence] = row * length + filled[row]
            filled[row] += lengths[sentence]

        token_starts = torch.tensor(starts, device=device).repeat_interleave(packing.lengths)
        self._places = token_starts + packing.positions
        self._shape = len(filled), length
        owners = self.put(token_starts[None, :, None] + 1)
        self.attention_mask = ((owners != owners.mT) * -1e4)[:, None]
        """Added to attention's scores, it keeps each sentence to itself."""

    def put(self, row: Tensor) -> Tensor:
        """[1, tokens, width] -> [rows, length, width]"""
        empty = row.new_zeros(self._shape[0] * self._shape[1], row.shape[2])
        return empty.index_copy(0, self._places, row[0]).unflatten(0, self._shape)

    def take(self, rows: Tensor) -> Tensor:
        """[rows, length, width] -> [1, tokens, width]"""
        return rows.flatten(0, 1).index_select(0, self._places)[None]

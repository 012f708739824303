"""Sequence packing: a batch as one long row of tokens, so that no work is spent on padding."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import TypeVar

import torch
from torch import Tensor, nn

Row = TypeVar("Row", bound=Sized)

TOKENS_AT_ONCE = 2048


class Packing:
    """Where each sentence lies in the row. A network that is given none reads one sentence."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.lengths = torch.tensor(lengths, device=device)
        self.starts = self.lengths.cumsum(0) - self.lengths
        columns = torch.arange(max(lengths), device=device)
        self.mask = columns < self.lengths[:, None]  # [sentences, longest]
        self._to_padded = ((self.starts[:, None] + columns) * self.mask).flatten()
        self._from_padded = self.mask.flatten().nonzero()[:, 0]
        self.positions = self._from_padded % len(columns)
        last_tokens = (self.starts + self.lengths - 1).repeat_interleave(self.lengths)
        self.mirror = last_tokens - self.positions

    def pad(self, row: Tensor) -> Tensor:
        """[1, tokens, width] -> [sentences, longest, width]. The padding holds any values."""
        return row[0].index_select(0, self._to_padded).unflatten(0, self.mask.shape)

    def unpad(self, padded: Tensor) -> Tensor:
        """[sentences, longest, width] -> [1, tokens, width]"""
        return padded.flatten(0, 1).index_select(0, self._from_padded)[None]

    def sums(self, row: Tensor) -> Tensor:
        """[1, tokens, width] -> [sentences, width]"""
        return (self.pad(row) * self.mask[..., None]).sum(dim=1)


def in_batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """The rows in order, in batches whose size is bounded even when they are padded."""
    batch: list[Row] = []
    longest = 0
    for row in rows:
        if batch and (len(batch) + 1) * max(longest, len(row)) > TOKENS_AT_ONCE:
            yield batch
            batch, longest = [], 0
        batch.append(row)
        longest = max(longest, len(row))
    if batch:
        yield batch


class LstmLayer(nn.LSTM):
    """From [sentences, tokens, inputs] to the state after each token."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__(inputs, hidden, batch_first=True)

    def forward(self, padded: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(padded)[0]


Direction = Callable[[Tensor], Tensor]
"""Reads [sentences, tokens, width] from left to right."""


def both_ways(
    forwards: Direction, backwards: Direction, row: Tensor, packing: Packing | None
) -> tuple[Tensor, Tensor]:
    """Each token's state after reading its sentence from the left, and from the right."""

    def read(direction: Direction, row: Tensor) -> Tensor:
        return direction(row) if packing is None else packing.unpad(direction(packing.pad(row)))

    def mirrored(row: Tensor) -> Tensor:
        # Each sentence turns in its own place, so the padding still comes last.
        return row.flip(1) if packing is None else row.index_select(1, packing.mirror)

    return read(forwards, row), mirrored(read(backwards, mirrored(row)))

"""Contextual word vectors, from a network that reads the whole sentence."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import tokenizers

from framevec._util.parallel import in_chunks
from framevec.data import DataError, ModelError
from framevec.runtime.network import Network
from framevec.runtime.storage import ModelFiles
from framevec.runtime.tokenizer import Tokenizer
from framevec.words.embeddings import Use


class ContextReader(ABC):
    """Maps a word in a text to its tokens, and those to a network's states."""

    def __init__(self, tokenizer: tokenizers.Tokenizer, window: int, nbytes: int) -> None:
        self.tokenizer = Tokenizer(tokenizer).backend  # Set up as the runtime sets it up.
        self.window = window
        self.nbytes = nbytes

    @abstractmethod
    def states(self, rows: Sequence[list[int]]) -> Iterable[np.ndarray]:
        """[tokens, width] for each row of tokens."""

    @abstractmethod
    def inputs(self, ids: list[int]) -> np.ndarray:
        """[tokens, dim]: the input layer, which knows nothing of the context."""

    def compose(self, word: str) -> np.ndarray | None:
        """Any word's vector out of context."""
        ids, own = self._tokens(Use(f" {word}", 1, len(word) + 1))
        return self.inputs(ids)[own].mean(axis=0) if own else None

    def read(self, uses: Sequence[Use]) -> Iterator[np.ndarray]:
        """The mean state of each word's tokens."""
        rows = [self._tokens(use) for use in uses]
        for (text, start, end), (_, own) in zip(uses, rows, strict=True):
            if not own:
                raise DataError(f"These vectors do not read {text[start:end]!r} as a word.")
        for (_, own), states in zip(rows, self.states([ids for ids, _ in rows]), strict=True):
            yield states[own].mean(axis=0)

    def _tokens(self, use: Use) -> tuple[list[int], list[int]]:
        """As many tokens around the word as fit the window, and the places of its own."""
        encoding = self.tokenizer.encode(use.text.encode(errors="replace").decode())
        inner = [at for at, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
        ids, offsets = encoding.ids, encoding.offsets
        own = [at for at in inner if offsets[at][0] < use.end and offsets[at][1] > use.start]
        if not own:
            return [], []
        opening, closing = ids[: inner[0]], ids[inner[-1] + 1 :]
        room = self.window - len(opening) - len(closing)
        first = max(min(own[0] - room // 2, inner[-1] + 1 - room), inner[0])
        stop = min(first + room, inner[-1] + 1)
        kept = [at - first + len(opening) for at in own if at < stop]
        return opening + ids[first:stop] + closing, kept


class SavedContext(ContextReader):
    """A network of ours, run as its ONNX export, and the weights that training can go on from."""

    def __init__(self, files: Mapping[str, Any], window: int, spelled: bool) -> None:
        self.files = files
        """The content of each file as bytes or a memory map."""
        self.spelled = spelled
        """Whether the input layer is the graph's second output rather than the table."""
        self._needed = [name for name in files if name.startswith("context")]
        tokenizer = tokenizers.Tokenizer.from_buffer(bytes(files["tokenizer.json"]))
        super().__init__(tokenizer, window, sum(len(files[name]) for name in self._needed))

    def states(self, rows: Sequence[list[int]]) -> Iterable[np.ndarray]:
        network = self._network
        return in_chunks(lambda chunk: [network([ids])[0][0] for ids in chunk], rows)

    def inputs(self, ids: list[int]) -> np.ndarray:
        if self.spelled:
            return self._network([ids])[1][0]
        table, scales = map(self._parts.array, ("context-embeddings", "context-scales"))
        return table[ids] * scales[ids]

    @cached_property
    def _parts(self) -> ModelFiles:
        return ModelFiles({name: bytes(self.files[name]) for name in self._needed})

    @cached_property
    def _network(self) -> Network:
        try:
            return Network(self._parts, "context")
        except Exception as error:  # ONNX Runtime's errors have no other base.
            raise ModelError("The vectors' network is damaged. Copy them again.") from error

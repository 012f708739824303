"""Continuing an encoder on the user's text, or starting a small one."""

import logging
import math
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers

from framevec._util.progress import Progress
from framevec.data import DataError, Example
from framevec.learn.encoders import SAMPLE, default_reader
from framevec.learn.lm.checkpoints import Run, fingerprint
from framevec.learn.lm.contexts import encoder_vectors, saved_encoder
from framevec.learn.lm.masked import Batch, MaskedLanguageModel
from framevec.learn.loop import Loop, best_device
from framevec.learn.networks.lstm import learn_subwords
from framevec.learn.networks.pretrained import FILES, Checkpoint, quiet_transformers
from framevec.runtime.tokenizer import WINDOW, Tokenizer
from framevec.words.io.text import lines_of, sentences
from framevec.words.scratch import Scratch
from framevec.words.settings import SCRATCH, Settings
from framevec.words.vectors import WordVectors

log = logging.getLogger(__name__)

BATCH = 32
FEWEST_SENTENCES = 100
FEWEST_FROM_SCRATCH = 1000
_LONGEST = 250
"""Characters. A longer sentence is read in parts."""
_SORTED_BATCHES = 32
_NEW_RATE = 1e-3
_BASE_RATE = 1e-4
"""For an encoder 384 wide. A wider one moves more slowly."""
_HEAD_START = 0.2
"""The share of the steps in which a new head learns alone, so that it cannot harm the rest."""
_SMALL_LAYERS, _SMALL_VOCABULARY, _HEAD_WIDTH = 4, 8000, 64


class Sentences:
    """A text's sentences in order, kept on disk."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.content = Scratch(np.uint8)
        self._starts = array("q", [0])
        for line in lines:
            parts = [
                part.encode(errors="replace")
                for sentence in sentences(line)
                for part in _parts(sentence)
            ]
            self.content.append(np.frombuffer(b"".join(parts), np.uint8))
            for part in parts:
                self._starts.append(self._starts[-1] + len(part))
        self.sizes = np.diff(self._starts)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, place: int) -> str:
        return self.content[self._starts[place] : self._starts[place + 1]].tobytes().decode()

    def sample(self, size: int) -> list[str]:
        return [self[place] for place in range(0, len(self), len(self) // size + 1)]


def _parts(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > _LONGEST:
        space = sentence.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
        stop = space if space > 0 else start + _LONGEST
        yield sentence[start:stop]
        start = stop
    yield sentence[start:]


class Batches:
    """The batch of any step. Sentences of like length go together, to save padding."""

    def __init__(self, text: Sentences, settings: Settings, head_start: float) -> None:
        self._text, self._settings = text, settings
        self._per_epoch = math.ceil(len(text) / BATCH)
        self.steps = settings.epochs * self._per_epoch
        self._body_from = head_start * self.steps
        self._epoch = lru_cache(1)(self._shuffled)

    def __call__(self, step: int) -> Batch:
        epoch, place = divmod(step, self._per_epoch)
        firsts, heads_only = self._epoch(epoch)[place], step < self._body_from
        if not self._settings.next_sentence:
            return Batch([self._text[first] for first in firsts], None, heads_only)
        rng = np.random.default_rng([self._settings.seed, epoch, place])
        others = rng.integers(len(self._text), size=len(firsts))
        follow = (rng.random(len(firsts)) < 0.5) & (firsts + 1 < len(self._text))
        seconds = np.where(follow, firsts + 1, others)
        pairs = [(self._text[a], self._text[b]) for a, b in zip(firsts, seconds, strict=True)]
        return Batch(pairs, (seconds == firsts + 1).tolist(), heads_only)

    def _shuffled(self, epoch: int) -> list[np.ndarray]:
        rng = np.random.default_rng([self._settings.seed, epoch])
        order = rng.permutation(len(self._text))
        pools = np.arange(len(order)) // (BATCH * _SORTED_BATCHES)
        order = order[np.lexsort((self._text.sizes[order], pools))]
        return [order[at * BATCH :][:BATCH] for at in rng.permutation(self._per_epoch)]


def train_bert(
    paths: Sequence[Path], settings: Settings, run: Run, progress: Progress
) -> WordVectors:
    with pretrained_on(lines_of(paths), settings, run, progress) as (folder, training):
        files = {name: (folder / name).read_bytes() for name in FILES}
        encoder = Checkpoint(str(folder)).encoder()
        return encoder_vectors(encoder, saved_encoder(encoder, files), training)


@contextmanager
def pretrained_on(
    lines: Iterable[str], settings: Settings, run: Run, progress: Progress
) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A temporary folder with the trained encoder, and the record of its training."""
    text, anew = Sentences(lines), settings.base == SCRATCH
    if len(text) < (fewest := FEWEST_FROM_SCRATCH if anew else FEWEST_SENTENCES):
        raise DataError(
            f"The text is too small to train an encoder on: it has {len(text):,} sentences, and "
            f"that takes at least {fewest:,}."
        )
    base = settings.base or default_reader([Example(each, None) for each in text.sample(SAMPLE)])
    if anew:
        (model, tokenizer), new, revision = _small_bert(text, settings.dim), set[str](), None
        rate, to_see, most_epochs = _NEW_RATE, 600_000, 40
    else:
        checkpoint = Checkpoint(base)
        model, new = checkpoint.transformers_model("AutoModelForMaskedLM")
        tokenizer, revision = checkpoint.tokenizer(), checkpoint.revision
        model.get_input_embeddings().requires_grad_(False)
        rate, to_see, most_epochs = _BASE_RATE * min(384 / model.config.hidden_size, 1), 20_000, 5
    epochs = settings.epochs or min(max(round(to_see / len(text)), 1), most_epochs)
    chosen = {"epochs": epochs, "rate": settings.rate or rate, "dim": model.config.hidden_size}
    settings = replace(settings, base=base, **chosen)

    tokenizer = Tokenizer(tokenizer).backend  # Set up as the runtime sets it up.
    tokenizer_file = tokenizer.to_str()
    tokenizer.enable_truncation(min(WINDOW, model.config.max_position_embeddings - 2))
    # Kept in the config, because a second run finds a head and could not tell otherwise.
    model.config.anchored = anchored = bool(new) or getattr(model.config, "anchored", False)
    network = MaskedLanguageModel(model, tokenizer, anchored).to(best_device())
    batches = Batches(text, settings, _HEAD_START if new else 0)
    loop = Loop(network, _groups(network, new, settings.rate), batches.steps, progress)
    run.train(loop, batches, batches.steps, settings, fingerprint(text.content.blocks(1 << 20)))
    with tempfile.TemporaryDirectory() as folder, quiet_transformers():
        model.cpu().save_pretrained(folder)
        Path(folder, "tokenizer.json").write_text(tokenizer_file, encoding="utf-8")
        yield (
            Path(folder),
            asdict(settings) | {"revision": revision, "losses": loop.curves["words"]},
        )


def _groups(network: MaskedLanguageModel, new: set[str], rate: float) -> list[dict[str, Any]]:
    weights = {name: held for name, held in network.model.named_parameters() if held.requires_grad}
    heads = [*network.next_sentence.parameters(), *(weights[n] for n in weights if n in new)]
    body = [weights[name] for name in weights if name not in new]
    return [{"params": body, "lr": rate}, {"params": heads, "lr": _NEW_RATE}]


def _small_bert(text: Sentences, dim: int) -> tuple[Any, tokenizers.Tokenizer]:
    from transformers import BertConfig, BertForMaskedLM

    tokenizer = learn_subwords(text.sample(200_000), _SMALL_VOCABULARY, "[MASK]")
    sizes: dict[str, Any] = {
        "vocab_size": tokenizer.get_vocab_size(),
        "hidden_size": dim,
        "num_hidden_layers": _SMALL_LAYERS,
        "num_attention_heads": math.gcd(dim, max(dim // _HEAD_WIDTH, 1)),
        "intermediate_size": 4 * dim,
        "max_position_embeddings": WINDOW + 2,
        "hidden_dropout_prob": 0.0,
        "attention_probs_dropout_prob": 0.0,
        "pad_token_id": None,
    }
    return BertForMaskedLM(BertConfig(**sizes)), tokenizer

"""Training ELMo as two language models that share their words and their softmax."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import tokenizers
import torch
from torch import Tensor, nn

from framevec._util.progress import Progress
from framevec.data import DataError
from framevec.learn.lm.checkpoints import Run, fingerprint
from framevec.learn.lm.contexts import saved_elmo
from framevec.learn.lm.elmo import LONGEST_WORD, Elmo
from framevec.learn.lm.sampled_softmax import SampledSoftmax
from framevec.learn.lm.word_tokens import EDGE, MARKS, byte_tokenizer
from framevec.learn.loop import Loop, best_device, mixed_precision
from framevec.learn.networks.packing import TOKENS_AT_ONCE, Packing, both_ways, in_batches
from framevec.words.corpus import BLOCK, Corpus
from framevec.words.encoding import LINE_END
from framevec.words.io.text import lines_of
from framevec.words.settings import Settings
from framevec.words.tokens import Tokenizer
from framevec.words.vectors import WordVectors

log = logging.getLogger(__name__)

BPTT_LENGTH = 48
"""Words in a sequence, for truncated backpropagation through time."""
BATCH = 32
"""Sequences in a batch."""
_LENGTH_GROUPS = 3
MIN_WORDS = 10_000
_WORDS_TO_SEE = 15_000_000
_MAX_EPOCHS = 10
_DROPOUT = 0.2
"""For a run of over two epochs, which could otherwise learn its text by heart."""


def train_elmo(
    paths: Sequence[Path],
    settings: Settings,
    tokenizer: Tokenizer,
    held_out: Path | None,
    run: Run,
    progress: Progress,
) -> WordVectors:
    """Train on text files, and report the perplexity on `held_out` if it is given."""

    def held_out_lines() -> Iterator[list[str]]:
        return filter(None, map(tokenizer, lines_of([held_out] if held_out else [])))

    tested = sum(1 for _ in held_out_lines())
    if held_out and not tested:
        raise DataError(f"{held_out} holds no words.")
    corpus = Corpus.read(paths, 1, tokenizer, progress)  # A rare word is still read, as letters.
    size, known = int(corpus.counts.sum()), int((corpus.counts >= settings.min_count).sum())
    if size < MIN_WORDS or known < 2:
        raise DataError(
            f"The text is too small for ELMo: it has {size:,} words, and {known:,} distinct ones "
            f"that occur {settings.min_count} times. It takes at least {MIN_WORDS:,}, and "
            "millions to be useful. With little text, continue an encoder: --method bert."
        )
    epochs = settings.epochs or min(max(round(_WORDS_TO_SEE / size), 1), _MAX_EPOCHS)
    settings = replace(settings, epochs=epochs)
    elmo = Elmo(byte_tokenizer(tokenizer), settings.dim, _DROPOUT * (epochs > 2))
    models = LanguageModels(elmo, corpus, known).to(best_device())
    batches = BpttBatches(corpus, settings.seed)
    steps = epochs * batches.steps_per_epoch
    loop = Loop(models, [{"params": list(elmo.parameters()), "lr": settings.rate}], steps, progress)
    text = fingerprint([" ".join(corpus.words).encode()], corpus.ids.blocks(BLOCK))
    run.train(loop, batches, steps, settings, text)

    def reported() -> Iterator[list[str]]:
        for done, line in enumerate(held_out_lines(), 1):
            progress("Scoring the held-out text", done, tested)
            yield line

    training = asdict(settings) | {"losses": loop.curves["words"]}
    if held_out:
        training["perplexity"] = found = models.perplexities(reported())
        log.info("Held-out perplexity: %(forward).1f forward, %(backward).1f backward.", found)
    matrix = models.word_vectors()
    return WordVectors(models.words, matrix, None, tokenizer, training, context=saved_elmo(elmo))


def spellings(words: Sequence[str], tokenizer: tokenizers.Tokenizer) -> Tensor:
    """[words + 1, bytes] tokens, padded with zeros. The last row is the edge, for LINE_END."""
    table = np.zeros((len(words) + 1, LONGEST_WORD), np.int16)
    table[LINE_END, 0] = MARKS.index(EDGE)
    to_bytes = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    for row, word in zip(table, words, strict=False):
        ((letters, _),) = to_bytes.pre_tokenize_str(word[:LONGEST_WORD])
        ids = [token.id for token in tokenizer.model.tokenize(letters[:LONGEST_WORD])]
        row[: len(ids)] = ids
    return torch.from_numpy(table)


class LanguageModels(nn.Module):
    """Reads every word by its spelling, and predicts the `known` commonest, "rare" or "edge"."""

    def __init__(self, elmo: Elmo, corpus: Corpus, known: int) -> None:
        super().__init__()
        self.elmo = elmo
        self.known = known
        self.words = corpus.words[:known]
        self.spellings = spellings(corpus.words, elmo.tokenizer)
        lines = len(corpus.ids) - corpus.counts.sum()
        counts = np.append(corpus.counts[:known], [corpus.counts[known:].sum(), lines])
        self.softmax = SampledSoftmax(counts, elmo.dim)

    def forward(self, sequences: Tensor) -> dict[str, Tensor]:
        """The loss of both directions on [sequences, words] ids."""
        with mixed_precision(self):
            before, after = self.expectations(sequences)
            states = torch.cat([before, after]).flatten(0, 1)
            targets = torch.cat([sequences[:, 1:], sequences[:, :-1]]).flatten()
            return {"words": self.softmax(states, self._classes(targets))}

    def expectations(self, sequences: Tensor) -> tuple[Tensor, Tensor]:
        """The states that predict each word but the first, and each word but the last."""
        distinct, places = sequences.unique(return_inverse=True)
        spelled = self.spell(self.spellings[distinct])
        spelled = spelled.index_select(0, places.flatten().to(spelled.device))
        spelled = spelled.unflatten(0, sequences.shape)
        before = self.elmo.forwards(spelled[:, :-1])
        after = self.elmo.backwards(spelled[:, 1:].flip(1)).flip(1)
        return before[..., -self.elmo.dim :], after[..., -self.elmo.dim :]

    def spell(self, spellings: Tensor) -> Tensor:
        """The words' vectors. Words of like length go together, to save padding."""
        spellings = spellings.to(self.softmax.rows.device).long()
        lengths, order = spellings.count_nonzero(dim=1).sort(stable=True)
        groups = zip(order.chunk(_LENGTH_GROUPS), lengths.chunk(_LENGTH_GROUPS), strict=True)
        features = [
            self.elmo.speller.features(self.elmo.letters(spellings[group, : sizes[-1]]))
            for group, sizes in groups
        ]
        return self.elmo.speller(torch.cat(features).index_select(0, order.argsort()))

    @torch.no_grad()
    def word_vectors(self) -> np.ndarray:
        return self._spell_any_number(self.spellings[: self.known]).cpu().numpy()

    @torch.no_grad()
    def perplexities(self, lines: Iterable[list[str]]) -> dict[str, float]:
        """In each direction, over the words and the edge of each line, with the full softmax."""
        ids = {word: place for place, word in enumerate(self.words)}
        losses, count = np.zeros(2), 0
        for batch in in_batches(lines):
            words = [word for line in batch for word in (None, *line, None)]
            inner = spellings([word or EDGE for word in words], self.elmo.tokenizer)
            edges = torch.tensor([word is None for word in words])
            letters = torch.where(edges[:, None], inner[LINE_END], inner[:-1])
            spelled = self._spell_any_number(letters)[None]
            known = [LINE_END if word is None else ids.get(word, self.known) for word in words]
            targets = self._classes(torch.tensor(known))
            packing = Packing([len(line) + 2 for line in batch], spelled.device)
            left, right = both_ways(self.elmo.forwards, self.elmo.backwards, spelled, packing)
            later = packing.positions.nonzero()[:, 0]
            top = slice(-self.elmo.dim, None)
            losses[0] += self.softmax.exact_loss(left[0, later - 1, top], targets[later])
            losses[1] += self.softmax.exact_loss(right[0, later, top], targets[later - 1])
            count += len(later)
        return dict(zip(("forward", "backward"), np.exp(losses / count).tolist(), strict=True))

    def _spell_any_number(self, spellings: Tensor) -> Tensor:
        return torch.cat([self.spell(piece) for piece in spellings.split(TOKENS_AT_ONCE)])

    def _classes(self, ids: Tensor) -> Tensor:
        classes = torch.where(ids == LINE_END, self.known + 1, ids.clamp(max=self.known))
        return classes.to(self.softmax.rows.device)


class BpttBatches:
    """The batch of any step. Each epoch cuts the text at other places, and shuffles the pieces."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._ids = corpus.ids
        self._seed = seed
        self._count = len(corpus.ids) // BPTT_LENGTH - 1
        self.steps_per_epoch = math.ceil(self._count / BATCH)
        self._starts = lru_cache(1)(self._shuffled)

    def __call__(self, step: int) -> Tensor:
        epoch, place = divmod(step, self.steps_per_epoch)
        starts = self._starts(epoch)[place * BATCH :][:BATCH]
        sequences = [self._ids[start : start + BPTT_LENGTH + 1] for start in starts]
        return torch.from_numpy(np.stack(sequences)).long()

    def _shuffled(self, epoch: int) -> np.ndarray:
        rng = np.random.default_rng([self._seed, epoch])
        return rng.permutation(self._count) * BPTT_LENGTH + rng.integers(BPTT_LENGTH)

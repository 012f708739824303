"""The default recipe: what it shows the network in each batch, and what it asks of it."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import regex
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import Example, Frame
from framevec.data.text import find_units
from framevec.learn.adversary import against_adversary
from framevec.learn.augment import NEAR_MISSES, Augmenter
from framevec.learn.encoders import has_spans_inside_words
from framevec.learn.loop import mixed_precision
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.frames import IGNORED
from framevec.learn.networks.joint import TextReader, Tokens
from framevec.learn.open_values import common_words
from framevec.learn.recipes.base import Recipe, TrainingSet
from framevec.runtime.intents import Calibration
from framevec.runtime.slots.bio import neighbours, tags_of, token_spans
from framevec.runtime.tokenizer import Tokenizer

SCALE = 16.0
"""From cosines to logits."""
NO_INTENT = 0.4
"""The cosine that the right intent must beat, and that gibberish must stay under."""
MARGIN = 0.1
"""By how much the right intent's cosine should beat the others."""
TAG_MARGIN = 2.0
"""The same for the right tag, in log odds."""
NAMES_A_BATCH = 2
"""An intent's name, read as words, is one more example of it."""
NAME_WEIGHT = 2
HEAD_RATE = 1.5e-3
SLOT_WEIGHT = 4.0
DRIFT_WEIGHT = 0.15
FEW_SHOT_DRIFT_WEIGHT = 0.5
"""At 10 examples an intent or fewer, the pretrained vectors deserve more trust."""
BABBLE_TEXTS = 512
BABBLE_WEIGHT = 1.5
"""Babble stands for all other topics, so its drift weighs far more than an example's."""
FEW_SHOT_SLOWING = 0.5
FEW_SHOT_DROPOUT = 0.08
WORD_DROPOUT = 0.2
COMMON_COUNT = 30
"""A token that occurs this often is blanked half as much as a rare one."""


class _Batch(NamedTuple):
    """A batch as the network gets it: varied examples, intents' names, gibberish, then babble."""

    examples: list[Example]
    tokens: Tokens
    intents: list[int]
    tags: list[int]
    kept: dict[int, str]
    """The rows that should not drift, and the texts that they are variants of."""
    babble: list[str]


class DefaultRecipe(Recipe):
    """Contrast each text with every other intent, and each of its units with every other slot.

    The bound frame reader builds its vectors from just those two things, so this is a contrast
    with every near miss of the frame. A frame reader that is a network gets sampled ones too.
    """

    usual_calibration = Calibration(scale=20.0, threshold=0.5, width=0.04, neighbour_weight=0.5)

    def __init__(
        self,
        training_set: TrainingSet,
        encoder: Encoder,
        frame_reader: str,
        augmenter: Augmenter,
        random: Random,
    ) -> None:
        reader = TextReader(
            encoder, training_set.labels, has_spans_inside_words(training_set.examples)
        )
        super().__init__(training_set, reader, frame_reader)
        self.augmenter = augmenter
        self.random = random
        self.intent_ids = {intent: at for at, intent in enumerate(training_set.intents)}
        self.label_ids = {label: at for at, label in enumerate(training_set.labels)}
        self.intents = nn.Parameter(torch.randn(len(training_set.intents), reader.width))
        self.before: dict[str, Tensor] = {}
        self.babble: list[str] = []
        self.names = [_as_words(intent or "") for intent in training_set.intents]
        self.scarcity = min(10 * len(training_set.intents) / len(training_set.examples), 1)
        self.drift_weight = max(DRIFT_WEIGHT, FEW_SHOT_DRIFT_WEIGHT * self.scarcity)
        self.blanking = _blanking(training_set.examples, reader.tokenizer)
        if not training_set.labels:
            self.blanking += FEW_SHOT_DROPOUT * self.scarcity

    def rates(self) -> dict[nn.Parameter, float]:
        rates, reader = super().rates(), self.text_reader
        if reader.encoder.pretrained:
            heads = [self.intents, *(reader.tagger.parameters() if reader.tagger else ())]
            rates |= dict.fromkeys(heads, HEAD_RATE)
            if not self.training_set.labels:
                slowing = 1 - FEW_SHOT_SLOWING * self.scarcity
                rates |= {weights: rates[weights] * slowing for weights in reader.parameters()}
        return rates

    def prepare(self, examples: Sequence[Example]) -> list[Example]:
        """Start each intent at the mean of its name, read as words, and of its examples."""
        if not self.text_reader.encoder.pretrained:
            return []
        self.augmenter.draw_on(common_words(self.text_reader.tokenizer.backend), self.vectors)
        self.babble = [self.augmenter.babble() for _ in range(BABBLE_TEXTS)]
        texts = list(dict.fromkeys([*(example.text for example in examples), *self.babble]))
        self.before = dict(zip(texts, self.vectors(texts), strict=True))
        self._start_intents(examples, NAME_WEIGHT * self.vectors(self.names))
        return []

    def _start_intents(self, examples: Sequence[Example], sums: Tensor) -> None:
        for example in examples:
            if example.intent in self.intent_ids:
                sums[self.intent_ids[example.intent]] += self.before[example.text]
        self.intents.data = functional.normalize(sums) * 2  # Longer ones turn more slowly.

    def neighbours(self) -> list[tuple[int, int]]:
        inside_words = self.text_reader.tokenizer.inside_words
        taggings = (
            tags_of(example.slots, find_units(example.text, inside_words), self.label_ids)
            for example in self.training_set.examples
            if len(example.slots) > 1
        )
        return sorted({pair for tags in taggings for pair in neighbours(token_spans(tags))})

    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        lesson = self._lesson(batch)
        if self.has_adversary:
            return against_adversary(partial(self._losses, lesson), lesson.tokens.embedded)
        return self._losses(lesson, lesson.tokens.embedded)

    def _lesson(self, batch: Sequence[Example]) -> _Batch:
        varied = [self.augmenter.of(example) for example in batch]
        count = NAMES_A_BATCH * self.text_reader.encoder.pretrained
        drawn = self.random.choices(range(len(self.names)), k=count)
        named = [at for at in drawn if self.names[at]]
        babble = self.random.sample(self.babble, min(len(self.babble), 1))
        texts = [example.text for example in varied] + [self.names[at] for at in named]
        texts += [self.augmenter.gibberish(), *babble]
        with mixed_precision(self):
            tokens = self.text_reader.tokens(texts, self.blanking)
        own = [self.intent_ids.get(example.intent, IGNORED) for example in batch]
        tags = [
            tag
            for example, offsets in zip(varied, tokens.offsets, strict=False)
            for tag in tags_of(example.slots, offsets, self.label_ids)
        ]
        kept = {at: example.text for at, example in enumerate(batch) if example.text in self.before}
        return _Batch(varied, tokens, [*own, *named, len(self.intents)], tags, kept, babble)

    def _losses(self, lesson: _Batch, embedded: Tensor) -> dict[str, Tensor]:
        with mixed_precision(self):
            read = self.text_reader.read_tokens(lesson.tokens._replace(embedded=embedded))
        cosines = read.vectors @ functional.normalize(self.intents).T
        cosines = functional.pad(cosines, (0, 1), value=NO_INTENT)
        losses = {"intent": _contrast(SCALE * cosines, lesson.intents, SCALE * MARGIN)}
        if read.tag_scores is not None:
            losses["slots"] = SLOT_WEIGHT * _contrast(read.tag_scores, lesson.tags, TAG_MARGIN)
        if kept := lesson.kept:
            losses["drift"] = self.drift_weight * self._drift(read.vectors[[*kept]], kept.values())
        if lesson.babble:
            losses["babble"] = BABBLE_WEIGHT * self._drift(read.vectors[-1:], lesson.babble)
        if self.frame_reader is not None:
            frames = [example.frame for example in lesson.examples]
            losses |= self._frame_losses(read.vectors[: len(frames)], frames)
        return losses

    def _drift(self, vectors: Tensor, texts: Iterable[str]) -> Tensor:
        """Holding on to the pretrained vectors keeps room for intents that are not in the data."""
        return 1 - (vectors * torch.stack([self.before[text] for text in texts])).sum(dim=1).mean()

    def _frame_losses(self, of_texts: Tensor, frames: list[Frame]) -> dict[str, Tensor]:
        assert self.frame_reader is not None and self.writer is not None
        misses = [self.augmenter.near_miss(f, self.random.choice(NEAR_MISSES)) for f in frames]
        rivals = list(dict.fromkeys([*frames, *filter(None, misses)]))
        with mixed_precision(self):
            of_frames = self.frame_reader.read(rivals)
        own = torch.tensor([rivals.index(frame) for frame in frames], device=of_texts.device)
        contrast = functional.cross_entropy(SCALE * of_texts @ of_frames.T, own)
        written = self.writer.losses(torch.cat([of_texts, of_frames[own]]), frames * 2)
        return {"contrast": contrast, "writer": written[0] + written[1]}


def _contrast(logits: Tensor, right: list[int], margin: float) -> Tensor:
    """Over the first rows of the logits, as many as have a right column."""
    wanted = torch.tensor(right, device=logits.device)
    is_right = wanted[:, None] == torch.arange(logits.shape[1], device=logits.device)
    return functional.cross_entropy(logits[: len(right)] - margin * is_right, wanted)


def _blanking(examples: Sequence[Example], tokenizer: Tokenizer) -> Tensor:
    """Rare tokens of values are hidden now and then, so that new values are known by context.

    Other tokens are spared, since one of them may be all that tells an intent or a slot.
    """

    def counts(texts: Iterable[str]) -> Tensor:
        ids = torch.tensor(
            [token for text in texts for token in tokenizer.ids(text)], dtype=torch.long
        )
        return ids.bincount(minlength=tokenizer.backend.get_vocab_size())

    # With the space before it, a value gets the tokens that it has inside its text.
    in_values = counts(f" {e.covered(span)}" for e in examples for span in e.slots)
    in_all = counts(example.text for example in examples).maximum(in_values).clamp(min=1)
    return WORD_DROPOUT * in_values / in_all * COMMON_COUNT / (COMMON_COUNT + in_all)


def _as_words(name: str) -> str:
    return " ".join(regex.findall(r"\p{Lu}?[\p{Ll}\p{M}\p{Lo}]+|\p{Lu}+(?!\p{Ll})|\d+", name))

"""What is learned: a recipe joins networks and gives the losses of a batch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import regex
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import Example, Frame, Label
from framevec.learn.encoder import NEW_RATE, Encoder
from framevec.learn.frame_networks import IGNORED, FrameWriter, LstmFrameReader, SentenceFrameReader
from framevec.learn.loop import mixed_precision
from framevec.learn.readers import has_spans_inside_words
from framevec.learn.text_reader import TextReader
from framevec.learn.variants import NEAR_MISSES, Variants
from framevec.runtime.intents import Calibration
from framevec.runtime.tags import neighbours, runs_of, tags_of
from framevec.runtime.tokens import Tokenizer, find_units

PAPER_DIMENSIONS = 100
SCALE = 16.0
"""From cosines to logits."""
NO_INTENT = 0.4
"""The cosine that the right intent must beat, and that gibberish must stay under."""
MARGIN = 0.1
"""By how much the right intent's cosine should beat the others."""
NAMES_A_BATCH = 2
"""An intent's name, read as words, is one more example of it."""
NAME_WEIGHT = 2
HEAD_RATE = 1.5e-3
SLOT_WEIGHT = 4.0
DRIFT_WEIGHT = 0.15
FEW_SHOT_DRIFT_WEIGHT = 0.5
"""At 10 examples an intent or fewer, the pretrained vectors deserve more trust."""
FEW_SHOT_SLOWING = 0.5
FEW_SHOT_DROPOUT = 0.08
WORD_DROPOUT = 0.2
COMMON_COUNT = 30
"""A token that occurs this often is blanked half as much as a rare one."""


@dataclass(frozen=True)
class Material:
    """The training examples, and the names in them."""

    examples: list[Example]
    intents: list[str | None]
    labels: list[Label]

    @classmethod
    def of(cls, examples: list[Example]) -> "Material":
        intents = sorted({example.intent for example in examples if example.intent is not None})
        labels = sorted({span.label for example in examples for span in example.slots})
        return cls(examples, [*intents] or [None], labels)


class Recipe(nn.Module):
    frame_reader: LstmFrameReader | SentenceFrameReader | None
    writer: FrameWriter | None
    usual_calibration: Calibration

    def __init__(self, material: Material, text_reader: TextReader, frame_reader: str) -> None:
        super().__init__()
        self.material = material
        self.text_reader = text_reader
        self.frame_reader = self.writer = None
        if frame_reader != "bound":
            frames = [example.frame for example in material.examples]
            names = frames, material.intents, material.labels, text_reader.width
            self.writer = FrameWriter(*names)
            if frame_reader == "lstm":
                self.frame_reader = LstmFrameReader(*names)
            else:
                self.frame_reader = SentenceFrameReader(frame_reader, frames, text_reader.width)

    def prepare(self, examples: Sequence[Example]) -> list[Example]:
        """Set up from the examples that training starts with, and give any made-up ones to add."""
        return []

    def rates(self) -> dict[nn.Parameter, float]:
        rates = dict.fromkeys(self.parameters(), NEW_RATE)
        for module in self.modules():
            if isinstance(module, Encoder):
                rates |= module.rates()
        return rates

    def neighbours(self) -> list[tuple[int, int]]:
        """The pairs of labels that touch somewhere in the data."""
        return []

    @torch.no_grad()
    def vectors(self, texts: Sequence[str]) -> Tensor:
        """The texts' vectors as things stand, without dropout."""
        was_training = self.training
        self.eval()
        batches = (texts[at : at + 32] for at in range(0, len(texts), 32))
        with mixed_precision(self):
            vectors = torch.cat([self.text_reader.read(batch).vectors for batch in batches])
        self.train(was_training)
        return vectors


class PaperRecipe(Recipe):
    """Section II of Jung (2020): pull a text and its frame together, and write the frame back."""

    # Sigmoid vectors all point much the same way, so their cosines lie close together.
    usual_calibration = Calibration(scale=100.0, threshold=0.9, width=0.01, neighbour_weight=1.0)

    def __init__(self, material: Material, encoder: Encoder, frame_reader: str) -> None:
        super().__init__(material, TextReader(encoder, dimensions=PAPER_DIMENSIONS), frame_reader)

    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        assert self.frame_reader is not None and self.writer is not None
        frames = [example.frame for example in batch]
        with mixed_precision(self):
            of_texts = self.text_reader.read([example.text for example in batch]).vectors
            of_frames = self.frame_reader.read(frames)
        intent, slots = self.writer.losses(torch.cat([of_texts, of_frames]), frames * 2)
        distance = 1 - (of_texts * of_frames).sum(dim=1).mean()
        return {"distance": distance, "intent": intent, "slots": slots}


class DefaultRecipe(Recipe):
    """Contrast each text with every other intent, and each of its units with every other slot.

    The bound frame reader builds its vectors from just those two things, so this is a contrast
    with every near miss of the frame. A frame reader that is a network gets sampled ones too.
    """

    usual_calibration = Calibration(scale=20.0, threshold=0.5, width=0.04, neighbour_weight=0.5)

    def __init__(
        self,
        material: Material,
        encoder: Encoder,
        frame_reader: str,
        variants: Variants,
        random: Random,
    ) -> None:
        reader = TextReader(encoder, material.labels, has_spans_inside_words(material.examples))
        super().__init__(material, reader, frame_reader)
        self.variants = variants
        self.random = random
        self.intent_ids = {intent: at for at, intent in enumerate(material.intents)}
        self.label_ids = {label: at for at, label in enumerate(material.labels)}
        self.intents = nn.Parameter(torch.randn(len(material.intents), reader.width))
        self.before: dict[str, Tensor] = {}
        self.names = [_as_words(intent or "") for intent in material.intents]
        self.scarcity = min(10 * len(material.intents) / len(material.examples), 1)
        self.drift_weight = max(DRIFT_WEIGHT, FEW_SHOT_DRIFT_WEIGHT * self.scarcity)
        self.blanking = _blanking(material.examples, reader.tokenizer)
        if not material.labels:
            self.blanking += FEW_SHOT_DROPOUT * self.scarcity

    def rates(self) -> dict[nn.Parameter, float]:
        rates, reader = super().rates(), self.text_reader
        if reader.encoder.pretrained:
            heads = [self.intents, *(reader.tagger.parameters() if reader.tagger else ())]
            rates |= dict.fromkeys(heads, HEAD_RATE)
            if not self.material.labels:
                slowing = 1 - FEW_SHOT_SLOWING * self.scarcity
                rates |= {weights: rates[weights] * slowing for weights in reader.parameters()}
        return rates

    def prepare(self, examples: Sequence[Example]) -> list[Example]:
        """Start each intent at the mean of its name, read as words, and of its examples."""
        if not self.text_reader.encoder.pretrained:
            return []
        texts = list(dict.fromkeys(example.text for example in examples))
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
            for example in self.material.examples
            if len(example.slots) > 1
        )
        return sorted({pair for tags in taggings for pair in neighbours(runs_of(tags))})

    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        varied = [self.variants.of(example) for example in batch]
        count = NAMES_A_BATCH * self.text_reader.encoder.pretrained
        drawn = self.random.choices(range(len(self.names)), k=count)
        named = [at for at in drawn if self.names[at]]
        texts = [example.text for example in varied] + [self.names[at] for at in named]
        with mixed_precision(self):
            read = self.text_reader.read([*texts, self.variants.gibberish()], self.blanking)
        device, vectors = read.vectors.device, read.vectors[: len(batch)]

        cosines = read.vectors @ functional.normalize(self.intents).T
        cosines = functional.pad(cosines, (0, 1), value=NO_INTENT)
        own = [self.intent_ids.get(example.intent, IGNORED) for example in batch]
        intents = torch.tensor([*own, *named, len(self.intents)], device=device)
        is_right = intents[:, None] == torch.arange(cosines.shape[1], device=device)
        losses = {
            "intent": functional.cross_entropy(SCALE * (cosines - MARGIN * is_right), intents)
        }

        if read.tag_scores is not None:
            tags = [
                tag
                for example, offsets in zip(varied, read.offsets, strict=False)
                for tag in tags_of(example.slots, offsets, self.label_ids)
            ]
            wanted = torch.tensor(tags, device=device)
            losses["slots"] = SLOT_WEIGHT * functional.nll_loss(
                read.tag_scores[: len(tags)], wanted
            )
        if kept := [at for at, example in enumerate(batch) if example.text in self.before]:
            # Holding on to the pretrained vectors keeps room for intents that are not in the data.
            before = torch.stack([self.before[batch[at].text] for at in kept])
            losses["drift"] = self.drift_weight * (1 - (vectors[kept] * before).sum(dim=1)).mean()
        if self.frame_reader is not None:
            losses |= self._frame_losses(vectors, [example.frame for example in varied])
        return losses

    def _frame_losses(self, of_texts: Tensor, frames: list[Frame]) -> dict[str, Tensor]:
        assert self.frame_reader is not None and self.writer is not None
        misses = [self.variants.near_miss(f, self.random.choice(NEAR_MISSES)) for f in frames]
        rivals = list(dict.fromkeys([*frames, *filter(None, misses)]))
        with mixed_precision(self):
            of_frames = self.frame_reader.read(rivals)
        own = torch.tensor([rivals.index(frame) for frame in frames], device=of_texts.device)
        contrast = functional.cross_entropy(SCALE * of_texts @ of_frames.T, own)
        written = self.writer.losses(torch.cat([of_texts, of_frames[own]]), frames * 2)
        return {"contrast": contrast, "writer": written[0] + written[1]}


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

"""The default recipe: a joint intent and slot model, with what it is shown and its losses."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import Dictionary, Example, Frame
from framevec.learn.adversary import against_adversary
from framevec.learn.augment.drafts import Sample
from framevec.learn.augment.messages import MessageWriter
from framevec.learn.augment.phrases import Phrases, as_words
from framevec.learn.augment.values import NEAR_MISSES, Augmenter
from framevec.learn.config import Hyperparameters
from framevec.learn.encoders import has_spans_inside_words
from framevec.learn.loop import best_device, mixed_precision
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.frames import IGNORED
from framevec.learn.networks.joint import TextReader, Tokens
from framevec.learn.prefinetuned.delta import Delta
from framevec.learn.recipes.base import Batch, Recipe
from framevec.learn.training_set import TrainingSet
from framevec.runtime.intents import Calibration, means_out_of_scope
from framevec.runtime.slots.bio import tags_of
from framevec.runtime.tokenizer import Tokenizer


class Reference(NamedTuple):
    """Embeddings from before training, or from a teacher, that training should stay near."""

    of_texts: Mapping[str, Tensor] = {}
    random_texts: Sequence[str] = ()
    """Those among them that are made of random words."""
    of_names: Tensor | None = None
    """[intents, width]: of each intent's name, read as words."""


class _Inputs(NamedTuple):
    """A batch as the network gets it: examples, intents' names, random letters, random words."""

    examples: list[Example]
    tokens: Tokens
    intents: list[int]
    tags: list[int]
    request_tags: list[int]
    originals: dict[int, str]
    """The rows that should not drift, and the texts that they were made from."""
    random_texts: list[str]


def joint_reader(training_set: TrainingSet, encoder: Encoder, finds_requests: bool) -> TextReader:
    inside_words = has_spans_inside_words(training_set.examples)
    return TextReader(encoder, training_set.labels, inside_words, finds_requests=finds_requests)


def default_recipe(
    training_set: TrainingSet,
    encoder: Encoder,
    frame_reader: str,
    dictionary: Dictionary,
    settings: Hyperparameters,
    random: Random,
    delta: Delta | None = None,
) -> "DefaultRecipe":
    """The recipe for an encoder. A pretrained one is held near its embeddings after `delta`."""
    phrases = Phrases.of(training_set.language) if encoder.pretrained else None
    reader = joint_reader(training_set, encoder, phrases is not None).to(best_device())
    lender = reader if encoder.pretrained else None
    augmenter = Augmenter(training_set.examples, dictionary, random, settings, lender)
    if delta:  # Only now, since it brings a slot's values closer than the augmenter expects.
        delta.add_to(reader)
    if settings.trained_layers:
        encoder.freeze_all_but(settings.trained_layers)
    reference = Reference()
    if encoder.pretrained:
        random_texts = [augmenter.random_words() for _ in range(settings.random_texts)]
        texts = list(dict.fromkeys([*(e.text for e in training_set.examples), *random_texts]))
        of_names = reader.embed([as_words(intent) for intent in training_set.intents])
        of_texts = dict(zip(texts, reader.embed(texts), strict=True))
        reference = Reference(of_texts, random_texts, of_names)
    writer, examples = None, training_set.examples
    if phrases:
        writer = MessageWriter(examples, phrases, augmenter, reference.of_texts, reader.embed)
    return DefaultRecipe(training_set, reader, frame_reader, augmenter, writer, reference)


class DefaultRecipe(Recipe):
    """Contrast each text with every other intent, and each of its units with every other slot.

    The bound frame reader builds its vectors from just those two things, so this is a contrast
    with every near miss of the frame. A frame reader that is a network gets sampled ones too.
    """

    usual_calibration = Calibration(scale=20.0, threshold=0.5, width=0.04, neighbour_weight=0.5)

    def __init__(
        self,
        training_set: TrainingSet,
        reader: TextReader,
        frame_reader: str,
        augmenter: Augmenter,
        message_writer: MessageWriter | None,
        reference: Reference,
    ) -> None:
        super().__init__(training_set, reader, frame_reader)
        self.augmenter, self.message_writer, self.reference = augmenter, message_writer, reference
        self.settings = settings = augmenter.settings
        self.random = augmenter.random
        self.intent_ids = {intent: at for at, intent in enumerate(training_set.intents)}
        self.label_ids = {label: at for at, label in enumerate(training_set.labels)}
        self.intents = nn.Parameter(self._first_intents())
        self.names = [*map(as_words, training_set.intents)]
        self.tag_margins = _tag_margins(training_set, settings)
        self.scarcity = min(10 * len(training_set.intents) / len(training_set.examples), 1)
        few_shot_weight = settings.few_shot_drift_weight * self.scarcity
        self.drift_weight = max(settings.drift_weight, few_shot_weight)
        self.dropout = _token_dropout(training_set.examples, reader.tokenizer, settings)
        if not training_set.labels:
            self.dropout += settings.few_shot_dropout * self.scarcity

    def _first_intents(self) -> Tensor:
        """Each intent starts at the mean of its examples and of its name."""
        of_texts, _, of_names = self.reference
        sums = torch.randn(len(self.intent_ids), self.text_reader.width)
        if not of_texts:
            return sums
        sums = 0 * sums if of_names is None else self.settings.name_weight * of_names
        for example in self.training_set.early:
            if example.intent in self.intent_ids:
                sums[self.intent_ids[example.intent]] += of_texts[example.text]
        return functional.normalize(sums) * 2  # Longer ones turn more slowly.

    def rates(self) -> dict[nn.Parameter, float]:
        rates, reader = super().rates(), self.text_reader
        if reader.encoder.pretrained:
            factor = self.settings.encoder_rate_factor
            if not self.training_set.labels:
                factor = 1 - self.settings.few_shot_slowing * self.scarcity
            rates |= {weights: rates[weights] * factor for weights in reader.parameters()}
            heads = [self.intents, *(reader.tagger.parameters() if reader.tagger else ())]
            rates |= dict.fromkeys(heads, self.settings.head_rate)
            if reader.request_tagger:
                rates |= dict.fromkeys(
                    reader.request_tagger.parameters(), self.settings.request_rate
                )
        return rates

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        inputs = self._inputs(batch.examples)
        if batch.is_adversarial:
            return against_adversary(partial(self._losses, inputs), inputs.tokens.embedded)
        return self._losses(inputs, inputs.tokens.embedded)

    def _inputs(self, examples: Sequence[Example]) -> _Inputs:
        of_texts, all_random_texts, of_names = self.reference
        if self.message_writer:
            samples = [*self.message_writer.samples(examples)]
        else:
            samples = [Sample(self.augmenter.vary(example), example.text) for example in examples]
        varied = [sample.example for sample in samples]
        count = 0 if of_names is None else self.settings.names_a_batch
        drawn = self.random.choices(range(len(self.names)), k=count)
        named = [at for at in drawn if self.names[at]]
        random_texts = self.random.sample(all_random_texts, min(len(all_random_texts), 1))
        texts = [example.text for example in varied] + [self.names[at] for at in named]
        texts += [self.augmenter.random_letters(), *random_texts]
        with mixed_precision(self):
            tokens = self.text_reader.tokens(texts, self.dropout)
        none = len(self.intents)
        refused = next(
            (at for name, at in self.intent_ids.items() if means_out_of_scope(name)), none
        )
        own = [
            refused
            if sample.is_out_of_scope
            else self.intent_ids.get(sample.example.intent, IGNORED)
            for sample in samples
        ]
        tags = [
            tag
            for example, units in zip(varied, tokens.texts, strict=False)
            for tag in tags_of(example.slots, units.offsets, self.label_ids)
        ]
        request_tags = [
            tag
            for sample, units in zip(samples, tokens.texts, strict=False)
            for tag in sample.tags_at(units.offsets) or [IGNORED] * len(units.offsets)
        ]
        originals = {
            at: text for at, (_, text, *_) in enumerate(samples) if text and text in of_texts
        }
        intents = [*own, *named, none]
        return _Inputs(varied, tokens, intents, tags, request_tags, originals, random_texts)

    def _losses(self, inputs: _Inputs, embedded: Tensor) -> dict[str, Tensor]:
        settings = self.settings
        with mixed_precision(self):
            read = self.text_reader.read_tokens(inputs.tokens._replace(embedded=embedded))
        vectors, tags, requests = read
        cosines = vectors @ functional.normalize(self.intents).T
        logits = settings.scale * functional.pad(cosines, (0, 1), value=settings.no_intent)
        margin = settings.scale * settings.intent_margin
        losses = {"intent": _contrast(logits, inputs.intents, margin)}
        if tags is not None:
            losses["slots"] = settings.slot_weight * _contrast(
                tags, inputs.tags, self.tag_margins.to(tags.device)
            )
        if requests is not None and max(inputs.request_tags) != IGNORED:
            contrast = _contrast(requests, inputs.request_tags, settings.tag_margin)
            losses["requests"] = settings.request_weight * contrast
        if originals := inputs.originals:
            drift = self._drift(vectors[[*originals]], originals.values())
            losses["drift"] = self.drift_weight * drift
        if inputs.random_texts:
            drift = self._drift(vectors[-1:], inputs.random_texts)
            losses["random words"] = settings.random_text_weight * drift
        if self.frame_reader is not None:
            frames = [example.frame for example in inputs.examples]
            losses |= self._frame_losses(vectors[: len(frames)], frames)
        return losses

    def _drift(self, vectors: Tensor, texts: Iterable[str]) -> Tensor:
        """Holding on to the pretrained vectors keeps room for intents that are not in the data."""
        before = torch.stack([self.reference.of_texts[text] for text in texts])
        return 1 - (vectors * before.to(vectors.device)).sum(dim=1).mean()

    def _frame_losses(self, of_texts: Tensor, frames: list[Frame]) -> dict[str, Tensor]:
        assert self.frame_reader is not None and self.writer is not None
        misses = [self.augmenter.near_miss(f, self.random.choice(NEAR_MISSES)) for f in frames]
        compared = list(dict.fromkeys([*frames, *filter(None, misses)]))
        with mixed_precision(self):
            of_frames = self.frame_reader.read(compared)
        own = torch.tensor([compared.index(frame) for frame in frames], device=of_texts.device)
        contrast = functional.cross_entropy(self.settings.scale * of_texts @ of_frames.T, own)
        written = self.writer.losses(torch.cat([of_texts, of_frames[own]]), frames * 2)
        return {"contrast": contrast, "writer": written[0] + written[1]}


def _tag_margins(training_set: TrainingSet, settings: Hyperparameters) -> Tensor:
    """By how much each tag should beat the others. A rare one would otherwise be missed."""
    counts = Counter(span.label for example in training_set.examples for span in example.slots)
    sizes = [counts.total(), *(counts[label] for label in training_set.labels for _ in "BI")]
    return settings.tag_margin + settings.rare_tag_margin * torch.tensor(sizes).clamp(1) ** -0.25


def _contrast(logits: Tensor, right: list[int], margin: Tensor | float) -> Tensor:
    """Cross-entropy with an additive margin, over as many rows as have a right column."""
    wanted = torch.tensor(right, device=logits.device)
    is_right = wanted[:, None] == torch.arange(logits.shape[1], device=logits.device)
    return functional.cross_entropy(logits[: len(right)] - margin * is_right, wanted)


def _token_dropout(
    examples: Sequence[Example], tokenizer: Tokenizer, settings: Hyperparameters
) -> Tensor:
    """For each token, the chance that it is hidden, so that new values are known by context.

    Tokens outside values are spared, since one of them may be all that tells an intent or a slot.
    """

    def counts(texts: Iterable[str]) -> Tensor:
        ids = [token for text in texts for token in tokenizer.ids(text)]
        size = tokenizer.backend.get_vocab_size()
        return torch.tensor(ids, dtype=torch.long).bincount(minlength=size)

    # With the space before it, a value gets the tokens that it has inside its text.
    in_values = counts(f" {e.covered(span)}" for e in examples for span in e.slots)
    in_all = counts(example.text for example in examples).maximum(in_values).clamp(min=1)
    rarity = settings.common_count / (settings.common_count + in_all)
    return settings.token_dropout * in_values / in_all * rarity

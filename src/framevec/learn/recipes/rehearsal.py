"""Learning what has changed, while the rest is read as before.

This is Learning without Forgetting (Li and Hoiem 2016): on variants of the examples that it has
already learned, the network is distilled from a frozen copy of itself.
"""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import Example
from framevec.learn.changes import Changes
from framevec.learn.loop import mixed_precision
from framevec.learn.recipes.base import Batch, Recipe
from framevec.learn.recipes.default import DefaultRecipe
from framevec.runtime.slots.bio import OUTSIDE, begin_tag

WEIGHT = 100.0
TEMPERATURE = 3.0
"""Softens the tags' probabilities, so that the runners-up are held in place too."""


class RehearsalRecipe(Recipe):
    """Gives the `recipe` the changed examples and a `share` of the others, and distils the rest."""

    def __init__(self, recipe: DefaultRecipe, changes: Changes, share: float) -> None:
        reader = recipe.text_reader
        super().__init__(recipe.training_set, reader, "bound")
        self.recipe, self.settings = recipe, recipe.settings
        self._changed, self._share = {example.text for example in changes.examples}, share
        labels = [recipe.label_ids[label] for label in changes.earlier_labels]
        self._known_tags = [OUTSIDE, *(begin_tag(at) + i for at in sorted(labels) for i in (0, 1))]
        shared = reader.encoder.embeddings, reader.encoder.tokenizer, reader.tokenizer
        self.teacher = deepcopy(reader, {id(part): part for part in shared}).requires_grad_(False)

    def rates(self) -> dict[nn.Parameter, float]:
        return self.recipe.rates()

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        taught, rehearsed = list[Example](), list[Example]()
        for example in batch.examples:
            is_taught = example.text in self._changed or self.recipe.random.random() < self._share
            (taught if is_taught else rehearsed).append(example)
        losses = self.recipe(batch._replace(examples=taught or [rehearsed.pop()]))
        return losses | {"rehearsal": self._rehearse(rehearsed)}

    def _rehearse(self, examples: Sequence[Example]) -> Tensor:
        recipe = self.recipe
        if not examples:
            return recipe.intents.new_zeros(())
        if recipe.message_writer:
            texts = [sample.example.text for sample in recipe.message_writer.samples(examples)]
        else:
            texts = [recipe.augmenter.vary(example).text for example in examples]
        with mixed_precision(self):
            tokens = self.text_reader.tokens(texts, recipe.dropout)
            now, before = self.text_reader.read_tokens(tokens), self.teacher.read_tokens(tokens)
        loss = 1 - torch.linalg.vecdot(now.vectors, before.vectors).mean()
        if now.request_scores is not None and before.request_scores is not None:
            loss = loss + _divergence(now.request_scores, before.request_scores)
        if now.tag_scores is None or before.tag_scores is None:
            return WEIGHT * loss
        # The teacher has no say on the tags of new slots, but none of them is right in these texts.
        known = now.tag_scores[:, self._known_tags]
        loss = loss + _divergence(known, before.tag_scores[:, self._known_tags])
        return WEIGHT * loss - recipe.settings.slot_weight * known.logsumexp(dim=1).mean()


def _divergence(scores: Tensor, teachers: Tensor) -> Tensor:
    soft, wanted = ((each / TEMPERATURE).log_softmax(dim=1) for each in (scores, teachers))
    return functional.kl_div(soft, wanted, reduction="batchmean", log_target=True)

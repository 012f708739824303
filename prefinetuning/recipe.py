"""The default recipe on many bots at once. They share the encoder and the tagger of requests."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec import Label
from framevec.learn.augment.phrases import as_words
from framevec.learn.config import Hyperparameters
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.joint import Tagger
from framevec.learn.recipes.base import Batch
from framevec.learn.recipes.default import DefaultRecipe, default_recipe
from framevec.learn.training_set import TrainingSet
from framevec.runtime.requests import REQUEST_LABELS
from prefinetuning.bots import read_bot

SETTINGS = Hyperparameters(
    drift_weight=1.5,
    random_texts=16,
    swap_share=0.75,
    proper_name_share=0.0,
    lower_case_share=0.5,
)
BATCH = 16
ENCODER_RATE_FACTOR, OWN_RATE, SHARED_RATE = 2.0, 4e-3, 1e-3


class NamedTagger(nn.Module):
    """A bot's tagger, whose weights are its own plus a shared linear map of its slots' names.

    A bot comes up too seldom to learn them all by itself.
    """

    def __init__(self, labels: Sequence[Label], encoder: Encoder, shared: nn.Linear) -> None:
        super().__init__()

        def vector(name: str) -> Tensor:
            ids = encoder.tokenizer.encode(as_words(name), add_special_tokens=False).ids
            return functional.normalize(encoder.embeddings.weight[ids].sum(dim=0), dim=0)

        names = [vector(label.name) + vector(label.role) for label in labels for _ in "BI"]
        edges = functional.one_hot(torch.tensor([0, *[1, 2] * len(labels)]))
        self._described = torch.hstack([torch.stack([vector(""), *names]), edges])
        self._traits, self.shared = Tagger(1, labels, 1).traits, shared
        self.weights = nn.Parameter(torch.zeros(encoder.width, len(self._traits)))

    def forward(self, states: Tensor, units: Tensor) -> Tensor:
        weights = self.weights @ self._traits + self.shared(self._described).T
        return (states[0, units[0]] @ weights).log_softmax(dim=1)


class ManyBots(nn.Module):
    """Each step learns a batch of one bot from each group of files."""

    def __init__(self, encoder: Encoder, groups: Sequence[Sequence[Path]], random: Random) -> None:
        super().__init__()
        self.encoder, self._random = encoder, random
        self.requests = Tagger(encoder.width, REQUEST_LABELS, 1)
        self.names = nn.Linear(encoder.width + 3, encoder.width, bias=False)
        nn.init.zeros_(self.names.weight)
        files = dict.fromkeys(file for group in groups for file in group)
        self._recipes = {file: self._recipe_of(file) for file in files}
        self._groups = groups
        self.own = nn.ParameterList(
            parameter
            for recipe in self._recipes.values()
            for parameter in (recipe.intents, recipe.text_reader.tagger.weights)
        )

    def _recipe_of(self, file: Path) -> DefaultRecipe:
        bot = read_bot(file)
        examples = bot.flattened()
        data = TrainingSet.of(examples, self._random, dev=examples[:1])
        data = replace(data, language=file.parent.name)
        recipe = default_recipe(data, self.encoder, "bound", bot.dictionary, SETTINGS, self._random)
        reader = recipe.text_reader
        reader.tagger = NamedTagger(data.labels, self.encoder, self.names)
        reader.request_tagger = reader.request_tagger and self.requests
        return recipe

    def parameter_groups(self) -> list[dict]:
        groups = defaultdict(list, {OWN_RATE: [*self.own]})
        groups[SHARED_RATE] = [*self.names.parameters(), *self.requests.parameters()]
        self.encoder.positions.requires_grad_(False)  # A `Delta` has no place for them.
        for parameter, rate in self.encoder.rates().items():
            if parameter.requires_grad:
                groups[ENCODER_RATE_FACTOR * rate].append(parameter)
        return [{"params": parameters, "lr": rate} for rate, parameters in groups.items()]

    def forward(self, step: int) -> dict[str, Tensor]:
        losses: dict[str, Tensor] = {}
        for group in self._groups:
            recipe = self._recipes[self._random.choice(group)]
            examples = recipe.training_set.early
            batch = Batch(self._random.sample(examples, min(BATCH, len(examples))), False)
            for name, loss in recipe(batch).items():
                losses[name] = losses.get(name, 0) + loss / len(self._groups)
        return losses

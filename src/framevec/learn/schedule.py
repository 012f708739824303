"""How long and how fast to train, and in which batches. All of it follows from the data's size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from framevec.data import Example
from framevec.learn.recipes.base import PaperRecipe, Recipe

SMALL_BATCH = 16
MIN_SEEN, MIN_SEEN_WITH_SLOTS = 1000, 1800
"""Even a quick training takes this many examples to learn negation and chat, or also roles."""
MAX_SEEN_BY_EFFORT = 30_000
"""More than the usual effort lengthens a training only up to this many examples."""
BATCH_CHARACTERS = 16_000
"""A batch closes early at this size, which bounds memory whatever the texts' length."""
CALIBRATION_POINT = 0.6
"""The share of the steps after which held-out examples are scored, and then join the rest."""
ADVERSARIAL_SHARE = 0.6
"""With slots, the last steps that have an adversary, at nearly twice the cost. Else all do."""
STEPS_FOR_ADVERSARY = 1.35
"""A short training gains more from this many plain steps than from an adversary."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch_size: int
    adversarial_share: float = 0.0
    rate_factor: float = 1.0
    """Multiplies every learning rate."""

    @classmethod
    def of(cls, recipe: Recipe, effort: float, epochs: float | None) -> "Schedule":
        examples = recipe.training_set.early + recipe.training_set.held_out
        distinct = len({example.text for example in examples})
        batch_size = SMALL_BATCH if distinct < 2000 else 2 * SMALL_BATCH
        values = len({(span.name, e.covered(span)) for e in examples for span in e.slots})
        # Slots take more passes than intents, and the more so the more their values vary.
        wanted = 10 * distinct + 6 * values if values else 6 * distinct
        # Tiny data gets more passes than that, and large data fewer: down to two.
        most = max(92_000 + distinct, 2 * distinct)
        least = MIN_SEEN_WITH_SLOTS if values else MIN_SEEN
        seen: float = max(min(wanted, most), least)
        adversarial_share = 0.0
        if isinstance(recipe, PaperRecipe) or not recipe.text_reader.encoder.pretrained:
            seen = max(2 * seen, 8000)
        elif effort < 1:
            seen *= STEPS_FOR_ADVERSARY
        else:
            adversarial_share = ADVERSARIAL_SHARE if values else 1.0
            seen = min(seen, max(seen, MAX_SEEN_BY_EFFORT) / effort)
        seen = max(effort * seen, least) if epochs is None else epochs * len(examples)
        return cls(max(math.ceil(seen / batch_size), 2), batch_size, adversarial_share)


def parameter_groups(recipe: Recipe, factor: float = 1.0) -> list[dict[str, Any]]:
    groups: dict[float, list[Any]] = {}
    for parameter, rate in recipe.rates().items():
        if parameter.requires_grad:
            groups.setdefault(rate, []).append(parameter)
    return [{"params": parameters, "lr": factor * rate} for rate, parameters in groups.items()]


def batches(
    examples: Sequence[Example], size: int, by_length: bool, random: Random
) -> Iterator[list[Example]]:
    """Shuffled batches without end. `by_length` puts like lengths together, to save padding."""
    waiting: list[Example] = []
    pool = size * (8 if by_length else 1)
    while True:
        while len(waiting) < pool:
            waiting[:0] = random.sample(examples, len(examples))
        drawn = sorted(waiting[-pool:], key=lambda example: len(example.text))
        del waiting[-pool:]
        ready: list[list[Example]] = [[]]
        for example in drawn:
            if len(ready[-1]) == size or len(ready[-1]) * len(example.text) > BATCH_CHARACTERS:
                ready.append([])
            ready[-1].append(example)
        yield from random.sample(ready, len(ready))

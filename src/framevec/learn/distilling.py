"""From a model to a much smaller one that reads texts as it does."""

from collections.abc import Sequence
from dataclasses import asdict
from random import Random

import numpy as np
import torch
from torch.nn import functional

from framevec.data import Example
from framevec.data.progress import Progress
from framevec.learn import plan
from framevec.learn.default_recipe import DefaultRecipe
from framevec.learn.loop import seeded
from framevec.learn.open_values import common_words
from framevec.learn.options import EFFORTS, Options
from framevec.learn.recipes import Material
from framevec.learn.student import Student, TranslatedTable
from framevec.learn.training import Trained, follow
from framevec.learn.variants import Variants
from framevec.runtime.reader import open_tokenizer
from framevec.runtime.snapshot import Snapshot

BATCH = 64
LEAST_SEEN, PASSES, MOST_SEEN = 60_000, 50, 550_000
MADE_UP_AMONG_SEEN = 0.04
WORDING_WEIGHT = 1.0
BLANKING_GAIN = 1.5
NONSENSE_SHARE = 0.1
NEW_IN_VALUES, NEW_ELSEWHERE = 0.1, 0.03
"""The share of a made-up text's words that are drawn from the vocabulary."""


class DistillingRecipe(DefaultRecipe):
    """The default recipe, where the teacher labels more texts and gives each its wording."""

    def __init__(
        self,
        teacher: Snapshot,
        material: Material,
        logs: Sequence[str],
        made_up: int,
        random: Random,
        progress: Progress,
    ) -> None:
        tokenizer = open_tokenizer(teacher.parts, "text")
        table = teacher.parts.array("text-embeddings") * teacher.parts.array("text-scales")
        used = {token for example in material.examples for token in tokenizer.ids(example.text)}
        student = Student(tokenizer.backend, TranslatedTable(torch.from_numpy(table), used))
        variants = Variants(material.examples, teacher.dictionary, random)
        super().__init__(material, student, "bound", variants, random)
        self.drift_weight = WORDING_WEIGHT
        self.blanking *= BLANKING_GAIN
        self._teacher, self._logs, self._made_up, self._progress = teacher, logs, made_up, progress
        self._words = common_words(tokenizer.backend) or [variants.gibberish()]

    def prepare(self, examples: Sequence[Example]) -> list[Example]:
        teacher, labelled = self._teacher, dict.fromkeys(e.text for e in self.material.examples)
        made_up = map(self._with_new_words, self.random.choices(examples, k=self._made_up))
        texts = list(labelled | dict.fromkeys([*self._logs, *made_up]))
        lessons, wordings = [], np.empty((len(texts), teacher.intents.width), np.float32)
        for row, understood in enumerate(teacher.understand_many(texts)):
            parse, wordings[row] = teacher.parse_of(understood), understood.reading.wording
            if parse.text not in labelled:
                spans = tuple(span for span in parse.slots if span.label in self.label_ids)
                lessons.append(Example(parse.text, parse.intent if parse.in_scope else None, spans))
            self._progress("Reading", row + 1, len(texts))
        targets = _narrowed(wordings, self.text_reader.width).to(self.intents.device)
        self.before = dict(zip(texts, targets, strict=True))
        self._start_intents(examples, torch.zeros_like(self.intents))
        return lessons

    def _with_new_words(self, example: Example) -> str:
        """A text that shows what the teacher makes of words that the examples lack."""
        random, example = self.random, self.variants.of(example)
        if random.random() < NONSENSE_SHARE:
            return " ".join(random.choices(self._words, k=random.randint(1, 8)))
        words, start = [], 0
        for word in example.text.split(" "):
            in_value = any(span.start <= start < span.end for span in example.slots)
            is_new = random.random() < (NEW_IN_VALUES if in_value else NEW_ELSEWHERE)
            words.append(random.choice(self._words) if is_new else word)
            start += len(word) + 1
        return " ".join(words)


def _narrowed(wordings: np.ndarray, width: int) -> torch.Tensor:
    """The wordings along their `width` main axes, which keeps their cosines nearly as they are."""
    wide = functional.pad(torch.from_numpy(wordings), (0, max(width - wordings.shape[1], 0)))
    axes = torch.linalg.eigh(wide.T @ wide).eigenvectors[:, -width:]
    return functional.normalize(wide @ axes)


def distil(teacher: Snapshot, logs: Sequence[str], options: Options, progress: Progress) -> Trained:
    material, random = Material.of(list(teacher.bank)), Random(options.seed)
    wanted = LEAST_SEEN + PASSES * len({example.text for example in material.examples})
    seen = EFFORTS[options.effort] * min(wanted + 3 * len(set(logs)), MOST_SEEN)
    made_up = round(MADE_UP_AMONG_SEEN * seen) + 2000
    with seeded(options.seed):
        recipe = DistillingRecipe(teacher, material, logs, made_up, random, progress)
        budget = plan.Plan(round(seen / BATCH), BATCH)
        calibration, course = follow(recipe, budget, None, random, progress)
    readers = {"text_reader": "compact", "frame_reader": "bound"}
    return Trained(recipe, calibration, teacher.dictionary, asdict(options) | course | readers)

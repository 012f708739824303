"""From a model to a much smaller one that reads texts as it does."""

from collections.abc import Sequence
from dataclasses import asdict
from random import Random

import numpy as np
import torch
from torch.nn import functional

from framevec._util.progress import Progress
from framevec.data import Example
from framevec.learn import schedule
from framevec.learn.augment import Augmenter
from framevec.learn.config import EFFORTS, Options
from framevec.learn.loop import seeded
from framevec.learn.networks.student import Student, TranslatedTable
from framevec.learn.open_values import common_words
from framevec.learn.recipes.base import TrainingSet
from framevec.learn.recipes.default import DefaultRecipe
from framevec.learn.trainer import Trained, run_schedule
from framevec.runtime.encoder import open_tokenizer
from framevec.runtime.pipeline import Pipeline

BATCH = 64
MIN_SEEN, PASSES, MAX_SEEN = 60_000, 50, 550_000
MADE_UP_AMONG_SEEN = 0.04
EMBEDDING_WEIGHT = 1.0
BLANKING_GAIN = 1.5
NONSENSE_SHARE = 0.1
NEW_IN_VALUES, NEW_ELSEWHERE = 0.1, 0.03
"""The share of a made-up text's words that are drawn from the vocabulary."""


class DistillingRecipe(DefaultRecipe):
    """The default recipe, where the teacher labels more texts and gives each its wording."""

    def __init__(
        self,
        teacher: Pipeline,
        training_set: TrainingSet,
        logs: Sequence[str],
        made_up: int,
        random: Random,
        progress: Progress,
    ) -> None:
        tokenizer = open_tokenizer(teacher.files, "text")
        table = teacher.files.array("text-embeddings") * teacher.files.array("text-scales")
        used = {token for example in training_set.examples for token in tokenizer.ids(example.text)}
        student = Student(tokenizer.backend, TranslatedTable(torch.from_numpy(table), used))
        augmenter = Augmenter(training_set.examples, teacher.dictionary, random)
        super().__init__(training_set, student, "bound", augmenter, random)
        self.drift_weight = EMBEDDING_WEIGHT
        self.blanking *= BLANKING_GAIN
        self._teacher, self._logs, self._made_up, self._progress = teacher, logs, made_up, progress
        self._words = common_words(tokenizer.backend) or [augmenter.gibberish()]

    def prepare(self, examples: Sequence[Example]) -> list[Example]:
        teacher, labelled = self._teacher, dict.fromkeys(e.text for e in self.training_set.examples)
        made_up = map(self._with_new_words, self.random.choices(examples, k=self._made_up))
        texts = list(labelled | dict.fromkeys([*self._logs, *made_up]))
        lessons, embeddings = [], np.empty((len(texts), teacher.intents.width), np.float32)
        for row, analysis in enumerate(teacher.analyze_many(texts)):
            parse, embeddings[row] = teacher.parse_of(analysis), analysis.encoding.embedding
            if parse.text not in labelled:
                spans = tuple(span for span in parse.slots if span.label in self.label_ids)
                lessons.append(Example(parse.text, parse.intent if parse.in_scope else None, spans))
            self._progress("Reading", row + 1, len(texts))
        targets = _narrowed(embeddings, self.text_reader.width).to(self.intents.device)
        self.before = dict(zip(texts, targets, strict=True))
        self._start_intents(examples, torch.zeros_like(self.intents))
        return lessons

    def _with_new_words(self, example: Example) -> str:
        """A text that shows what the teacher makes of words that the examples lack."""
        random, example = self.random, self.augmenter.of(example)
        if random.random() < NONSENSE_SHARE:
            return " ".join(random.choices(self._words, k=random.randint(1, 8)))
        words, start = [], 0
        for word in example.text.split(" "):
            in_value = any(span.start <= start < span.end for span in example.slots)
            is_new = random.random() < (NEW_IN_VALUES if in_value else NEW_ELSEWHERE)
            words.append(random.choice(self._words) if is_new else word)
            start += len(word) + 1
        return " ".join(words)


def _narrowed(embeddings: np.ndarray, width: int) -> torch.Tensor:
    """The wordings along their `width` main axes, which keeps their cosines nearly as they are."""
    wide = functional.pad(torch.from_numpy(embeddings), (0, max(width - embeddings.shape[1], 0)))
    axes = torch.linalg.eigh(wide.T @ wide).eigenvectors[:, -width:]
    return functional.normalize(wide @ axes)


def distil(teacher: Pipeline, logs: Sequence[str], options: Options, progress: Progress) -> Trained:
    training_set, random = TrainingSet.of(list(teacher.examples)), Random(options.seed)
    wanted = MIN_SEEN + PASSES * len({example.text for example in training_set.examples})
    seen = EFFORTS[options.effort] * min(wanted + 3 * len(set(logs)), MAX_SEEN)
    made_up = round(MADE_UP_AMONG_SEEN * seen) + 2000
    with seeded(options.seed):
        recipe = DistillingRecipe(teacher, training_set, logs, made_up, random, progress)
        budget = schedule.Schedule(round(seen / BATCH), BATCH)
        calibration, course = run_schedule(recipe, budget, None, random, progress)
    readers = {"text_reader": "compact", "frame_reader": "bound"}
    return Trained(recipe, calibration, teacher.dictionary, asdict(options) | course | readers)

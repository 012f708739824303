"""Distillation: the default recipe on a small LSTM, where a teacher labels more texts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from framevec._util.progress import Progress
from framevec.data import Example
from framevec.learn.augment.messages import MessageWriter
from framevec.learn.augment.open_values import common_words
from framevec.learn.augment.phrases import Phrases
from framevec.learn.augment.values import Augmenter
from framevec.learn.config import EFFORTS, Options
from framevec.learn.loop import seeded
from framevec.learn.networks.student import Student, TranslatedTable
from framevec.learn.recipes.default import DefaultRecipe, Reference, joint_reader
from framevec.learn.schedule import Schedule
from framevec.learn.trainer import run_schedule
from framevec.learn.training_set import TrainingSet
from framevec.runtime.config import ModelConfig
from framevec.runtime.encoder import open_tokenizer
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.teacher import TEACHER, Teacher

BATCH = 64
MIN_SEEN, PASSES, MAX_SEEN = 60_000, 50, 550_000
MADE_UP_AMONG_SEEN = 0.04
STUDENT_SETTINGS: dict[str, Any] = {
    "drift_weight": 1.0,
    "token_dropout": 0.3,
    "few_shot_dropout": 0.12,
}
"""The student should match the teacher's embeddings, and it has only context to go by."""
NONSENSE_SHARE = 0.1
NEW_IN_VALUES, NEW_ELSEWHERE = 0.1, 0.03
"""The share of a made-up text's words that are drawn from the vocabulary."""


def distil(
    teacher: Pipeline, logs: Sequence[str], options: Options, keep_teacher: bool, progress: Progress
) -> Model:
    """Train a student on the teacher's examples, and on its parses of variants and of the logs."""
    random, settings = Random(options.seed), replace(options.hyperparameters, **STUDENT_SETTINGS)
    training_set = TrainingSet.of(list(teacher.examples), random)
    training_set = replace(training_set, labels=sorted({*training_set.labels, *teacher.labels}))
    labelled = dict.fromkeys(example.text for example in training_set.examples)
    wanted = MIN_SEEN + PASSES * len(labelled) + 3 * len(set(logs))
    seen = EFFORTS[options.effort] * min(wanted, MAX_SEEN)
    tokenizer = open_tokenizer(teacher.files, "text")
    augmenter = Augmenter(training_set.examples, teacher.dictionary, random, settings)
    words = common_words(tokenizer.backend) or [augmenter.random_letters()]
    drawn = random.choices(training_set.early, k=round(MADE_UP_AMONG_SEEN * seen) + 2000)
    variants = [_with_new_words(augmenter.vary(example), words, random) for example in drawn]
    texts = list(labelled | dict.fromkeys([*logs, *variants]))

    made_up, embeddings = [], np.empty((len(texts), teacher.intents.width), np.float32)
    for row, analysis in enumerate(teacher.analyze_many(texts)):
        parse, embeddings[row] = teacher.parse_of(analysis), analysis.encoding.embedding
        is_plain = len(analysis.encoding.units.offsets) == len(tokenizer.split(parse.text).offsets)
        if parse.text not in labelled and is_plain and not parse.negated:
            spans = tuple(span for span in analysis.slots if span.label in training_set.labels)
            made_up.append(Example(parse.text, parse.intent if parse.in_scope else None, spans))
        progress("Reading", row + 1, len(texts))

    def embed(texts: Sequence[str]) -> torch.Tensor:
        found = [analysis.encoding.embedding for analysis in teacher.analyze_many(texts)]
        return torch.from_numpy(np.stack(found))

    writer = None
    if teacher.config.finds_requests and (phrases := Phrases.of(training_set.language)):
        of_texts = dict(zip(texts, torch.from_numpy(embeddings), strict=True))
        writer = MessageWriter(training_set.examples, phrases, augmenter, of_texts, embed)
    with seeded(options.seed):
        table = teacher.files.array("text-embeddings") * teacher.files.array("text-scales")
        used = {token for text in labelled for token in tokenizer.ids(text)}
        student = Student(tokenizer.backend, TranslatedTable(torch.from_numpy(table), used))
        axes = _main_axes(embeddings, student.width)
        narrowed = functional.normalize(torch.from_numpy(embeddings) @ axes.T)
        reference = Reference(dict(zip(texts, narrowed, strict=True)))
        reader = joint_reader(training_set, student, writer is not None)
        recipe = DefaultRecipe(training_set, reader, "bound", augmenter, writer, reference)
        description = asdict(replace(options, hyperparameters=settings))
        description |= {"text_reader": "compact", "frame_reader": "bound", "prefinetuned": False}
        schedule = Schedule(round(seen / BATCH), BATCH)
        trained = run_schedule(
            recipe, schedule, teacher.dictionary, description, random, progress, made_up
        )
    progress("Exporting", 0, 1)
    if not keep_teacher:
        return trained.model()
    files = trained.model().pipeline.files
    labels = [*map(training_set.labels.index, teacher.config.labels)]
    Teacher.store(files, teacher.files, axes.numpy(), labels)
    config = ModelConfig.open(files)
    config.tokenizers[TEACHER] = teacher.config.tokenizers["text"]
    config.store(files)
    return Model(Pipeline.open(files))


def _with_new_words(example: Example, words: Sequence[str], random: Random) -> str:
    """A text that shows what the teacher makes of words that the examples lack."""
    if random.random() < NONSENSE_SHARE:
        return " ".join(random.choices(words, k=random.randint(1, 8)))
    changed, start = [], 0
    for word in example.text.split(" "):
        in_value = any(span.start <= start < span.end for span in example.slots)
        is_new = random.random() < (NEW_IN_VALUES if in_value else NEW_ELSEWHERE)
        changed.append(random.choice(words) if is_new else word)
        start += len(word) + 1
    return " ".join(changed)


def _main_axes(embeddings: np.ndarray, count: int) -> torch.Tensor:
    """[count, width]: the principal axes, along which the embeddings nearly keep their cosines."""
    width = embeddings.shape[1]
    wide = functional.pad(torch.from_numpy(embeddings), (0, max(count - width, 0)))
    return torch.linalg.eigh(wide.T @ wide).eigenvectors[:width, -count:].T

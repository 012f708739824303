"""The downstream test: how good a parser each kind of word vectors makes."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Example
from framevec.data.text import fold
from framevec.learn.config import Effort
from framevec.runtime.intents import means_out_of_scope
from framevec.tasks.evaluation.evaluate import Evaluation, evaluate, scored_examples
from framevec.tasks.evaluation.outcome import Outcome
from framevec.tasks.training import train
from framevec.tasks.word_vectors.symbolic import SymbolicParser
from framevec.words.epochs import Stopwatch

log = logging.getLogger(__name__)

TEST_SHARE = 0.2


class Result(NamedTuple):
    """A parser's scores on the task's test examples."""

    intent_accuracy: float | None
    slot_f1: float | None
    cpu_seconds: float
    """To train the parser."""


@dataclass(frozen=True)
class Task:
    """One split of a data set, on which all parsers of a comparison are trained and scored."""

    train: Dataset
    test: list[Example]
    seed: int = 0
    effort: Effort = "normal"
    progress: Progress = silent

    @classmethod
    def of(
        cls,
        data: Dataset,
        per_intent: int | None = None,
        examples: int | None = None,
        seed: int = 0,
        effort: Effort = "normal",
        progress: Progress = silent,
    ) -> "Task":
        """Test on the rows marked as test, or else on a fifth. Train on a draw from the others."""
        if any(size is not None and size < 1 for size in (per_intent, examples)):
            raise DataError("Train on at least one example.")
        random, everything = Random(seed), data.flattened()
        if not (test := [example for example in everything if example.split == "test"]):
            texts = list(dict.fromkeys(fold(example.text) for example in everything))
            held = set(random.sample(texts, round(TEST_SHARE * len(texts))))
            test = [example for example in everything if fold(example.text) in held]
            everything = [example for example in everything if fold(example.text) not in held]
        pool = [example for example in everything if example.split not in ("dev", "test")]
        drawn, taken = [], Counter[str | None]()
        for example in random.sample(pool, len(pool)):
            taken[example.intent] += 1
            if per_intent is None or taken[example.intent] <= per_intent:
                drawn.append(example)
        training = replace(data, examples=drawn[:examples])
        if not training.examples or not test:
            raise DataError(f"{len(data)} examples are too few to both train and test on.")
        log.info(f"Training on {len(training):,} examples, and testing on {len(test):,}.")
        return cls(training, scored_examples(test), seed, effort, progress)

    def symbolic(self) -> Result:
        """Score the baseline that has no vectors."""
        stopwatch = Stopwatch()
        parser = SymbolicParser(self.train)
        seconds, known = stopwatch.read()["cpu_seconds"], self.train.intents

        def outcome(example: Example) -> Outcome:
            is_probe = means_out_of_scope(example.intent) and example.intent not in known
            return Outcome(
                example, parser.parse(example.text), True, is_probe, [], [], (False,) * 3
            )

        scores = Evaluation([*map(outcome, self.test)], threshold=0.0)
        return Result(scores.intent_accuracy, scores.slot_f1, seconds)

    def from_scratch(self) -> Result:
        """Score the baseline that learns its own subword vectors."""
        return self._trained(text_reader="lstm")

    def frozen(self, vectors: str) -> Result:
        """Score an LSTM over vectors that stay as they are."""
        return self._trained(vectors=vectors, freeze=True)

    def fine_tuned(self, vectors: str, is_encoder: bool) -> Result:
        """The same with the vectors trained too. An encoder is the text reader, with no LSTM."""
        return self._trained(**{"text_reader" if is_encoder else "vectors": vectors})

    def _trained(self, **options: Any) -> Result:
        stopwatch = Stopwatch()
        model = train(
            self.train, seed=self.seed, effort=self.effort, progress=self.progress, **options
        )
        seconds = stopwatch.read()["cpu_seconds"]
        scores = evaluate(model, self.test)
        return Result(scores.intent_accuracy, scores.slot_f1, seconds)

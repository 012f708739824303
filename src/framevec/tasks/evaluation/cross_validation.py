"""Stratified k-fold cross-validation, with the repeats of a text kept in one fold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Unpack

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Example
from framevec.data.logged_calls import has_calls
from framevec.data.text import fold
from framevec.formats.in_memory import Data, as_dataset
from framevec.runtime.model import Model
from framevec.tasks.evaluation.evaluate import Evaluation
from framevec.tasks.evaluation.outcome import Outcome, outcomes_of
from framevec.tasks.training import TrainOptions, train


def split(examples: Sequence[Example], count: int, seed: int = 0) -> list[list[Example]]:
    """Folds with a like share of each intent. Repeats of a text stay in one fold."""
    repeats: dict[str, list[Example]] = {}
    for example in examples:
        repeats.setdefault(fold(example.text), []).append(example)
    if not 2 <= count <= len(repeats):
        raise DataError(
            f"Cannot make {count} folds of {len(repeats)} distinct texts: there must be at least "
            "2 folds, and a text for each."
        )
    groups = Random(seed).sample(list(repeats.values()), len(repeats))
    groups.sort(key=lambda group: group[0].intent or "")
    return [[example for group in groups[at::count] for example in group] for at in range(count)]


def held_out_models(
    dataset: Dataset,
    examples: Sequence[Example],
    count: int,
    progress: Progress,
    options: TrainOptions,
) -> Iterator[tuple[Model, list[Example]]]:
    """For each fold of the examples, a model trained on the other folds, and the fold."""
    folds = split(examples, count, options.get("seed", 0))
    for number, held_out in enumerate(folds, start=1):

        def report(stage: str, done: int, total: int, number: int = number) -> None:
            progress(f"{stage} fold {number} of {count}", done, total)

        rest = [example for other in folds if other is not held_out for example in other]
        yield train(replace(dataset, examples=rest), progress=report, **options), held_out


def cross_validate(
    data: Data, folds: int = 5, *, progress: Progress = silent, **options: Unpack[TrainOptions]
) -> Evaluation:
    """Score each example with a model trained on the other folds. `options` go to `train`.

    print(framevec.cross_validate(framevec.read("data/"), folds=5, effort="quick"))
    """
    dataset = as_dataset(data)
    if has_calls(dataset):
        raise DataError("These are tool calls. Use `framevec.cross_validate_routes`.")
    outcomes: list[Outcome] = []
    thresholds = []
    examples = dataset.for_training()
    for model, held_out in held_out_models(dataset, examples, folds, progress, options):
        outcomes += outcomes_of(model, held_out, silent)
        thresholds.append(model.threshold)
    return Evaluation(outcomes, sum(thresholds) / folds)

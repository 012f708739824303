"""From a data set to a model."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.data.text import canonical
from framevec.learn.calibration import calibrate
from framevec.learn.config import EFFORTS, PREFINETUNED_SETTINGS, Options
from framevec.learn.encoder_names import SHORT_NAMES
from framevec.learn.encoders import default_reader, text_encoder
from framevec.learn.export.model import export
from framevec.learn.loop import Loop, best_device, seeded
from framevec.learn.prefinetuned.delta import Delta
from framevec.learn.recipes.base import Batch, PaperRecipe, Recipe
from framevec.learn.recipes.default import DefaultRecipe, default_recipe
from framevec.learn.schedule import CALIBRATION_POINT, Schedule, batches, parameter_groups
from framevec.learn.training_set import TrainingSet
from framevec.runtime.config import ModelConfig
from framevec.runtime.edits import build
from framevec.runtime.intents import Calibration
from framevec.runtime.model import Model
from framevec.runtime.slots.gazetteer import shown_by
from framevec.runtime.slots.scorer import Weights
from framevec.runtime.values import slot_types

log = logging.getLogger(__name__)

MAX_EXAMPLE_CHARACTERS = 10_000


@dataclass(frozen=True, kw_only=True)
class Trained:
    """Networks that have finished training, and all else that a model is made from."""

    recipe: Recipe
    calibration: Calibration
    weights: Weights
    dictionary: Dictionary
    description: dict[str, Any]

    def model(self, int8: bool = True) -> Model:
        training_set, writer = self.recipe.training_set, self.recipe.message_writer
        files, tokenizers = export(self.recipe, int8)
        files.put_record("dictionary", asdict(self.dictionary))
        config = ModelConfig(
            labels=training_set.labels,
            trained_intents=training_set.intents,
            finds_spans=isinstance(self.recipe, DefaultRecipe),
            frame_reader=self.description["frame_reader"],
            tokenizers=tokenizers,
            training=self.description,
            weights=self.weights,
            language=training_set.language,
            finds_requests=writer is not None,
            negation_words=[*writer.phrases.negation_words] if writer else [],
            chat_intents=sorted(writer.chat_intents, key=str) if writer else [],
            negative_intents=sorted(writer.negative_intents, key=str) if writer else [],
            trained_threshold=self.calibration.threshold,
        )
        config.store(files)
        return Model(build(files, training_set.examples, self.calibration))


def fit(
    data: Dataset,
    options: Options,
    dev: Dataset | None = None,
    progress: Progress = silent,
    run: Callable[..., Trained] | None = None,
) -> Trained:
    """Choose the encoder, the recipe and the schedule for the data, and train.

    `run` takes the place of `run_schedule`.
    """
    examples, random = _usable(data), Random(options.seed)
    training_set = TrainingSet.of(
        examples, random, data.for_calibration() if dev is None else dev.flattened()
    )
    dictionary = Dictionary(synonyms=shown_by(examples).synonyms) + data.dictionary
    dictionary.types = {**slot_types(examples, dictionary.types)}
    text_reader = options.text_reader or default_reader(examples)
    frame_reader = options.frame_reader or ("lstm" if options.recipe == "paper" else "bound")
    with seeded(options.seed):
        encoder = text_encoder(
            text_reader, [canonical(e.text) for e in examples], options, progress
        )
        # Without slots it gains little, and costs a point where intents lie close together.
        is_wanted = options.prefinetuned and options.recipe == "default" and training_set.labels
        delta = Delta.of(encoder) if is_wanted else None
        settings = replace(options.hyperparameters, **PREFINETUNED_SETTINGS if delta else {})
        options = replace(options, prefinetuned=delta is not None, hyperparameters=settings)
        recipe: Recipe
        if options.recipe == "paper":
            recipe = PaperRecipe(training_set, encoder, frame_reader)
        else:
            recipe = default_recipe(
                training_set, encoder, frame_reader, dictionary, settings, random, delta
            )
        description = asdict(options) | {
            "text_reader": SHORT_NAMES.get(text_reader, text_reader),
            "text_reader_revision": encoder.revision,
            "frame_reader": SHORT_NAMES.get(frame_reader, frame_reader),
        }
        schedule = Schedule.of(recipe, EFFORTS[options.effort], options.epochs)
        return (run or run_schedule)(recipe, schedule, dictionary, description, random, progress)


def run_schedule(
    recipe: Recipe,
    schedule: Schedule,
    dictionary: Dictionary,
    description: dict[str, Any],
    random: Random,
    progress: Progress,
    made_up: Sequence[Example] = (),
) -> Trained:
    """Train a recipe's networks, and calibrate them on examples that they have not yet seen."""
    recipe.to(best_device())
    loop = Loop(recipe, parameter_groups(recipe, schedule.rate_factor), schedule.steps, progress)
    early, held_out = recipe.training_set.early, recipe.training_set.held_out
    plain_steps = round((1 - schedule.adversarial_share) * schedule.steps)

    def train_on(examples: list[Example], share: float) -> None:
        mixed = [*examples * max(len(made_up) // len(examples), 1), *made_up]
        drawn = batches(mixed, schedule.batch_size, recipe.text_reader.encoder.pads, random)
        until = round(share * schedule.steps)
        loop.run((Batch(each, loop.step >= plain_steps) for each in drawn), until)

    train_on(early, CALIBRATION_POINT if held_out else 1.0)
    calibration, weights = calibrate(recipe, dictionary, random)
    if not recipe.training_set.dev:
        weights = weights._replace(tagger=recipe.settings.tagger_discount * weights.tagger)
    train_on(early + 3 * held_out, 1.0)  # They have some catching up to do.
    epochs = schedule.steps * schedule.batch_size / len(early + held_out)
    return Trained(
        recipe=recipe,
        calibration=calibration,
        weights=weights,
        dictionary=dictionary,
        description=description | asdict(schedule) | {"epochs": epochs, "losses": {**loop.curves}},
    )


def _usable(data: Dataset) -> list[Example]:
    examples = data.for_training()
    has_intents = any(example.intent is not None for example in examples)
    usable = [
        example
        for example in examples
        if canonical(example.text)
        and (example.intent is not None or example.slots or not has_intents)
    ]
    if not any(example.intent is not None or example.slots for example in usable):
        cause = "has an intent or a slot" if examples else "is left for training"
        raise DataError(f"None of the {len(data)} examples {cause}. `framevec inspect` tells more.")
    if left_out := len(examples) - len(usable):
        log.warning("%d examples are blank or unlabelled, and are not trained on.", left_out)
    if held_out := sum(1 for _ in data.filled()) - len(examples):
        log.info("%d examples are marked as dev or test, and are not trained on.", held_out)
    longest = max(usable, key=lambda example: len(example.text))
    if len(longest.text) > MAX_EXAMPLE_CHARACTERS:
        raise DataError(
            f"{longest.source or 'An example'}: the text has {len(longest.text):,} characters, "
            f"and a training example may have {MAX_EXAMPLE_CHARACTERS:,}. Split it."
        )
    return usable

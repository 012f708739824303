"""From a data set to a model."""

import logging
from dataclasses import asdict, dataclass
from random import Random

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.learn import schedule
from framevec.learn.augment import Augmenter
from framevec.learn.calibration import calibrate
from framevec.learn.config import EFFORTS, Options
from framevec.learn.encoder_names import SHORT_NAMES
from framevec.learn.encoders import default_reader, text_encoder
from framevec.learn.export.model import export
from framevec.learn.loop import Loop, best_device, seeded
from framevec.learn.recipes.base import PaperRecipe, Recipe, TrainingSet
from framevec.learn.recipes.default import DefaultRecipe
from framevec.runtime.edits import first_pipeline
from framevec.runtime.intents import Calibration
from framevec.runtime.model import Model
from framevec.runtime.slots.gazetteer import joined, shown_by
from framevec.runtime.slots.habits import habits_of
from framevec.runtime.slots.patterns import patterns_of

log = logging.getLogger(__name__)

MAX_EXAMPLE_CHARACTERS = 10_000
LARGER_ENGLISH = "sentence-transformers/all-MiniLM-L12-v2"


@dataclass(frozen=True)
class Trained:
    """Networks that have finished training, and all else that a model is made from."""

    recipe: Recipe
    calibration: Calibration
    dictionary: Dictionary
    description: dict[str, object]

    def model(self, int8: bool = True) -> Model:
        training_set = self.recipe.training_set
        parts, tokenizers = export(self.recipe, int8)
        parts.put_record("dictionary", asdict(self.dictionary))
        finds_spans = isinstance(self.recipe, DefaultRecipe)
        label_ids = {label: at for at, label in enumerate(training_set.labels)}
        tags_slots = finds_spans and training_set.labels
        record = {
            "labels": training_set.labels,
            "trained_intents": training_set.intents,
            "finds_spans": finds_spans,
            "habits": habits_of(training_set.examples, label_ids) if tags_slots else {},
            "patterns": patterns_of(training_set.examples, label_ids) if tags_slots else {},
            "neighbours": self.recipe.neighbours(),
            "frame_reader": self.description["frame_reader"],
            "tokenizers": tokenizers,
            "training": self.description,
        }
        parts.put_record("model", record)
        return Model(first_pipeline(parts, training_set.examples, self.calibration))


def fit(
    data: Dataset, options: Options, dev: Dataset | None = None, progress: Progress = silent
) -> Trained:
    training_set = _training_set(data)
    dictionary = joined(
        Dictionary(synonyms=shown_by(training_set.examples).synonyms), data.dictionary
    )
    text_reader = options.text_reader or default_reader(training_set.examples)
    if options.effort == "best" and not options.text_reader and text_reader == "english":
        text_reader = LARGER_ENGLISH
    frame_reader = options.frame_reader or ("lstm" if options.recipe == "paper" else "bound")
    random = Random(options.seed)
    with seeded(options.seed):
        texts = [example.text for example in training_set.examples]
        encoder = text_encoder(text_reader, texts, options, progress)
        recipe: Recipe
        if options.recipe == "paper":
            recipe = PaperRecipe(training_set, encoder, frame_reader)
        else:
            augmenter = Augmenter(training_set.examples, dictionary, random)
            recipe = DefaultRecipe(training_set, encoder, frame_reader, augmenter, random)
        examples = schedule.folded(training_set.examples)
        budget = schedule.Schedule.of(recipe, examples, EFFORTS[options.effort], options.epochs)
        calibration, course = run_schedule(recipe, budget, dev, random, progress)

    description = asdict(options) | course
    description["text_reader"] = SHORT_NAMES.get(text_reader, text_reader)
    description["frame_reader"] = SHORT_NAMES.get(frame_reader, frame_reader)
    return Trained(recipe, calibration, dictionary, description)


def run_schedule(
    recipe: Recipe,
    budget: schedule.Schedule,
    dev: Dataset | None,
    random: Random,
    progress: Progress,
) -> tuple[Calibration, dict[str, object]]:
    """Train a recipe's networks, and give their calibration and a record of how it went."""
    recipe.to(best_device())
    loop = Loop(recipe, schedule.parameter_groups(recipe), budget.steps, progress)
    examples = schedule.folded(recipe.training_set.examples)
    early, held_out = schedule.hold_out(examples, random) if dev is None else (examples, [])
    made_up = recipe.prepare(early)

    def train_on(examples: list[Example], share: float) -> None:
        by_length = recipe.text_reader.encoder.pads
        mixed = examples * max(len(made_up) // len(examples), 1) + made_up
        batches = schedule.batches(mixed, budget.batch_size, by_length, random)
        recipe.has_adversary = False
        loop.run(batches, until=round(min(share, 1 - budget.adversarial_share) * budget.steps))
        recipe.has_adversary = True
        loop.run(batches, until=round(share * budget.steps))

    if dev is not None:
        train_on(examples, 1.0)
        calibration = calibrate(recipe, examples, dev.flattened(), random)
    else:
        train_on(early, schedule.CALIBRATION_POINT)
        calibration = calibrate(recipe, early, held_out, random)
        train_on(examples + 2 * held_out, 1.0)  # They have some catching up to do.
    epochs = budget.steps * budget.batch_size / len(examples)
    return calibration, asdict(budget) | {"epochs": epochs, "losses": loop.curves}


def _training_set(data: Dataset) -> TrainingSet:
    examples = data.for_training()
    has_intents = any(example.intent is not None for example in examples)
    usable = [
        example
        for example in examples
        if example.text.strip() and (example.intent is not None or example.slots or not has_intents)
    ]
    if not any(example.intent is not None or example.slots for example in usable):
        cause = "has an intent or a slot" if examples else "is left for training"
        raise DataError(f"None of the {len(data)} examples {cause}. `framevec inspect` tells more.")
    if left_out := len(examples) - len(usable):
        log.warning("%d examples are blank or unlabelled, and are not trained on.", left_out)
    longest = max(usable, key=lambda example: len(example.text))
    if len(longest.text) > MAX_EXAMPLE_CHARACTERS:
        raise DataError(
            f"{longest.source or 'An example'}: the text has {len(longest.text):,} characters, "
            f"and a training example may have {MAX_EXAMPLE_CHARACTERS:,}. Split it."
        )
    return TrainingSet.of(usable)

"""Warm start: a short training that goes on from an earlier model's weights.

The recipe is that of a full training, and holds the embeddings near the pretrained encoder's, not
the earlier model's. So a series of warm starts does not drift further with each one.
"""

import logging
import math
from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any
from zlib import crc32

import torch
from torch.nn import functional

from framevec._util.progress import Progress
from framevec.data import DataError, Dataset, Dictionary, Example, ModelError
from framevec.data.text import fold
from framevec.learn.changes import Changes
from framevec.learn.config import Options
from framevec.learn.export.read_back import SavedWeights
from framevec.learn.recipes.default import DefaultRecipe
from framevec.learn.recipes.rehearsal import RehearsalRecipe
from framevec.learn.schedule import MIN_SEEN, Schedule
from framevec.learn.trainer import Trained, fit, run_schedule
from framevec.learn.training_set import TrainingSet, hold_out
from framevec.runtime.edits import additions
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.slots.bio import OUTSIDE, begin_tag

log = logging.getLogger(__name__)

MIN_SHARE, SHARE_GAIN = 0.1, 1.8
"""Of a full training's steps and rates: the first, plus the second times the share that changed."""
NEW_TAGS_SHARE = 0.5
"""The least where there are tags to learn from nothing: a new slot's, or those of requests."""
ENOUGH_SPANS = 10
"""A new slot with fewer has less to teach, and gets as much less of that share."""
INTENT_STEPS, INTENT_RATE, EXAMPLES_AN_INTENT = 40, 5e-3, 20


def fit_from(
    earlier: Pipeline, data: Dataset, options: Options, dev: Dataset | None, progress: Progress
) -> Model:
    """Train on the data and on what `add` gave the earlier model, starting from its weights."""
    saved = SavedWeights(earlier.files)
    _check(earlier, saved, options)
    record = earlier.config.training
    options = replace(
        options,
        text_reader=options.text_reader or record["text_reader"],
        prefinetuned=record.get("prefinetuned", False),
        all_scripts=record.get("all_scripts", True),
    )
    added = additions(earlier.files, unless_in=data.for_training())
    if added.examples:
        log.info(f"Also training on the {len(added):,} examples that `add` gave the earlier model.")
    trained = fit(data + added, options, dev, progress, partial(_run, earlier, saved))
    progress("Exporting", 0, 1)
    model = trained.model()
    if added != Dataset():
        model.add(added)  # So that the next training keeps them too.
    threshold = earlier.intents.calibration.threshold
    if earlier.config.trained_threshold not in (None, threshold):
        log.info(f"Keeping the threshold of {threshold:.3f}, which was set by hand.")
        model.threshold = threshold
    progress("Exporting", 1, 1)
    return model


def _check(earlier: Pipeline, saved: SavedWeights, options: Options) -> None:
    config = earlier.config
    reader = config.training["text_reader"]
    obstacles = {
        "it has the paper's recipe": not config.finds_spans,
        "it is compact. Go on from the model that it was made of": reader == "compact",
        f"it has the frame reader {config.frame_reader}": config.frame_reader != "bound",
        f"its text reader is {reader}, and only BERT and RoBERTa can be": not saved.graph.is_bert,
    }
    for obstacle in filter(obstacles.get, obstacles):
        raise ModelError(f"Cannot go on from this model: {obstacle}. Train without --from.")
    conflicts = {
        "--recipe paper": options.recipe != "default",
        "--vectors": options.vectors,
        "--text-reader lstm": options.text_reader == "lstm",
        "--frame-reader": options.frame_reader not in (None, "bound"),
        "--adapt": options.adapt,
    }
    for option in filter(conflicts.get, conflicts):
        raise DataError(f"--from keeps the earlier model's network, so it cannot take {option}.")


def _run(
    earlier: Pipeline,
    saved: SavedWeights,
    recipe: DefaultRecipe,
    full: Schedule,
    dictionary: Dictionary,
    description: dict[str, Any],
    random: Random,
    progress: Progress,
) -> Trained:
    """`run_schedule` from the earlier weights, for a part of the `full` schedule."""
    config = earlier.config
    seen = {*map(_checksum, earlier.examples), *config.training.get("dropped_texts", ())}
    data = recipe.training_set = _calibrating_on_unseen(recipe.training_set, seen, random)
    changes = Changes.between(_learned(earlier), data.early + data.held_out)
    _load(recipe, saved, earlier, changes, description["text_reader"])
    _fit_intent_vectors(recipe, random)

    if lacks_requests := recipe.message_writer is not None and not config.finds_requests:
        log.info("The earlier model has yet to learn chat and negation, which takes longer, once.")
    share = _share_of(full, changes, len(data.early + data.held_out), lacks_requests)
    # The tags of requests are learned from every example, so nothing can be held as it was.
    rate = 1.0 if lacks_requests else share
    steps = full.steps if description["epochs"] else math.ceil(share * full.steps)
    schedule = Schedule(steps, full.batch_size, share * full.adversarial_share, rate_factor=rate)
    log.info(f"{len(changes.examples):,} examples are new or changed since the earlier model.")

    # What has changed gets about as many passes as in a full training.
    held_out = {example.text for example in data.held_out}
    repeats = [e for e in changes.examples if e.text not in held_out] * round(1 / share - 1)
    description |= {
        "warm_starts": config.training.get("warm_starts", 0) + 1,
        "dropped_texts": sorted(seen.difference(map(_checksum, data.examples))),
    }
    rehearsal = RehearsalRecipe(recipe, changes, rate**2)
    # The earlier calibration is the prior, and stands as it is if no text is unseen.
    calibration = earlier.intents.calibration
    threshold = config.trained_threshold or calibration.threshold
    rehearsal.usual_calibration = replace(calibration, threshold=threshold)
    trained = run_schedule(rehearsal, schedule, dictionary, description, random, progress, repeats)
    weights = trained.weights if data.dev or data.held_out else config.weights
    return replace(trained, recipe=recipe, weights=weights)


def _share_of(full: Schedule, changes: Changes, examples: int, lacks_requests: bool) -> float:
    """The share of a full training's steps and learning rates that these changes call for."""
    labels = Counter(span.label for example in changes.examples for span in example.slots)
    spans = max(
        (n for label, n in labels.items() if label not in changes.earlier_labels), default=0
    )
    novelty = 1.0 if lacks_requests else min(spans / ENOUGH_SPANS, 1.0)
    for_tags = novelty * max(NEW_TAGS_SHARE, MIN_SEEN / (full.steps * full.batch_size))
    return min(max(MIN_SHARE + SHARE_GAIN * len(changes.examples) / examples, for_tags), 1.0)


def _calibrating_on_unseen(data: TrainingSet, seen: set[int], random: Random) -> TrainingSet:
    """With only such texts to calibrate on as the earlier network has never been trained on.

    New examples tend to be the hard ones, so none are held out unless they are most of the data.
    """
    early, held_out = data.early + data.held_out, list[Example]()
    dev = [example for example in data.dev if _checksum(example) not in seen]
    if known := len(data.dev) - len(dev):
        log.warning(
            f"The earlier model was trained on {known:,} of the {len(data.dev):,} dev examples. "
            "They are left out of calibration, and scores on them are too high."
        )
    unseen = [example for example in early if _checksum(example) not in seen]
    if not dev and 2 * len(unseen) >= len(early):
        rest, held_out = hold_out(unseen, random)
        early = rest + [example for example in early if _checksum(example) in seen]
    return replace(data, early=early, held_out=held_out, dev=dev)


def _checksum(example: Example) -> int:
    return crc32(fold(example.text).encode(errors="replace"))


def _learned(earlier: Pipeline) -> list[Example]:
    """Less those whose labels the network may not know: added, or with slots that were merged."""
    added, labels = {example.text for example in earlier.added}, earlier.config.labels
    merged = {label for label in labels if labels.count(label) > 1}
    return [
        example
        for example in earlier.examples
        if example.text not in added and merged.isdisjoint(span.label for span in example.slots)
    ]


def _load(
    recipe: DefaultRecipe, saved: SavedWeights, earlier: Pipeline, changes: Changes, name: str
) -> None:
    reader, config = recipe.text_reader, earlier.config
    try:
        saved.load_encoder(reader.encoder)
    except ValueError as error:
        raise ModelError(
            f"The encoder {name} is not the {config.training['text_reader']} that the earlier "
            f"model was trained from: {error}. Name that one, or train without --from."
        ) from error
    if reader.request_tagger and config.finds_requests:
        same = [[tag] for tag in range(len(reader.request_tagger.bias))]
        saved.load_tagger(reader.request_tagger, "request_tagger", same)
    if reader.tagger and config.labels:
        sources = [[OUTSIDE]]
        for label in recipe.training_set.labels:
            was = changes.earlier_labels.get(label, label)
            begins = [begin_tag(at) for at, each in enumerate(config.labels) if each == was]
            sources += [begins, [tag + 1 for tag in begins]]
        saved.load_tagger(reader.tagger, "tagger", sources)


def _fit_intent_vectors(recipe: DefaultRecipe, random: Random) -> None:
    """A model does not store them, so they are fitted to the frozen encoder first.

    Else their errors would distort the encoder (LP-FT, Kumar et al. 2022).
    """
    ids, settings = recipe.intent_ids, recipe.settings
    examples = [example for example in recipe.training_set.early if example.intent in ids]
    by_intent: dict[str | None, list[Example]] = {}
    for example in random.sample(examples, len(examples)):
        by_intent.setdefault(example.intent, []).append(example)
    sample = [e for same in by_intent.values() for e in same[:EXAMPLES_AN_INTENT]]
    embeddings = recipe.text_reader.embed([example.text for example in sample])
    intents = torch.tensor([ids[example.intent] for example in sample])
    margins = settings.intent_margin * functional.one_hot(intents, len(ids))
    optimizer = torch.optim.Adam([recipe.intents], INTENT_RATE)
    for _ in range(INTENT_STEPS):
        cosines = embeddings @ functional.normalize(recipe.intents).T - margins
        logits = settings.scale * functional.pad(cosines, (0, 1), value=settings.no_intent)
        torch.autograd.backward(functional.cross_entropy(logits, intents))
        optimizer.step()
        optimizer.zero_grad()

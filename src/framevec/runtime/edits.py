"""Giving a model its examples, and changing them without training."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, replace

import numpy as np

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.data.logged_calls import has_calls
from framevec.data.renaming import Renaming
from framevec.data.text import canonical, fold
from framevec.runtime.config import ModelConfig
from framevec.runtime.counts import Counts
from framevec.runtime.encoder import Encoding, TextEncoder
from framevec.runtime.intents import Calibration, Intents
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.routing.stored import has_router
from framevec.runtime.search.examples import ExampleStore, added_examples, example_record
from framevec.runtime.storage import ModelFiles

log = logging.getLogger(__name__)

Edit = Callable[[Pipeline], Pipeline]


def build(
    files: ModelFiles,
    examples: Sequence[Example],
    calibration: Calibration,
    added: Sequence[Example] = (),
    device: str = "cpu",
) -> Pipeline:
    """Complete a model's networks, config and dictionary with these examples."""
    encoder = TextEncoder(files, "text", device)
    encodings = _encoded(encoder, examples)
    _store(files, examples, np.stack([e.embedding for e in encodings]), calibration, added)
    pipeline = Pipeline(files, encoder)
    vectors = np.stack([*map(pipeline.example_vector, examples, encodings)])
    ExampleStore.store(files, examples, vectors)
    return pipeline


def additions(files: ModelFiles, unless_in: Iterable[Example] = ()) -> Dataset:
    """The dictionary entries and examples that `add` has given a model, less these texts."""
    texts = {fold(example.text) for example in unless_in}
    examples = [replace(e, split=None) for e in added_examples(files) if fold(e.text) not in texts]
    entries = files.record("added-dictionary") if "added-dictionary.json" in files else {}
    return Dataset(examples, dictionary=Dictionary(**entries))


def replacing(own: Pipeline, replaced: ModelFiles, path: object) -> Pipeline:
    """`own`, with the additions of the model whose folder it is about to take."""
    threshold = Intents.open(replaced).calibration.threshold
    is_set = ModelConfig.open(replaced).trained_threshold not in (None, threshold)
    if is_set and threshold != own.intents.calibration.threshold:
        log.warning(
            f"The threshold of {path} was set by hand to {threshold:.3f}. The model that replaces "
            f"it has {own.intents.calibration.threshold:.3f}. `framevec threshold` sets it again."
        )
    kept = additions(replaced, unless_in=own.examples)
    if kept.examples:
        log.info(f"Keeping the {len(kept):,} examples that `add` put in {path}.")
    return add(own, kept) if kept != Dataset() else own


def add(before: Pipeline, data: Dataset) -> Pipeline:
    if has_calls(data):
        raise DataError(
            "Tools and logged calls cannot be added. Put them with the rest, and train again."
        )
    offered = [example for example in data.for_training() if canonical(example.text)]
    if not offered and data.dictionary == Dictionary():
        raise DataError("There is no example to add.")
    for example in offered:
        if example.intent is None and before.intents.names != [None]:
            raise DataError(f"{example.source or repr(example.text)}: the example has no intent.")
    labels = {span.label for example in offered for span in example.slots}
    if unknown := sorted(map(str, labels.difference(before.labels))):
        log.warning(
            "Until training, new slots are found only by their values: %s", ", ".join(unknown)
        )

    # An example that is given again moves to the end, where it outranks a conflicting one.
    fresh = {_identity(example): example for example in offered}
    added = [e for e in before.added if _identity(e) not in fresh] + list(fresh.values())
    files = ModelFiles(before.files)
    _put_dictionaries(before, files, lambda dictionary: dictionary + data.dictionary)
    return _rebuilt(before, files, lambda e: _identity(e) not in fresh, [*fresh.values()], added)


def remove(before: Pipeline, texts: Collection[str], intents: Collection[str]) -> Pipeline:
    if not (texts or intents):
        raise DataError("There is nothing to remove: give the text of an example, or an intent.")
    for intent in intents:
        if intent not in before.intents.names:
            raise unknown_name("intent", intent, filter(None, before.intents.names))
    unwanted = {*map(fold, texts)}
    if absent := unwanted.difference(fold(example.text) for example in before.examples):
        raise DataError(f"The model holds no example {min(absent)!r}. Nothing was removed.")

    def stays(example: Example) -> bool:
        return example.intent not in intents and fold(example.text) not in unwanted

    return _rebuilt(before, ModelFiles(before.files), stays, [], [*filter(stays, before.added)])


def rename(before: Pipeline, renaming: Renaming) -> Pipeline:
    """The examples are encoded again, since a vector has a place for each name."""
    if has_router(before.files):
        raise DataError(
            "A router's names are those of its schemas. Change them there, and train again."
        )
    old, config, files = [*before.examples], before.config, ModelFiles(before.files)
    examples = [*map(renaming.example, old)]
    if examples == old and renaming.dictionary(before.dictionary) == before.dictionary:
        names = {label.name for label in before.labels} if renaming.slot else before.intents.names
        raise unknown_name("slot" if renaming.slot else "intent", renaming.old, filter(None, names))
    labels = [label._replace(name=renaming.slot_name(label.name)) for label in config.labels]
    intents = [*map(renaming.intent, config.trained_intents)]
    if config.frame_reader != "bound" and len({*labels, *intents}) < len(labels) + len(intents):
        raise DataError("A model with a learned frame reader cannot merge names. Train it again.")
    replace(
        config,
        labels=labels,
        trained_intents=intents,
        chat_intents=[*map(renaming.intent, config.chat_intents)],
        negative_intents=[*map(renaming.intent, config.negative_intents)],
    ).store(files)
    _put_dictionaries(before, files, renaming.dictionary)
    added = [*map(renaming.example, before.added)]
    return build(files, examples, before.intents.calibration, added, before.encoder.device)


def set_threshold(before: Pipeline, threshold: float) -> Pipeline:
    if not -1 <= threshold <= 1:
        raise DataError(f"A threshold is a cosine, from -1 to 1, not {threshold}.")
    files = ModelFiles(before.files)
    calibration = replace(before.intents.calibration, threshold=threshold)
    replace(before.intents, calibration=calibration).store(files)
    return Pipeline(files, before.encoder)


def _rebuilt(
    before: Pipeline,
    files: ModelFiles,
    stays: Callable[[Example], bool],
    new: list[Example],
    added: list[Example],
) -> Pipeline:
    """Only the new examples are encoded. The others keep their vectors."""
    kept = {row: example for row, example in enumerate(before.examples) if stays(example)}
    examples = [*kept.values(), *new]
    if not examples:
        raise DataError("That would leave the model with no examples. Nothing was removed.")
    encodings = _encoded(before.encoder, new)
    embeddings = np.vstack([before.embeddings()[list(kept)], *(e.embedding for e in encodings)])
    _store(files, examples, embeddings, before.intents.calibration, added)
    after = Pipeline(files, before.encoder)
    vectors = after.space.adopt(before.examples.vectors[list(kept)], before.intents.names)
    vectors = np.vstack([vectors, *map(after.example_vector, new, encodings)])
    ExampleStore.store(files, examples, vectors)
    return after


def _store(
    files: ModelFiles,
    examples: Sequence[Example],
    embeddings: np.ndarray,
    calibration: Calibration,
    added: Sequence[Example],
) -> None:
    """Write the parts that follow from the examples, but for their vectors."""
    identities = {*map(_identity, added)}
    always = {row for row, example in enumerate(examples) if _identity(example) in identities}
    Intents.of([e.intent for e in examples], embeddings, calibration, always).store(files)
    files.put_record("added", [*map(example_record, added)])
    Counts.of(examples, ModelConfig.open(files), added).store(files)


def _put_dictionaries(
    before: Pipeline, files: ModelFiles, changed: Callable[[Dictionary], Dictionary]
) -> None:
    files.put_record("dictionary", asdict(changed(before.dictionary)))
    files.put_record("added-dictionary", asdict(changed(additions(before.files).dictionary)))


def _identity(example: Example) -> tuple[object, ...]:
    return example.text, example.intent, example.slots


def _encoded(encoder: TextEncoder, examples: Sequence[Example]) -> list[Encoding]:
    texts = list(dict.fromkeys(example.text for example in examples))
    encodings = dict(zip(texts, encoder.many(map(encoder.tokenizer.split, texts)), strict=True))
    return [encodings[example.text] for example in examples]

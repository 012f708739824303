"""Giving a model its examples, and changing them without training."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace

import numpy as np

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.data.text import fold
from framevec.runtime.encoder import Encoding, TextEncoder
from framevec.runtime.intents import Calibration, Intents
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.search.examples import ExampleStore, example_record
from framevec.runtime.slots.gazetteer import joined
from framevec.runtime.slots.values import values_of
from framevec.runtime.storage import ModelFiles

log = logging.getLogger(__name__)

Edit = Callable[[Pipeline], Pipeline]


def first_pipeline(
    files: ModelFiles,
    examples: Sequence[Example],
    calibration: Calibration,
) -> Pipeline:
    """Complete freshly exported networks with the examples that they were trained on."""
    reader = TextEncoder(files, "text")
    encodings = _read(reader, examples)
    embeddings = np.stack([encoding.embedding for encoding in encodings])
    Intents.gather([e.intent for e in examples], embeddings, calibration).store(files)
    files.put_record("added", [])
    files.put_record("values", values_of(examples))
    pipeline = Pipeline(files, reader)
    ExampleStore.store(
        files, examples, np.stack([*map(pipeline.example_vector, examples, encodings)])
    )
    return pipeline


def add(before: Pipeline, data: Dataset) -> Pipeline:
    taught = {_identity(example) for example in before.added}
    offered = [example for example in data.for_training() if example.text.strip()]
    if not offered and data.dictionary == Dictionary():
        raise DataError("There is no example to add.")
    for example in offered:
        if example.intent is None and before.intents.names != [None]:
            raise DataError(f"{example.source or repr(example.text)}: the example has no intent.")
    labels = {span.label for example in offered for span in example.slots}
    if unknown := sorted(map(str, labels.difference(before.labels))):
        log.warning(
            "New slots are found in other texts only after training: %s", ", ".join(unknown)
        )

    # An example that is given again moves to the end, where it outranks a conflicting one.
    fresh = {_identity(example): example for example in offered}
    again = taught & fresh.keys()
    added = [e for e in before.added if _identity(e) not in again] + list(fresh.values())
    files = ModelFiles(before.files)
    files.put_record("dictionary", asdict(joined(before.dictionary, data.dictionary)))
    return _rebuilt(before, files, lambda e: _identity(e) not in fresh, [*fresh.values()], added)


def remove(before: Pipeline, texts: Collection[str], intents: Collection[str]) -> Pipeline:
    for intent in intents:
        if intent not in before.intents.names:
            raise unknown_name("intent", intent, filter(None, before.intents.names))
    unwanted = {*map(fold, texts)}
    if absent := unwanted.difference(fold(example.text) for example in before.examples):
        raise DataError(f"The model holds no example {min(absent)!r}. Nothing was removed.")

    def stays(example: Example) -> bool:
        return example.intent not in intents and fold(example.text) not in unwanted

    return _rebuilt(before, ModelFiles(before.files), stays, [], [*filter(stays, before.added)])


def set_threshold(before: Pipeline, threshold: float) -> Pipeline:
    if not -1 <= threshold <= 1:
        raise DataError(f"A threshold is a cosine, from -1 to 1, not {threshold}.")
    files = ModelFiles(before.files)
    calibration = replace(before.intents.calibration, threshold=threshold)
    replace(before.intents, calibration=calibration).store(files)
    return Pipeline(files, before.reader)


def _rebuilt(
    before: Pipeline,
    files: ModelFiles,
    stays: Callable[[Example], bool],
    new: list[Example],
    added: list[Example],
) -> Pipeline:
    kept = {row: example for row, example in enumerate(before.examples) if stays(example)}
    examples = [*kept.values(), *new]
    if not examples:
        raise DataError("That would leave the model with no examples. Nothing was removed.")
    old, encodings = before.intents, _read(before.reader, new)
    vectors = before.examples.vectors[list(kept)]
    old_embeddings = before.embeddings()[list(kept)]
    embeddings = np.vstack([old_embeddings, *(encoding.embedding for encoding in encodings)])
    taught = {*map(_identity, added)}
    always = {row for row, example in enumerate(examples) if _identity(example) in taught}
    labels = [example.intent for example in examples]
    Intents.gather(labels, embeddings, old.calibration, always).store(files)
    files.put_record("added", [*map(example_record, added)])
    files.put_record("values", values_of(examples))
    after = Pipeline(files, before.reader)
    vectors = after.space.adopt(vectors, old.names)
    ExampleStore.store(
        files, examples, np.vstack([vectors, *map(after.example_vector, new, encodings)])
    )
    return after


def _identity(example: Example) -> tuple[object, ...]:
    return example.text, example.intent, example.slots


def _read(reader: TextEncoder, examples: Sequence[Example]) -> list[Encoding]:
    texts = list(dict.fromkeys(example.text for example in examples))
    encodings = dict(zip(texts, reader.many(texts), strict=True))
    return [encodings[example.text] for example in examples]

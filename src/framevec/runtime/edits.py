"""Giving a model its examples, and changing them without training."""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, replace

import numpy as np

from framevec.data import DataError, Dataset, Dictionary, Example
from framevec.data.errors import unknown_name
from framevec.runtime.bank import Bank, example_record
from framevec.runtime.intents import Calibration, Intents
from framevec.runtime.lexicon import fold, joined
from framevec.runtime.parts import Parts
from framevec.runtime.reader import Reader, Reading
from framevec.runtime.snapshot import Snapshot
from framevec.runtime.values import values_of

log = logging.getLogger(__name__)

Edit = Callable[[Snapshot], Snapshot]


def first_snapshot(
    parts: Parts,
    examples: Sequence[Example],
    calibration: Calibration,
) -> Snapshot:
    """Complete freshly exported networks with the examples that they were trained on."""
    reader = Reader(parts, "text")
    readings = _read(reader, examples)
    wordings = np.stack([reading.wording for reading in readings])
    Intents.gather([e.intent for e in examples], wordings, calibration).store(parts)
    parts.put_record("added", [])
    parts.put_record("values", values_of(examples))
    snapshot = Snapshot(parts, reader)
    Bank.store(parts, examples, np.stack([*map(snapshot.example_vector, examples, readings)]))
    return snapshot


def add(before: Snapshot, data: Dataset) -> Snapshot:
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
    parts = Parts(before.parts)
    parts.put_record("dictionary", asdict(joined(before.dictionary, data.dictionary)))
    return _rebuilt(before, parts, lambda e: _identity(e) not in fresh, [*fresh.values()], added)


def remove(before: Snapshot, texts: Collection[str], intents: Collection[str]) -> Snapshot:
    for intent in intents:
        if intent not in before.intents.names:
            raise unknown_name("intent", intent, filter(None, before.intents.names))
    unwanted = {*map(fold, texts)}
    if absent := unwanted.difference(fold(example.text) for example in before.bank):
        raise DataError(f"The model holds no example {min(absent)!r}. Nothing was removed.")

    def stays(example: Example) -> bool:
        return example.intent not in intents and fold(example.text) not in unwanted

    return _rebuilt(before, Parts(before.parts), stays, [], [*filter(stays, before.added)])


def set_threshold(before: Snapshot, threshold: float) -> Snapshot:
    if not -1 <= threshold <= 1:
        raise DataError(f"A threshold is a cosine, from -1 to 1, not {threshold}.")
    parts = Parts(before.parts)
    calibration = replace(before.intents.calibration, threshold=threshold)
    replace(before.intents, calibration=calibration).store(parts)
    return Snapshot(parts, before.reader)


def _rebuilt(
    before: Snapshot,
    parts: Parts,
    stays: Callable[[Example], bool],
    new: list[Example],
    added: list[Example],
) -> Snapshot:
    kept = {row: example for row, example in enumerate(before.bank) if stays(example)}
    examples = [*kept.values(), *new]
    if not examples:
        raise DataError("That would leave the model with no examples. Nothing was removed.")
    old, readings = before.intents, _read(before.reader, new)
    vectors = before.bank.vectors[list(kept)]
    old_wordings = before.wordings()[list(kept)]
    wordings = np.vstack([old_wordings, *(reading.wording for reading in readings)])
    taught = {*map(_identity, added)}
    always = {row for row, example in enumerate(examples) if _identity(example) in taught}
    labels = [example.intent for example in examples]
    Intents.gather(labels, wordings, old.calibration, always).store(parts)
    parts.put_record("added", [*map(example_record, added)])
    parts.put_record("values", values_of(examples))
    after = Snapshot(parts, before.reader)
    vectors = after.space.adopt(vectors, old.names)
    Bank.store(parts, examples, np.vstack([vectors, *map(after.example_vector, new, readings)]))
    return after


def _identity(example: Example) -> tuple[object, ...]:
    return example.text, example.intent, example.slots


def _read(reader: Reader, examples: Sequence[Example]) -> list[Reading]:
    texts = list(dict.fromkeys(example.text for example in examples))
    readings = dict(zip(texts, reader.many(texts), strict=True))
    return [readings[example.text] for example in examples]

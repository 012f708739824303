"""From a dataset to a file, with an account of what the format could not hold."""

import gzip
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from framevec._util.errors import unknown_name
from framevec._util.outputs import open_output
from framevec.data import DataError, Dataset, Example, Notice
from framevec.data.calls import Turn
from framevec.data.template import Template
from framevec.formats.exporters import Format, conll, csv, jsonl, rasa
from framevec.formats.exporters.losses import Losses
from framevec.formats.in_memory import Data, as_dataset


class Writer(Protocol):
    """A module of `exporters`."""

    @property
    def SUFFIXES(self) -> tuple[str, ...]: ...

    def lines(self, dataset: Dataset, losses: Losses) -> Iterator[str]: ...


WRITERS: dict[Format, Writer] = {"jsonl": jsonl, "rasa": rasa, "csv": csv, "conll": conll}


class Written(NamedTuple):
    """What `write` did: the format, and how many examples the file holds."""

    format: Format
    examples: int
    notices: list[Notice]
    """The examples that were left out ("skipped"), and what was dropped from the rest."""

    def __repr__(self) -> str:
        return f"<Written: {self.examples} examples as {self.format}, {len(self.notices)} notices>"


def write(
    data: Data,
    path: str | os.PathLike[str],
    to: Format | None = None,
    *,
    force: bool = False,
) -> Written:
    """Write examples as "jsonl", "rasa", "csv" or "conll"; by default, as the path's suffix says.

    Templates are written filled. A path that ends in `.gz` is gzipped. A file that the examples
    were read from is never replaced. Any other needs `force`, unless it is an unchanged earlier
    output.
    """
    path = Path(path)
    to = target_of(path, to)
    dataset = as_dataset(data)
    losses = Losses(to, str(path))
    examples = list(_writable(dataset, losses))
    refused = len(losses.left_out)
    lines = WRITERS[to].lines(replace(dataset, examples=examples), losses)
    try:
        content = "".join(f"{line}\n" for line in lines).encode()
    except UnicodeEncodeError as error:
        around = error.object[max(error.start - 30, 0) : error.end]
        raise DataError(f"{path} is not written: {around!r} ends in half a character.") from None
    count = len(examples) - (len(losses.left_out) - refused)
    if dataset and not count:
        raise DataError(f"{path} is not written: no example fits. {losses.left_out[0]}.")
    try:
        inputs = {*dataset.files, *(example.source.file for example in dataset if example.source)}
        with open_output(path, getattr(data, "output_kind", "examples"), inputs, force) as file:
            file.write(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    except OSError as error:
        raise DataError(f"{path} is not written: {error.strerror}.") from None
    return Written(to, count, list(losses.notices()))


def target_of(path: Path, to: Format | None = None) -> Format:
    """The format that `write` would use, or its error: to check before a long job."""
    if to is not None:
        if to not in WRITERS:
            raise unknown_name("format", to, WRITERS)
        return to
    suffix = Path(path.name.removesuffix(".gz")).suffix.lower()
    for name, writer in WRITERS.items():
        if suffix in writer.SUFFIXES:
            return name
    raise DataError(
        f"{path}: the name gives no format. End it in .jsonl, .yml, .csv or .conll, or use --to."
    )


def _writable(dataset: Dataset, losses: Losses) -> Iterator[Example]:
    if dataset.tools:
        losses.drop_entry("the tools' schemas")
    for example in dataset:
        if isinstance(example, Turn) and any(call.arguments for call in example.calls):
            losses.drop(example, "the arguments of tool calls")
        if not example.text.strip():
            losses.leave_out(example, "an empty text")
        elif not isinstance(example, Template):
            yield example
        elif filled := list(example.filled()):
            losses.drop(example, "placeholders, which are filled with slot values")
            yield from filled
        else:
            losses.leave_out(example, "a template that has no values to fill it")

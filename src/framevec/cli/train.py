"""The `train` command."""

import time
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli.edit import contents
from framevec.cli.options import (
    DataPaths,
    Effort,
    FrameReader,
    IntentColumn,
    Language,
    Recipe,
    Seed,
    TextColumn,
    TextReader,
    Threads,
    read_data,
)
from framevec.cli.output import progress_bars, tell
from framevec.cli.type_option import Types, parse_types
from framevec.data import Dataset
from framevec.data.logged_calls import has_calls


def train(
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL")],
    dev: Annotated[
        Path | None, typer.Option(metavar="DATA", help="Examples to calibrate on and to score.")
    ] = None,
    start_from: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="OLD_MODEL",
            help="Go on from this model: quicker, and fewer answers change. It may be the output.",
        ),
    ] = None,
    seed: Seed = 0,
    effort: Effort = "normal",
    recipe: Recipe = "default",
    text_reader: TextReader = None,
    frame_reader: FrameReader = None,
    epochs: Annotated[
        float | None, typer.Option(help="Passes over the data, in place of --effort.")
    ] = None,
    vectors: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Word vectors or an encoder for the lstm reader to read."
        ),
    ] = None,
    freeze: Annotated[bool, typer.Option("--freeze", help="Keep the --vectors fixed.")] = False,
    adapt: Annotated[
        list[Path] | None,
        typer.Option(metavar="LOGS", help="First train the encoder on these unlabelled lines."),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(help="For tool calls, the share of answers to get right. By default 0.97."),
    ] = None,
    types: Types = None,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
    threads: Threads = None,
) -> None:
    """Learn a parser and its vector space from labelled data."""
    from framevec.runtime.edits import additions
    from framevec.runtime.storage import model_folder, saved_files

    started = time.perf_counter()
    model_folder(output).check_writable()
    dataset = read_data(data, text_column, intent_column, language)
    dev_set = read_data([dev], text_column, intent_column, language) if dev else None
    earlier = saved_files(output)
    added = additions(earlier, unless_in=dataset.for_training()) if earlier else Dataset()
    if added.examples:
        tell(f"Also training on the {len(added):,} examples that `add` put in {output}.")
    with progress_bars() as progress:
        model = framevec.train(
            (dataset + added).with_types(parse_types(types)),
            dev=dev_set,
            start_from=start_from,
            seed=seed,
            effort=effort,
            recipe=recipe,
            text_reader=text_reader,
            frame_reader=frame_reader,
            epochs=epochs,
            vectors=vectors,
            freeze=freeze,
            adapt=adapt or (),
            precision=precision,
            progress=progress,
        )
    if added != Dataset():
        model.add(added)  # So that the next training keeps them too.
    model.save(output)
    seconds = time.perf_counter() - started
    tell(f"Saved {output} in {seconds:.0f} s: {contents(model)}.")
    tell(f"Text reader: {model.training['text_reader']}")
    if dev_set and not has_calls(dataset):  # A router has reported its own.
        from framevec.cli.evaluate import show_headline

        show_headline(framevec.evaluate(model, dev_set), "On the dev set")

"""The commands that make a model or change one."""

import time
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli.options import (
    DataPaths,
    Effort,
    FrameReader,
    IntentColumn,
    Language,
    ModelPath,
    Recipe,
    Seed,
    TextColumn,
    TextReader,
    read_data,
)
from framevec.cli.output import out, progress_bars, tell
from framevec.data import DataError


def train(
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL")],
    dev: Annotated[
        Path | None, typer.Option(metavar="DATA", help="Examples to calibrate on and to score.")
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
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
) -> None:
    """Learn a parser and its vector space from labelled data."""
    from framevec.runtime.storage import model_folder

    started = time.perf_counter()
    model_folder(output).check_writable()
    dataset = read_data(data, text_column, intent_column, language)
    dev_set = read_data([dev], text_column, intent_column, language) if dev else None
    with progress_bars() as progress:
        model = framevec.train(
            dataset,
            dev=dev_set,
            seed=seed,
            effort=effort,
            recipe=recipe,
            text_reader=text_reader,
            frame_reader=frame_reader,
            epochs=epochs,
            vectors=vectors,
            freeze=freeze,
            adapt=adapt or (),
            progress=progress,
        )
    model.save(output)
    seconds = time.perf_counter() - started
    tell(f"Saved {output} in {seconds:.0f} s: {_contents(model)}.")
    tell(f"Text reader: {model.training['text_reader']}")
    if dev_set:
        from framevec.cli.evaluate import show_headline

        show_headline(framevec.evaluate(model, dev_set), "On the dev set")


def add(
    model_path: ModelPath,
    data: DataPaths,
    text_column: TextColumn = None,
    intent_column: IntentColumn = None,
    language: Language = None,
) -> None:
    """Give a model more examples, of old intents or new ones, with no training."""
    model = framevec.load(model_path)
    known = set(model.intents)
    model.add(read_data(data, text_column, intent_column, language))
    new = [intent for intent in model.intents if intent not in known]
    model.save(model_path)
    news = f" New: {', '.join(new)}." if new else ""
    tell(f"{model_path} now has {_contents(model)}.{news}")


def remove(
    model_path: ModelPath,
    data: Annotated[
        list[Path] | None, typer.Argument(metavar="DATA...", help="Remove these files' texts.")
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="Remove the examples of this text.")
    ] = None,
    intent: Annotated[list[str] | None, typer.Option(help="Remove this whole intent.")] = None,
) -> None:
    """Take examples or whole intents out of a model, with no training."""
    if not (data or text or intent):
        raise DataError("Say what to remove: a data file, --text or --intent.")
    model = framevec.load(model_path)
    listed = [example.text for example in read_data(data).for_training()] if data else []
    model.remove([*listed, *(text or ())], intents=intent or ())
    model.save(model_path)
    tell(f"{model_path} now has {_contents(model)}.")


def threshold(
    model_path: ModelPath,
    value: Annotated[float | None, typer.Argument(metavar="VALUE", help="A cosine.")] = None,
) -> None:
    """Show or set the familiarity below which a text is out of scope."""
    model = framevec.load(model_path)
    if value is not None:
        model.threshold = value
        model.save(model_path)
    out.print(f"{model.threshold:.3f}")


def _contents(model: "framevec.Model") -> str:
    examples = len(model.pipeline.examples.vectors)
    return f"{examples:,} examples, {len(model.intents)} intents and {len(model.slots)} slots"

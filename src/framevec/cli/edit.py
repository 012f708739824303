"""The commands that change a model with no training: `add`, `remove` and `threshold`."""

from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec.cli.options import (
    DataPaths,
    IntentColumn,
    Language,
    ModelPath,
    TextColumn,
    read_data,
)
from framevec.cli.output import out, tell
from framevec.data import DataError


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
    tell(f"{model_path} now has {contents(model)}.{news}")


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
    if data and not listed:
        raise DataError(f"{', '.join(map(str, data))}: no training examples. Nothing was removed.")
    model.remove([*listed, *(text or ())], intents=intent or ())
    model.save(model_path)
    tell(f"{model_path} now has {contents(model)}.")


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


def contents(model: "framevec.Model") -> str:
    """How much a model holds, in words."""
    examples = len(model.pipeline.examples.vectors)
    return f"{examples:,} examples, {len(model.intents)} intents and {len(model.slots)} slots"

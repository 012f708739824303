"""The way into training from an install that may lack torch."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import TypedDict

from framevec._util.errors import require_extra
from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.data.logged_calls import has_calls
from framevec.data.typed_values import ValueType
from framevec.formats.in_memory import Data, as_dataset
from framevec.learn.config import Effort, Options, RecipeName
from framevec.runtime.model import Model, load

Name = str | PathLike[str]


class TrainOptions(TypedDict, total=False):
    """The keywords of `train` that functions which train for themselves pass on."""

    seed: int
    effort: Effort
    recipe: RecipeName
    text_reader: Name | None
    frame_reader: Name | None
    epochs: float | None
    vectors: Name | None
    freeze: bool
    adapt: Name | Iterable[Name]
    types: Mapping[str, ValueType] | None
    precision: float | None


def train(
    data: Data,
    *,
    dev: Data | None = None,
    start_from: Model | Name | None = None,
    seed: int = 0,
    effort: Effort = "normal",
    recipe: RecipeName = "default",
    text_reader: Name | None = None,
    frame_reader: Name | None = None,
    epochs: float | None = None,
    vectors: Name | None = None,
    freeze: bool = False,
    adapt: Name | Iterable[Name] = (),
    types: Mapping[str, ValueType] | None = None,
    precision: float | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn a parser and its vector space from labelled examples, by fine-tuning an encoder.

    The encoder follows the data's language, and the number of steps its size and `effort`,
    unless `text_reader` and `epochs` say otherwise. Confidence is calibrated on `dev` or the
    data's dev split, or else on a part of the data that joins the training late.

    `start_from` is an earlier model or its folder. Training then goes on from its weights, for a
    time that follows how much of the data has changed, and keeps what `add` gave it.

    `vectors` are what the lstm reader starts from, and `freeze` keeps them as they are. `adapt`
    names files of unlabelled lines, on which the encoder is first trained as a language model.
    `types` gives slots a type, such as "date", in place of the one that the data shows.

    Tool schemas and an LLM's logged calls give a model that can also `route`. `precision`, by
    default 0.97, is the share of its answers that should be exactly the LLM's.

    >>> framevec.train(framevec.read("data/")).save("bot")
    """
    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.routing.training import fit_router
    from framevec.learn.trainer import fit
    from framevec.learn.warm_start import fit_from

    logs = [adapt] if isinstance(adapt, str | PathLike) else adapt
    options = Options(
        seed=seed,
        effort=effort,
        recipe=recipe,
        text_reader=fspath(text_reader) if text_reader else "lstm" if vectors else None,
        frame_reader=fspath(frame_reader) if frame_reader else None,
        epochs=epochs,
        vectors=fspath(vectors) if vectors else None,
        freeze=freeze,
        adapt=tuple(fspath(log) for log in logs),
        all_scripts=bool(text_reader),  # Whoever names the encoder may mean other languages too.
    )
    dataset = as_dataset(data).with_types(types or {})
    dev_set = None if dev is None else as_dataset(dev)
    if has_calls(dataset):
        if start_from is not None:
            raise DataError(
                "A router cannot go on from an earlier model: its threshold must come from calls "
                "that the network has never seen. Train without --from."
            )
        return fit_router(dataset, options, precision, dev_set, progress)
    if precision is not None:
        raise DataError("A precision is for routing, and this data has no tools or logged calls.")
    if start_from is not None:
        earlier = start_from if isinstance(start_from, Model) else load(fspath(start_from))
        return fit_from(earlier.pipeline, dataset, options, dev_set, progress)
    trained = fit(dataset, options, dev_set, progress)
    progress("Exporting", 0, 1)
    model = trained.model()
    progress("Exporting", 1, 1)
    return model

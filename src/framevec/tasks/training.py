"""The way into training from an install that may lack torch."""

from collections.abc import Iterable
from os import PathLike, fspath

from framevec.data import DataError, Dataset, Example
from framevec.data.errors import require_extra
from framevec.data.progress import Progress, silent
from framevec.runtime.model import Model

Data = Dataset | Iterable[Example]


def as_dataset(data: Data) -> Dataset:
    if isinstance(data, str | PathLike):
        raise DataError(f"Give examples, not a path: framevec.read({str(data)!r}).")
    return data if isinstance(data, Dataset) else Dataset(list(data))


def train(
    data: Data,
    *,
    dev: Data | None = None,
    seed: int = 0,
    effort: str = "normal",
    recipe: str = "default",
    text_reader: str | PathLike[str] | None = None,
    frame_reader: str | PathLike[str] | None = None,
    epochs: float | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn a vector space and a parser from labelled examples.

    The encoder follows the data's language, and the number of steps its size and `effort`
    ("quick", "normal" or "best"), unless `text_reader` and `epochs` say otherwise. Confidence is
    calibrated on `dev`, or else on a part of the data that joins the training late.
    """
    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.options import Options
    from framevec.learn.training import fit

    text_name, frame_name = (name and fspath(name) for name in (text_reader, frame_reader))
    options = Options(seed, effort, recipe, text_name or None, frame_name or None, epochs)
    trained = fit(as_dataset(data), options, None if dev is None else as_dataset(dev), progress)
    progress("Exporting", 0, 1)
    model = trained.model()
    progress("Exporting", 1, 1)
    return model

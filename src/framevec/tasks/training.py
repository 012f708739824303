"""The way into training from an install that may lack torch."""

from collections.abc import Iterable
from os import PathLike, fspath

from framevec._util.errors import require_extra
from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Example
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
    vectors: str | PathLike[str] | None = None,
    freeze: bool = False,
    adapt: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    progress: Progress = silent,
) -> Model:
    """Learn a vector space and a parser from labelled examples.

    The encoder follows the data's language, and the number of steps its size and `effort`
    ("quick", "normal" or "best"), unless `text_reader` and `epochs` say otherwise. Confidence is
    calibrated on `dev`, or else on a part of the data that joins the training late.

    `vectors` are what the lstm reader starts from, and `freeze` keeps them as they are. `adapt`
    names files of unlabelled lines, on which the encoder is first trained as a language model.
    """
    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.config import Options
    from framevec.learn.trainer import fit

    text_name, frame_name, vectors_name = (
        fspath(name) if name else None for name in (text_reader, frame_reader, vectors)
    )
    logs = tuple(fspath(log) for log in ([adapt] if isinstance(adapt, str | PathLike) else adapt))
    readers = text_name or (vectors_name and "lstm"), frame_name
    options = Options(seed, effort, recipe, *readers, epochs, vectors_name, freeze, logs)
    trained = fit(as_dataset(data), options, None if dev is None else as_dataset(dev), progress)
    progress("Exporting", 0, 1)
    model = trained.model()
    progress("Exporting", 1, 1)
    return model

"""The files of a model, held in memory: JSON, ONNX and npy, never pickle."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from framevec._util.folder import Folder
from framevec.data import ModelError

FORMAT_VERSION = 3


def model_folder(path: str | Path) -> Folder:
    return Folder(Path(path), "model", FORMAT_VERSION)


class ModelFiles(dict[str, bytes]):
    """Each file's content by its name."""

    def __missing__(self, name: str) -> bytes:
        raise ModelError(f"The model has no {name}. Copy it again, or train a new one.")

    def record(self, name: str) -> Any:
        return json.loads(self[f"{name}.json"])

    def put_record(self, name: str, record: Any) -> None:
        self[f"{name}.json"] = json.dumps(record).encode()

    def array(self, name: str) -> np.ndarray:
        """A read-only view, so that a large table is in memory once."""
        content = self[f"{name}.npy"]
        file = io.BytesIO(content)
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape)

    def put_array(self, name: str, array: np.ndarray) -> None:
        file = io.BytesIO()
        np.save(file, np.ascontiguousarray(array), allow_pickle=False)
        self[f"{name}.npy"] = file.getvalue()


def saved_files(path: str | Path) -> ModelFiles | None:
    """The model in a folder that is about to be replaced. None if there is no whole one."""
    try:
        return ModelFiles(model_folder(path).read())
    except ModelError:
        return None

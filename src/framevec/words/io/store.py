"""Word vectors and n-gram models as folders of plain files that load by memory map."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from framevec._util.folder import Folder
from framevec._util.npy import from_npy, to_npy
from framevec._util.outputs import Inputs, check_output
from framevec.data import ModelError
from framevec.words.backoff import BackoffModel, Level
from framevec.words.embeddings import Embeddings
from framevec.words.subwords import Subwords
from framevec.words.tokens import Tokenizer

FORMAT = 2
"""Format 1 is the same, but never has a network."""
_OWN_PARTS = "about.json", "words.json", "vectors.npy"


def folder(path: Path) -> Folder:
    """The folder of word vectors at a path."""
    return Folder(path, "word vectors", FORMAT)


def save(vectors: Embeddings, path: Path) -> None:
    """Write vectors, with their n-grams or their network."""
    about: dict[str, Any] = {}
    parts: dict[str, bytes | memoryview] = {"vectors.npy": to_npy(vectors.matrix)}
    if vectors.subwords:
        parts["ngram-keys.npy"] = to_npy(vectors.subwords.keys)
        parts["ngram-vectors.npy"] = to_npy(vectors.subwords.matrix)
    if context := vectors.context:
        from framevec.words.context import SavedContext

        if not isinstance(context, SavedContext):
            raise ModelError("A pretrained encoder is opened by its name. It needs no saving.")
        about["context"] = {"window": context.window, "spelled": context.spelled}
        parts |= {name: memoryview(content) for name, content in context.files.items()}
    folder(path).write(parts | _description(vectors, about))


def load(path: Path) -> Embeddings:
    """Memory-map vectors of either format."""
    with _opened(folder(path)) as (files, about, words):
        matrix = from_npy(files["vectors.npy"])
        if matrix.ndim != 2 or len(words) != len(matrix):
            raise ValueError("the words and the vectors do not match")
        subwords = context = None
        if "ngram-keys.npy" in files:
            subwords = Subwords(
                from_npy(files["ngram-keys.npy"]), from_npy(files["ngram-vectors.npy"])
            )
        if "context" in about:
            from framevec.words.context import SavedContext

            network = {name: files[name] for name in files if name not in _OWN_PARTS}
            context = SavedContext(network, **about["context"])
        tokenizer = Tokenizer(**about["tokenizer"])
        return Embeddings(words, matrix, subwords, tokenizer, about["training"], context)


def is_arpa(path: Path) -> bool:
    return path.suffix.lower() == ".arpa"


def check_ngram_path(path: Path, inputs: Inputs = (), force: bool = False) -> None:
    """Refuse, before any work, a path at which an n-gram model may not be saved."""
    if is_arpa(path):
        check_output(path, "language model", inputs, force)
    elif ".arpa" in path.name.lower():
        raise ModelError(f"{path}: an ARPA file's name ends in .arpa. Compress it afterwards.")
    else:
        _ngram_folder(path).check_writable()


def save_ngrams(model: BackoffModel, path: Path) -> None:
    check_ngram_path(path)
    parts = {
        f"{name}-{length}.npy": to_npy(array)
        for length, level in enumerate(model.levels, 1)
        for name, array in level._asdict().items()
    }
    _ngram_folder(path).write(parts | _description(model, {"order": len(model.levels)}))


def load_ngrams(path: Path) -> BackoffModel:
    with _opened(_ngram_folder(path)) as (files, about, words):
        levels = [
            Level(*(from_npy(files[f"{name}-{length + 1}.npy"]) for name in Level._fields))
            for length in range(about["order"])
        ]
        if len(words) != len(levels[0].keys):
            raise ValueError("the words and the n-grams do not match")
        return BackoffModel(words, levels, Tokenizer(**about["tokenizer"]), about["training"])


def _ngram_folder(path: Path) -> Folder:
    return Folder(path, "language model", 1)


def _description(model: Embeddings | BackoffModel, more: dict[str, Any]) -> dict[str, bytes]:
    about = {"tokenizer": asdict(model.tokenizer), "training": model.training, **more}
    return {
        "about.json": json.dumps(about, indent=2).encode(),
        "words.json": json.dumps(model.words).encode(),
    }


@contextmanager
def _opened(folder: Folder) -> Iterator[tuple[dict[str, Any], dict[str, Any], list[str]]]:
    """The mapped files, the description and the words. A misfit in the block is called damage."""
    try:
        files = folder.open(lambda name, file: np.memmap(file, np.uint8, "r"))
        about, words = (json.loads(files[name].tobytes()) for name in ("about.json", "words.json"))
        yield files, about, words
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise folder.damaged(error) from None

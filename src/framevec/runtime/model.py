"""A trained model, as users call it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from framevec.data import DataError, Dataset, Example, Frame, Label, ModelError, Slot
from framevec.runtime import edits
from framevec.runtime.encoder import TextEncoder
from framevec.runtime.explanation import likeliest_frames
from framevec.runtime.network import check_device
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Hit, Parse, Ranked
from framevec.runtime.search.candidates import Candidate, checked_priors, frame_of, prior_of
from framevec.runtime.search.queries import query_vector
from framevec.runtime.slots.scorer import Fit
from framevec.runtime.storage import ModelFiles, model_folder


def load(path: str | Path, device: str = "cpu") -> Model:
    """Open a saved model. It needs no torch, no network and no hub cache."""
    check_device(device)
    files = ModelFiles(model_folder(path).read())
    return Model(_open(files, path, device), Path(path).resolve())


def _open(files: ModelFiles, path: str | Path, device: str) -> Pipeline:
    try:
        return Pipeline(files, TextEncoder(files, "text", device))
    except Exception as error:  # onnxruntime and tokenizers have no narrower class in common.
        raise ModelError(f"Cannot open {path}: {error!r}. Copy it again, or train anew.") from error


class Model:
    """Get one from `framevec.train` or `framevec.load`. It may be shared between threads."""

    def __init__(self, pipeline: Pipeline, home: Path | None = None) -> None:
        self.pipeline = pipeline
        self._home = home
        self._home_files = pipeline.files
        self._unsaved: list[edits.Edit] = []
        self._editing = threading.Lock()

    def __repr__(self) -> str:
        return f"<Model of {len(self.intents)} intents and {len(self.slots)} slots>"

    @property
    def intents(self) -> list[str]:
        return [name for name in self.pipeline.intents.names if name is not None]

    @property
    def slots(self) -> list[Label]:
        return list(self.pipeline.labels)

    @property
    def examples(self) -> list[Example]:
        return list(self.pipeline.examples)

    @property
    def finds_spans(self) -> bool:
        """False for the paper's recipe, whose parses have an intent and no slots."""
        return self.pipeline.finds_spans

    @property
    def threshold(self) -> float:
        """The familiarity below which a parse is out of scope."""
        return self.pipeline.intents.calibration.threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._edit(lambda pipeline: edits.set_threshold(pipeline, float(value)))

    @property
    def training(self) -> dict[str, Any]:
        """The recipe, readers, seed, steps and loss curves that made this model."""
        return self.pipeline.record["training"]

    def parse(self, text: str) -> Parse:
        return self.pipeline.parse(_checked(text))

    def parse_many(self, texts: Iterable[str]) -> Iterator[Parse]:
        """Parse a stream of any length on every core. Each result is what `parse` gives."""
        pipeline = self.pipeline
        checked = map(_checked, [texts] if isinstance(texts, str) else texts)
        return (pipeline.parse_of(analysis) for analysis in pipeline.analyze_many(checked))

    def nbest(self, text: str, n: int = 5) -> list[Ranked]:
        """The `n` likeliest whole frames, best first."""
        pipeline = self.pipeline
        return likeliest_frames(pipeline, pipeline.analyze(_checked(text)), n)

    def encode(self, items: Iterable[str | Frame] | str | Frame) -> np.ndarray:
        """Unit vectors: a row for each text or frame, or one vector for a single one."""
        pipeline = self.pipeline
        if isinstance(items, str | Frame):
            return pipeline.encode(items)
        items = list(items)
        read = pipeline.analyze_many(_checked(i) for i in items if not isinstance(i, Frame))
        vectors = [
            pipeline.encode(item) if isinstance(item, Frame) else pipeline.vector(next(read))
            for item in items
        ]
        return np.stack(vectors) if vectors else pipeline.examples.vectors[:0]

    def decode(self, vector: np.ndarray) -> Frame:
        """The intent and slot names that a vector stands for."""
        return self.pipeline.space.write(vector)

    def search(
        self,
        query: str | Frame,
        k: int = 10,
        *,
        plus: Iterable[Slot] = (),
        minus: Iterable[Slot] = (),
    ) -> list[Hit]:
        """The `k` examples nearest to a text or frame, as if it had `plus` and lacked `minus`."""
        pipeline, plus, minus = self.pipeline, list(plus), list(minus)
        text = query if isinstance(query, str) and not plus and not minus else None
        return pipeline.examples.nearest(query_vector(pipeline, query, k, plus, minus), k, text)

    def rerank(
        self, text: str, candidates: Iterable[Candidate], priors: Sequence[float] | None = None
    ) -> list[Ranked]:
        """Order frames by the probability that the text means them, times their priors if given.

        A model without spans scores by cosine instead.
        """
        pipeline, candidates = self.pipeline, list(candidates)
        frames = [frame_of(candidate) for candidate in candidates]
        given = [*map(prior_of, candidates)] if priors is None else list(priors)
        unweighted = priors is None and all(prior is None for prior in given)
        weights = [1.0] * len(frames) if unweighted else checked_priors(given, len(frames))
        analysis = pipeline.analyze(_checked(text))
        if pipeline.finds_spans:
            fit = Fit(pipeline, analysis)
            judged = [(fit.probability(frame), fit.reasons(frame)) for frame in frames]
        else:
            vector = pipeline.vector(analysis)
            judged = [(float(vector @ pipeline.encode(frame)), ()) for frame in frames]
        ranking = [
            Ranked(index, frames[index], score * weights[index], reasons)
            for index, (score, reasons) in enumerate(judged)
        ]
        return sorted(ranking, key=lambda ranked: -ranked.score)

    def add(self, data: Dataset | Iterable[Example]) -> None:
        """Take in examples, of old intents or new ones, at once and with no training."""
        dataset = data if isinstance(data, Dataset) else Dataset(list(data))
        self._edit(lambda pipeline: edits.add(pipeline, dataset))

    def remove(self, texts: Iterable[str] = (), *, intents: Iterable[str] = ()) -> None:
        """Drop the examples with these texts, and all those of these intents."""
        texts, intents = ([x] if isinstance(x, str) else list(x) for x in (texts, intents))
        self._edit(lambda pipeline: edits.remove(pipeline, texts, intents))

    def save(self, path: str | Path) -> None:
        """Write the model, replacing an earlier one atomically and nothing else.

        If it goes back where it came from, and someone else has saved there since, this model's
        own `add` and `remove` are applied to theirs. So neither writer loses anything.
        """
        folder = model_folder(path)
        folder.check_writable()
        folder.path.mkdir(parents=True, exist_ok=True)
        with self._editing, folder.locked():
            may_merge = self._unsaved and folder.path.resolve() == self._home and folder.is_saved()
            if may_merge and (saved := ModelFiles(folder.read())) != self._home_files:
                latest = _open(saved, path, self.pipeline.reader.device)
                for edit in self._unsaved:
                    latest = edit(latest)
                self.pipeline = latest
            folder.write(self.pipeline.files)
            self._home, self._home_files = folder.path.resolve(), self.pipeline.files
            self._unsaved = []

    def _edit(self, edit: edits.Edit) -> None:
        with self._editing:
            self.pipeline = edit(self.pipeline)
            self._unsaved.append(edit)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise DataError(f"A text must be a string, not {type(text).__name__}.")
    return text

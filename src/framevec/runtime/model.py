"""A trained model, as users call it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from operator import length_hint
from pathlib import Path
from typing import Any

import numpy as np

from framevec.data import DataError, Dataset, Example, Frame, Label, ModelError, Slot
from framevec.data.renaming import Renaming
from framevec.formats.in_memory import Data, Texts, as_dataset, texts_of
from framevec.runtime import edits
from framevec.runtime.context import NO_CONTEXT, Lookups, Names
from framevec.runtime.network import Device, check_device
from framevec.runtime.pipeline import Pipeline, Result
from framevec.runtime.ranking import likeliest_frames, scored_frames
from framevec.runtime.results import Hit, Parse, Ranked
from framevec.runtime.routing.route import Route
from framevec.runtime.search.candidates import Candidate, checked_priors, frame_of, prior_of
from framevec.runtime.search.queries import query_vector
from framevec.runtime.storage import ModelFiles, model_folder, saved_files


def load(path: str | Path, device: Device = "cpu") -> Model:
    """Open the model in a folder. It needs no torch, no network and no hub cache.

    Raises `ModelError` if the folder is missing, damaged or from a later release.
    """
    check_device(device)
    files = ModelFiles(model_folder(path).read())
    return Model(_open(files, path, device), Path(path))


def _open(files: ModelFiles, path: str | Path, device: str) -> Pipeline:
    try:
        return Pipeline.open(files, device)
    except ModelError:
        raise
    except Exception as error:  # onnxruntime and tokenizers have no narrower class in common.
        raise ModelError(f"Cannot open {path}: {error!r}. Copy it again, or train anew.") from error


class Model:
    """A parser and its vector space. Get one from `framevec.train` or `framevec.load`.

    It may be shared between threads, and sent to another process.
    """

    def __init__(self, pipeline: Pipeline, path: Path | None = None) -> None:
        self.pipeline = pipeline
        self._edits: list[edits.Edit] = []
        self._saves = {path.resolve(): (pipeline.files, 0)} if path else {}
        """For each folder that has held this model: those files, and how many edits they had."""
        self._editing = threading.Lock()

    def __repr__(self) -> str:
        return f"<Model of {len(self.intents)} intents and {len(self.slots)} slots>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.pipeline,)

    @property
    def intents(self) -> list[str]:
        """The names of the intents, sorted."""
        return [name for name in self.pipeline.intents.names if name is not None]

    @property
    def slots(self) -> list[Label]:
        """The slots that the model was trained to find, each with its role and group."""
        return list(self.pipeline.labels)

    @property
    def examples(self) -> list[Example]:
        """Those that it was trained on, and those from `add`."""
        return list(self.pipeline.examples)

    @property
    def added(self) -> Dataset:
        """The examples, lookups and synonyms that came from `add` and not from the data."""
        return edits.additions(self.pipeline.files)

    @property
    def finds_spans(self) -> bool:
        """False for the paper's recipe, whose parses have an intent and no slots."""
        return self.pipeline.finds_spans

    @property
    def threshold(self) -> float:
        """The familiarity below which a parse is out of scope. It may be set."""
        return self.pipeline.intents.calibration.threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._edit(lambda pipeline: edits.set_threshold(pipeline, float(value)))

    @property
    def training(self) -> dict[str, Any]:
        """The recipe, readers, seed, hyperparameters and loss curves that made this model."""
        return self.pipeline.config.training

    def parse(
        self,
        text: str,
        *,
        now: datetime | str | None = None,
        expect: Names | None = None,
        lookups: Lookups | None = None,
        intents: Names | None = None,
    ) -> Parse:
        """The intent and slots of a text, how sure they are, and whether to act on them.

        `now` is what "tomorrow" counts from, by default the local time. `expect` names the slots
        that the bot has just asked for. `lookups` gives, by slot, this user's own names: a list,
        or each name with its value. `intents` are the only ones that are possible now.

        >>> model.parse("Rome", expect=["city:to"])
        <Parse book_flight(city:to=Rome) 0.98>
        """
        pipeline = self.pipeline
        context = pipeline.context(now=now, expect=expect, lookups=lookups, intents=intents)
        return pipeline.parse(_checked(text), context)

    def parse_many(
        self,
        texts: Texts,
        *,
        now: datetime | str | None = None,
        expect: Names | None = None,
        lookups: Lookups | None = None,
        intents: Names | None = None,
    ) -> Iterator[Parse]:
        """Parse a stream or a table's texts on every core. Each result is what `parse` gives."""
        pipeline = self.pipeline
        context = pipeline.context(now=now, expect=expect, lookups=lookups, intents=intents)
        parses = pipeline.map(Pipeline.parse_of, texts_of(texts), context, length_hint(texts))
        return _until_error(parses)

    def route(
        self, text: str, *, now: datetime | str | None = None, threshold: float | None = None
    ) -> Route:
        """The tool calls for a text if they are sure, and otherwise why the LLM should decide.

        `threshold` is the least confidence to answer at, in place of the trained one. Raises
        `ModelError` unless the model was trained on tool schemas and logged calls.

        >>> model.route("weather in KL")
        <Route get_weather(city="Kuala Lumpur") 0.99>
        """
        return self.pipeline.route(_checked(text), now, threshold)

    def nbest(self, text: str, n: int = 5) -> list[Ranked]:
        """The `n` likeliest whole frames with their probabilities. The first is the parse."""
        pipeline = self.pipeline
        return likeliest_frames(pipeline, pipeline.analyze(_checked(text)), n)

    def encode(self, items: Iterable[str | Frame] | str | Frame) -> np.ndarray:
        """Unit vectors: a row for each text or frame, or one vector for a single one."""
        pipeline = self.pipeline
        if isinstance(items, str | Frame):
            return pipeline.encode(items)
        items = list(items)
        texts = [_checked(item) for item in items if not isinstance(item, Frame)]
        read = _until_error(pipeline.map(Pipeline.vector, texts, NO_CONTEXT, len(texts)))
        vectors = [pipeline.encode(i) if isinstance(i, Frame) else next(read) for i in items]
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

        A candidate is a `Frame`, a frame sentence, a tool call or a Rasa parse result. A model
        without spans scores by cosine instead.
        """
        pipeline, candidates = self.pipeline, list(candidates)
        frames = [frame_of(candidate) for candidate in candidates]
        given = [*map(prior_of, candidates)] if priors is None else list(priors)
        unweighted = priors is None and all(prior is None for prior in given)
        weights = [1.0] * len(frames) if unweighted else checked_priors(given, len(frames))
        scored = scored_frames(pipeline, pipeline.analyze(_checked(text)), frames)
        ranking = [
            Ranked(index=index, frame=frames[index], score=score * weights[index], reasons=reasons)
            for index, (score, reasons) in enumerate(scored)
        ]
        return sorted(ranking, key=lambda ranked: -ranked.score)

    def add(self, data: Data) -> None:
        """Take in examples, of old intents or new ones, at once and with no training."""
        dataset = as_dataset(data, known=self.pipeline.examples)
        self._edit(lambda pipeline: edits.add(pipeline, dataset))

    def remove(self, texts: Texts = (), *, intents: Iterable[str] = ()) -> None:
        """Drop the examples with these texts, and all those of these intents."""
        unwanted, names = [*texts_of(texts)], [*texts_of(intents)]
        self._edit(lambda pipeline: edits.remove(pipeline, unwanted, names))

    def rename(self, old: str, new: str, *, slot: bool = False) -> None:
        """Give an intent, or a slot, another name. If that name is taken, the two merge."""
        renaming = Renaming(old, new, slot)
        self._edit(lambda pipeline: edits.rename(pipeline, renaming))

    def save(self, path: str | Path) -> None:
        """Write the model to a folder atomically, losing nothing that `add` has put there.

        If someone else has edited the folder since this model was in it, this model's own edits
        are applied to theirs. If the folder holds another model, that one's additions are kept.
        """
        folder = model_folder(path)
        folder.check_writable()
        folder.path.mkdir(parents=True, exist_ok=True)
        with self._editing, folder.locked():
            base, applied = self._saves.get(folder.path.resolve(), (None, 0))
            if (saved := saved_files(path)) and saved != base:
                pending = self._edits[applied:]
                if base and (pending or saved["text.onnx"] == base["text.onnx"]):
                    merged = _open(saved, path, self.pipeline.encoder.device)
                    for edit in pending:
                        merged = edit(merged)
                    self.pipeline = merged
                else:
                    self.pipeline = edits.replacing(self.pipeline, saved, path)
            folder.write(self.pipeline.files)
            self._saves[folder.path.resolve()] = self.pipeline.files, len(self._edits)

    def _edit(self, edit: edits.Edit) -> None:
        with self._editing:
            self.pipeline = edit(self.pipeline)
            self._edits.append(edit)


def _until_error(results: Iterable[Result | DataError]) -> Iterator[Result]:
    for result in results:
        if isinstance(result, DataError):
            raise result
        yield result


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise DataError(f"A text must be a string, not {type(text).__name__}.")
    return text

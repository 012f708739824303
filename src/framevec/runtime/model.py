"""A trained model, as users call it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from framevec.data import DataError, Dataset, Example, Frame, Label, ModelError, Slot
from framevec.runtime import edits
from framevec.runtime.candidates import Candidate, checked_priors, frame_of, prior_of
from framevec.runtime.explanation import likeliest_frames
from framevec.runtime.fit import Fit
from framevec.runtime.network import check_device
from framevec.runtime.parts import Parts, model_folder
from framevec.runtime.queries import query_vector
from framevec.runtime.reader import Reader
from framevec.runtime.results import Hit, Parse, Ranked
from framevec.runtime.snapshot import Snapshot


def load(path: str | Path, device: str = "cpu") -> Model:
    """Open a saved model. It needs no torch, no network and no hub cache."""
    check_device(device)
    parts = Parts(model_folder(path).read())
    return Model(_open(parts, path, device), Path(path).resolve())


def _open(parts: Parts, path: str | Path, device: str) -> Snapshot:
    try:
        return Snapshot(parts, Reader(parts, "text", device))
    except Exception as error:  # onnxruntime and tokenizers have no narrower class in common.
        raise ModelError(f"Cannot open {path}: {error!r}. Copy it again, or train anew.") from error


class Model:
    """Get one from `framevec.train` or `framevec.load`. It may be shared between threads."""

    def __init__(self, snapshot: Snapshot, home: Path | None = None) -> None:
        self.snapshot = snapshot
        self._home = home
        self._home_parts = snapshot.parts
        self._unsaved: list[edits.Edit] = []
        self._editing = threading.Lock()

    def __repr__(self) -> str:
        return f"<Model of {len(self.intents)} intents and {len(self.slots)} slots>"

    @property
    def intents(self) -> list[str]:
        return [name for name in self.snapshot.intents.names if name is not None]

    @property
    def slots(self) -> list[Label]:
        return list(self.snapshot.labels)

    @property
    def examples(self) -> list[Example]:
        return list(self.snapshot.bank)

    @property
    def finds_spans(self) -> bool:
        """False for the paper's recipe, whose parses have an intent and no slots."""
        return self.snapshot.finds_spans

    @property
    def threshold(self) -> float:
        """The familiarity below which a parse is out of scope."""
        return self.snapshot.intents.calibration.threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._edit(lambda snapshot: edits.set_threshold(snapshot, float(value)))

    @property
    def training(self) -> dict[str, Any]:
        """The recipe, readers, seed, steps and loss curves that made this model."""
        return self.snapshot.record["training"]

    def parse(self, text: str) -> Parse:
        return self.snapshot.parse(_checked(text))

    def parse_many(self, texts: Iterable[str]) -> Iterator[Parse]:
        """Parse a stream of any length on every core. Each result is what `parse` gives."""
        snapshot = self.snapshot
        checked = map(_checked, [texts] if isinstance(texts, str) else texts)
        return (snapshot.parse_of(understood) for understood in snapshot.understand_many(checked))

    def nbest(self, text: str, n: int = 5) -> list[Ranked]:
        """The `n` likeliest whole frames, best first."""
        snapshot = self.snapshot
        return likeliest_frames(snapshot, snapshot.understand(_checked(text)), n)

    def encode(self, items: Iterable[str | Frame] | str | Frame) -> np.ndarray:
        """Unit vectors: a row for each text or frame, or one vector for a single one."""
        snapshot = self.snapshot
        if isinstance(items, str | Frame):
            return snapshot.encode(items)
        items = list(items)
        read = snapshot.understand_many(_checked(i) for i in items if not isinstance(i, Frame))
        vectors = [
            snapshot.encode(item) if isinstance(item, Frame) else snapshot.vector(next(read))
            for item in items
        ]
        return np.stack(vectors) if vectors else snapshot.bank.vectors[:0]

    def decode(self, vector: np.ndarray) -> Frame:
        """The intent and slot names that a vector stands for."""
        return self.snapshot.space.write(vector)

    def search(
        self,
        query: str | Frame,
        k: int = 10,
        *,
        plus: Iterable[Slot] = (),
        minus: Iterable[Slot] = (),
    ) -> list[Hit]:
        """The `k` examples nearest to a text or frame, as if it had `plus` and lacked `minus`."""
        snapshot, plus, minus = self.snapshot, list(plus), list(minus)
        text = query if isinstance(query, str) and not plus and not minus else None
        return snapshot.bank.nearest(query_vector(snapshot, query, k, plus, minus), k, text)

    def rerank(
        self, text: str, candidates: Iterable[Candidate], priors: Sequence[float] | None = None
    ) -> list[Ranked]:
        """Order frames by the probability that the text means them, times their priors if given.

        A model without spans scores by cosine instead.
        """
        snapshot, candidates = self.snapshot, list(candidates)
        frames = [frame_of(candidate) for candidate in candidates]
        given = [*map(prior_of, candidates)] if priors is None else list(priors)
        unweighted = priors is None and all(prior is None for prior in given)
        weights = [1.0] * len(frames) if unweighted else checked_priors(given, len(frames))
        understood = snapshot.understand(_checked(text))
        if snapshot.finds_spans:
            fit = Fit(snapshot, understood)
            judged = [(fit.probability(frame), fit.reasons(frame)) for frame in frames]
        else:
            vector = snapshot.vector(understood)
            judged = [(float(vector @ snapshot.encode(frame)), ()) for frame in frames]
        ranking = [
            Ranked(index, frames[index], score * weights[index], reasons)
            for index, (score, reasons) in enumerate(judged)
        ]
        return sorted(ranking, key=lambda ranked: -ranked.score)

    def add(self, data: Dataset | Iterable[Example]) -> None:
        """Take in examples, of old intents or new ones, at once and with no training."""
        dataset = data if isinstance(data, Dataset) else Dataset(list(data))
        self._edit(lambda snapshot: edits.add(snapshot, dataset))

    def remove(self, texts: Iterable[str] = (), *, intents: Iterable[str] = ()) -> None:
        """Drop the examples with these texts, and all those of these intents."""
        texts, intents = ([x] if isinstance(x, str) else list(x) for x in (texts, intents))
        self._edit(lambda snapshot: edits.remove(snapshot, texts, intents))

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
            if may_merge and (saved := Parts(folder.read())) != self._home_parts:
                latest = _open(saved, path, self.snapshot.reader.device)
                for edit in self._unsaved:
                    latest = edit(latest)
                self.snapshot = latest
            folder.write(self.snapshot.parts)
            self._home, self._home_parts = folder.path.resolve(), self.snapshot.parts
            self._unsaved = []

    def _edit(self, edit: edits.Edit) -> None:
        with self._editing:
            self.snapshot = edit(self.snapshot)
            self._unsaved.append(edit)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise DataError(f"A text must be a string, not {type(text).__name__}.")
    return text

"""Several kinds of word vectors side by side: on their own, and under a parser."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from framevec.tasks.word_vectors.open import open_vectors
from framevec.words.evaluation import Evaluation, evaluate
from framevec.words.io.wordsets import WordSets
from framevec.words.settings import ANALOGY_WORDS

if TYPE_CHECKING:
    from framevec.tasks.word_vectors.downstream import Result, Task


@dataclass(frozen=True)
class Row:
    """The results of one set of vectors, or of a baseline."""

    name: str
    scores: Evaluation | None = None
    """None for a baseline, which has no vectors to score."""
    facts: dict[str, Any] = field(default_factory=dict)
    """The vectors' `words`, `dim` and `bytes`, and their training's `seconds` and `cpu_seconds`."""
    parsers: "dict[str, Result]" = field(default_factory=dict)
    """By "frozen" and "fine_tuned"."""

    def to_json(self) -> dict[str, Any]:
        scores = self.scores.to_json() if self.scores else {"method": self.name}
        parsers = {way: result._asdict() for way, result in self.parsers.items()}
        return {"vectors": self.name if self.scores else None, **scores, **self.facts, **parsers}


def compare_vectors(
    names: Sequence[str], sets: WordSets, top: int = ANALOGY_WORDS, task: "Task | None" = None
) -> Iterator[Row]:
    """A row for each name and, with a task, two baselines before them."""
    # All are scored first, so that a bad name is noticed before any parser is trained.
    rows = [_scored(name, sets, top) for name in names]
    if task:
        yield Row("symbolic", parsers={"frozen": task.symbolic()})
        yield Row("scratch", parsers={"fine_tuned": task.from_scratch()})
    for row in rows:
        if task and row.scores:
            is_encoder = row.scores.method in ("bert", "encoder")
            row.parsers["frozen"] = task.frozen(row.name)
            row.parsers["fine_tuned"] = task.fine_tuned(row.name, is_encoder)
        yield row


def _scored(name: str, sets: WordSets, top: int) -> Row:
    vectors = open_vectors(name)
    size = {"words": len(vectors), "dim": vectors.dim, "bytes": vectors.nbytes}
    times = {clock: vectors.training.get(clock) for clock in ("seconds", "cpu_seconds")}
    return Row(name, evaluate(vectors, sets, top), size | times)

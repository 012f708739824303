"""Utterances and their meanings in one vector space.

Each name is imported when it is first used, so that a parser starts without training code.
"""

from typing import TYPE_CHECKING

from framevec.data import (
    DataError,
    Dataset,
    Example,
    Frame,
    FramevecError,
    ModelError,
    Slot,
    Span,
)
from framevec.data.lazy import lazy_names

if TYPE_CHECKING:
    from framevec.formats import read, write
    from framevec.runtime.index.search import Index, open_index
    from framevec.runtime.model import Model, load
    from framevec.tasks.auditing import audit
    from framevec.tasks.bulk import parse_file
    from framevec.tasks.compacting import compact
    from framevec.tasks.evaluation import evaluate
    from framevec.tasks.fixing import fix
    from framevec.tasks.folds import cross_validate
    from framevec.tasks.indexing import index
    from framevec.tasks.suggestion import suggest
    from framevec.tasks.training import train
    from framevec.tasks.transcripts import rerank_transcripts
    from framevec.tasks.vectors import open_vectors, train_vectors

__all__ = [
    "DataError",
    "Dataset",
    "Example",
    "Frame",
    "FramevecError",
    "Index",
    "Model",
    "ModelError",
    "Slot",
    "Span",
    "audit",
    "compact",
    "cross_validate",
    "evaluate",
    "fix",
    "index",
    "load",
    "open_index",
    "open_vectors",
    "parse_file",
    "read",
    "rerank_transcripts",
    "suggest",
    "train",
    "train_vectors",
    "write",
]

_MODULES = {
    "Index": "runtime.index.search",
    "Model": "runtime.model",
    "audit": "tasks.auditing",
    "compact": "tasks.compacting",
    "cross_validate": "tasks.folds",
    "evaluate": "tasks.evaluation",
    "fix": "tasks.fixing",
    "index": "tasks.indexing",
    "load": "runtime.model",
    "open_index": "runtime.index.search",
    "open_vectors": "tasks.vectors",
    "parse_file": "tasks.bulk",
    "read": "formats",
    "rerank_transcripts": "tasks.transcripts",
    "suggest": "tasks.suggestion",
    "train": "tasks.training",
    "train_vectors": "tasks.vectors",
    "write": "formats",
}


__getattr__ = lazy_names(__name__, _MODULES)


def __dir__() -> list[str]:
    return __all__

"""Run by semantic-router's own Python: replace a JSON task with the route chosen for each query."""

import json
import sys
from pathlib import Path

import numpy as np
from semantic_router import IndexedRouter, Route
from semantic_router.encoders.base import DenseEncoder

path = Path(sys.argv[1])
task = json.loads(path.read_text())
vectors = dict(zip(task["texts"], np.load(path.with_suffix(".npy")).tolist(), strict=True))


class Precomputed(DenseEncoder):
    name: str = "precomputed"

    def __call__(self, docs: list[str]) -> list[list[float]]:
        return [vectors[text] for text in docs]


routes = [Route(name=name, utterances=texts) for name, texts in task["routes"].items()]
router = IndexedRouter(routes=routes, encoder=Precomputed())
path.write_text(json.dumps([router(query).name for query in task["queries"]]))

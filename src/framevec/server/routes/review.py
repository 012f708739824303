"""The URLs that the page's Review view calls. They wait on files, so they run in threads."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends

from framevec.data import Span
from framevec.runtime.model import Model
from framevec.server.review import Filter
from framevec.server.schemas import page
from framevec.server.serialization import Json
from framevec.server.service import AppService

router = APIRouter(prefix="/ui", include_in_schema=False)


@router.get("/review")
def overview(service: AppService) -> Json:
    review, into = service.review, _main_data_file(service.model.current.model)
    path = str(review.decisions.path)
    command = shlex.join(["framevec", "fix", "--decisions", path, "--into", into])
    return Json({"lists": list(review.lists), "command": command, **review.names()})


def _main_data_file(model: Model) -> str:
    """Where most of the model's examples came from, if `fix` can add to that file."""
    files = Counter(example.source.file for example in model.examples if example.source)
    for name, _ in files.most_common(1):
        if Path(name).suffix in (".yml", ".yaml", ".jsonl", ".csv") and Path(name).is_file():
            return name
    return "labelled.jsonl"


@router.get("/review/{name}")
def items(
    name: str,
    service: AppService,
    wanted: Annotated[Filter, Depends()],
    row: int = 0,
    seek_open: bool = False,
) -> Json:
    return Json(service.review.page(name, row, wanted, seek_open=seek_open))


@router.post("/review")
def decide(body: page.Decision, service: AppService) -> Json:
    edit = body.labels
    labels = (edit.intent, [Span(**dict(slot)) for slot in edit.slots]) if edit else None
    return Json(service.review.decide(body.id, body.decision, body.seen, labels))


@router.get("/groups")
def groups(service: AppService) -> Json:
    return Json({"groups": service.review.groups()})


@router.get("/group")
def members(intent: str, service: AppService) -> Json:
    return Json({"items": service.review.members(intent)})


@router.post("/group")
def decide_many(body: page.GroupDecision, service: AppService) -> Json:
    return Json(service.review.decide_many(body.ids, body.intent))


@router.post("/undo")
def undo(body: page.Undo, service: AppService) -> Json:
    service.review.undo(body.step)
    return Json({})

"""The page, and the URLs that only it calls."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import RedirectResponse, Response

from framevec.data import Span
from framevec.server import assets
from framevec.server.access import ASSETS
from framevec.server.schemas import requests
from framevec.server.serialization import Json
from framevec.server.service import AppService
from framevec.server.workers import size_of

router = APIRouter(include_in_schema=False)


@router.get("/ui")
async def page() -> Response:
    return await asset("index.html")


@router.get("/docs")
async def docs() -> Response:
    return RedirectResponse("ui#api")


@router.get(ASSETS + "{name}")
async def asset(name: str) -> Response:
    if name not in assets.by_name():
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return Response(assets.by_name()[name], media_type=assets.media_type(name))


@router.get("/ui/map")
async def points(service: AppService) -> Json:
    drawing = service.map.of(service.model.current)
    if drawing.has_failed:
        message = "The map could not be drawn. See the server's log."
        raise HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, message)
    if (drawn := drawing.map) is None:
        return Json({"stage": drawing.stage, "share": drawing.share}, HTTPStatus.ACCEPTED)
    return await service.workers.run(lambda: Json(drawn.to_json() | {"model_id": drawing.model_id}))


@router.post("/ui/map/{model_id}")
async def locate(model_id: str, body: requests.Query, service: AppService) -> Json:
    version = service.model.current
    if model_id != version.id or (drawn := service.map.of(version).map) is None:
        raise HTTPException(HTTPStatus.CONFLICT, "That is not the map of the model being served.")
    size = size_of(body.text or body.frame)
    x, y = await service.workers.run(lambda: drawn.locate(version.model.encode(body.query())), size)
    return Json({"x": x, "y": y})


@router.get("/ui/review")
async def lists(service: AppService) -> Json:
    review = service.review
    return Json({"lists": list(review.lists), "decisions": str(review.decisions.path)})


# The next two wait on files, so FastAPI runs them in its own threads.
@router.get("/ui/review/{name}")
def items(name: str, service: AppService, start: Annotated[int | None, Query(ge=0)] = None) -> Json:
    return Json(service.review.page(name, start))


@router.post("/ui/review")
def decide(verdict: requests.Verdict, service: AppService) -> Json:
    review, labels = service.review, verdict.labels
    if verdict.decision == "undo":
        review.undo(verdict.id)
    elif verdict.decision == "dismiss":
        review.dismiss(verdict.id)
    elif labels is None:
        review.accept(verdict.id)
    else:
        review.amend(verdict.id, labels.intent, [Span(**dict(slot)) for slot in labels.slots])
    return Json({"decided": review.decisions.all().get(verdict.id)})

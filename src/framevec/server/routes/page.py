"""The page, and the URLs of its map."""

from dataclasses import replace
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException
from fastapi.responses import RedirectResponse, Response

from framevec.data import DataError
from framevec.server import assets, limits
from framevec.server.access import ASSETS
from framevec.server.schemas import requests
from framevec.server.schemas.page import Selection
from framevec.server.serialization import Json
from framevec.server.service import AppService
from framevec.server.workers import size_of
from framevec.tasks.discovery.map import Map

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


@router.get("/ui/revision")
async def current_revision(service: AppService) -> Json:
    return Json({"revision": service.revision()})


@router.get("/ui/map")
async def points(service: AppService) -> Json:
    drawing = service.map.of(service.model.current, service.revision())
    if drawing.has_failed:
        message = "The map could not be drawn. See the server's log."
        raise HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, message)
    if (drawn := drawing.map) is None:
        return Json({"stage": drawing.stage, "share": drawing.share}, HTTPStatus.ACCEPTED)
    named = {"revision": drawing.revision, "max_selection": limits.SELECTION}
    return await service.workers.run(lambda: Json(drawn.to_json() | named), len(drawn.points))


async def _map_of(revision: str, service: AppService) -> Map:
    drawing = service.map.of(service.model.current, service.revision())
    if drawing.revision != revision or drawing.map is None:
        raise HTTPException(HTTPStatus.CONFLICT, "The map is being redrawn. Try again after that.")
    return drawing.map


CurrentMap = Annotated[Map, Depends(_map_of)]


@router.post("/ui/map/{revision}")
async def locate(body: requests.Query, drawn: CurrentMap, service: AppService) -> Json:
    model, size = service.model.current.model, size_of(body.text or body.frame)
    x, y = await service.workers.run(lambda: drawn.locate(model.encode(body.query())), size)
    return Json({"x": x, "y": y})


@router.post("/ui/map/{revision}/label")
def label(body: Selection, drawn: CurrentMap, service: AppService) -> Json:
    if max(body.rows, default=0) >= len(drawn.points):
        raise DataError(f"The map has only {len(drawn.points):,} points.")
    lines = [drawn.points[row] for row in body.rows if row >= drawn.examples]
    lines = lines if body.keeps_slots else [replace(line, slots=()) for line in lines]
    examples = [drawn.points[row] for row in body.rows if row < drawn.examples]
    return Json(service.review.label(lines, examples, body.intent))

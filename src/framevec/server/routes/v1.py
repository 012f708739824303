"""framevec's own API."""

from collections.abc import Sequence
from functools import cache, partial

from fastapi import APIRouter

from framevec.data import DataError, Frame, Slot
from framevec.runtime.context import Context
from framevec.runtime.results import Hit, Ranked
from framevec.runtime.routing.stored import has_router
from framevec.runtime.search.candidates import frame_of
from framevec.server import answers
from framevec.server.schemas import requests, responses
from framevec.server.schemas.requests import within_limit
from framevec.server.serialization import Json, with_list
from framevec.server.service import AppService
from framevec.server.workers import size_of

_NAMES_PER_CHARACTER = 10
"""Roughly how many names of `lookups` cost as much as one character of a text."""

router = APIRouter(tags=["framevec's API"])


@router.post("/v1/parse", response_model=responses.Parse | responses.Parses)
async def parse(body: requests.ParseRequest, service: AppService) -> Json:
    """Find the intent and slots of one text, or of many."""
    texts = (body.texts or []) if body.text is None else [body.text]
    pipeline = service.model.current.model.pipeline
    names = sum(map(len, (body.lookups or {}).values()))
    size = size_of(*texts) + names // _NAMES_PER_CHARACTER

    @cache
    def context() -> Context:
        return pipeline.context(
            now=body.now, expect=body.expect, lookups=body.lookups, intents=body.intents
        )

    def encoded(text: str) -> bytes:
        answer, in_scope = pipeline.run(answers.parse, text, context())
        service.metrics.count(in_scope)
        return answer

    parses = await service.workers.map(encoded, texts, size)
    return Json(with_list({}, "parses", parses) if body.text is None else parses[0])


@router.post("/v1/route", response_model=responses.Route | responses.Routes)
async def route(body: requests.RouteRequest, service: AppService) -> Json:
    """Give the tool calls for one text, or for many, or the reason to leave it to the LLM."""
    texts = (body.texts or []) if body.text is None else [body.text]
    model = service.model.current.model
    if not has_router(model.pipeline.files):
        raise DataError("This model knows no tools. Serve one that was trained on tool calls.")

    def encoded(text: str) -> bytes:
        return model.pipeline.run(answers.route, text, body.now, body.threshold)

    routes = await service.workers.map(encoded, texts, size_of(*texts))
    return Json(with_list({}, "routes", routes) if body.text is None else routes[0])


@router.post("/v1/search", response_model=responses.Hits)
async def search(body: requests.SearchRequest, service: AppService) -> Json:
    """Find the examples, or the indexed log lines, nearest to a text or a frame."""

    def find() -> Sequence[Hit]:
        version, plus, minus = service.model.current, _slots(body.plus), _slots(body.minus)
        if body.among == "examples":
            return version.model.search(body.query(), body.k, plus=plus, minus=minus)
        if service.index is None:
            raise DataError("This server has no logs. Start it with --index.")
        return service.index.of(version).search(body.query(), body.k, plus=plus, minus=minus)

    size = size_of(body.text or body.frame, *body.plus, *body.minus) + body.k
    return await service.workers.run(lambda: Json({"hits": [h.to_json() for h in find()]}), size)


def _slots(spelled: list[str]) -> list[Slot]:
    frames = within_limit(Frame.parse(f"({each})") for each in spelled)
    return [slot for frame in frames for slot in frame.slots]


@router.post("/v1/rerank", response_model=responses.Ranking)
async def rerank(body: requests.RerankRequest, service: AppService) -> Json:
    """Order candidate frames by how well each fits a text, the best first."""

    def rank() -> list[Ranked]:
        within_limit(map(frame_of, body.candidates))
        return service.model.current.model.rerank(body.text, body.candidates, body.priors)

    ranking = await service.workers.run(rank, size_of(body.text, *body.candidates))
    return Json({"text": body.text, "ranking": [ranked.to_json() for ranked in ranking]})


@router.post("/v1/encode", response_model=responses.Vectors)
async def encode(body: requests.EncodeRequest, service: AppService) -> Json:
    """Give a unit vector for each text or frame."""
    model, model_id = service.model.current
    sentences, size = body.frames or [], size_of(*body.texts or body.frames or [])
    frames = await service.workers.run(lambda: within_limit(map(Frame.parse, sentences)), size)

    items: list[str | Frame] = [*(body.texts or []), *frames]
    vectors = await service.workers.map(partial(model.pipeline.run, answers.encode), items, size)
    return Json(with_list({"model_id": model_id}, "vectors", vectors))


@router.get("/v1/model", response_model=responses.Description)
async def describe(service: AppService) -> Json:
    """The intents and slots of the model being served."""
    model, model_id = service.model.current
    intents = [{"name": n, "spelled": str(Frame(n)).removesuffix("()")} for n in model.intents]
    slots = [
        {key: part for key, part in label._asdict().items() if part} | {"spelled": str(label)}
        for label in model.slots
    ]
    return Json(
        {
            "name": service.model.name,
            "model_id": model_id,
            "examples": len(model.pipeline.examples.vectors),
            "threshold": model.threshold,
            "finds_spans": model.finds_spans,
            "has_index": service.index is not None,
            "intents": intents,
            "slots": slots,
        }
    )

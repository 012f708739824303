"""framevec's own API."""

from collections.abc import Sequence

import numpy as np
import pydantic_core
from fastapi import APIRouter

from framevec.data import DataError, Frame, Slot
from framevec.runtime.results import Hit, Ranked
from framevec.runtime.search.candidates import frame_of
from framevec.server.schemas import requests as questions
from framevec.server.schemas import responses as answers
from framevec.server.schemas.requests import within_limit
from framevec.server.serialization import Json, dumps, with_list
from framevec.server.service import Served
from framevec.server.workers import size_of

_FLOAT32_PLACES = 8

router = APIRouter(tags=["framevec's API"])


@router.post("/v1/parse", response_model=answers.Parse | answers.Parses)
async def parse(asked: questions.ToParse, service: Served) -> Json:
    """Find the intent and slots of one text, or of many."""
    texts = (asked.texts or []) if asked.text is None else [asked.text]
    model = service.live.current.model

    def encoded(text: str) -> bytes:
        parsed = model.parse(text)
        service.metrics.count(parsed)
        return dumps(parsed.to_json())

    parses = await service.workers.map(encoded, texts, size_of(*texts))
    return Json(with_list({}, "parses", parses) if asked.text is None else parses[0])


@router.post("/v1/search", response_model=answers.Hits)
async def search(asked: questions.ToSearch, service: Served) -> Json:
    """Find the examples, or the indexed log lines, nearest to a text or a frame."""

    def find() -> Sequence[Hit]:
        version, plus, minus = service.live.current, _slots(asked.plus), _slots(asked.minus)
        if asked.among == "examples":
            return version.model.search(asked.query(), asked.k, plus=plus, minus=minus)
        if service.index is None:
            raise DataError("This server has no logs. Start it with --index.")
        return service.index.of(version).search(asked.query(), asked.k, plus=plus, minus=minus)

    size = size_of(asked.text or asked.frame, *asked.plus, *asked.minus) + asked.k
    return await service.workers.run(lambda: Json({"hits": [h.to_json() for h in find()]}), size)


def _slots(spelled: list[str]) -> list[Slot]:
    frames = within_limit(Frame.parse(f"({each})") for each in spelled)
    return [slot for frame in frames for slot in frame.slots]


@router.post("/v1/rerank", response_model=answers.Ranking)
async def rerank(asked: questions.ToRerank, service: Served) -> Json:
    """Order candidate frames by how well each fits a text, the best first."""

    def rank() -> list[Ranked]:
        within_limit(map(frame_of, asked.candidates))
        return service.live.current.model.rerank(asked.text, asked.candidates, asked.priors)

    ranking = await service.workers.run(rank, size_of(asked.text, *asked.candidates))
    return Json({"text": asked.text, "ranking": [ranked.to_json() for ranked in ranking]})


@router.post("/v1/encode", response_model=answers.Vectors)
async def encode(asked: questions.ToEncode, service: Served) -> Json:
    """Give a unit vector for each text or frame."""
    model, model_id = service.live.current
    sentences, size = asked.frames or [], size_of(*asked.texts or asked.frames or [])
    frames = await service.workers.run(lambda: within_limit(map(Frame.parse, sentences)), size)

    def encoded(item: str | Frame) -> bytes:
        numbers = model.encode(item).astype(np.float64).round(_FLOAT32_PLACES).tolist()
        # Python's own encoder takes longer over these numbers than a compact model does.
        return pydantic_core.to_json(numbers)

    items: list[str | Frame] = [*(asked.texts or []), *frames]
    vectors = await service.workers.map(encoded, items, size)
    return Json(with_list({"model_id": model_id}, "vectors", vectors))


@router.get("/v1/model", response_model=answers.Description)
async def describe(service: Served) -> Json:
    """The intents and slots of the model being served."""
    model, model_id = service.live.current
    intents = [{"name": n, "spelled": str(Frame(n)).removesuffix("()")} for n in model.intents]
    slots = [
        {key: part for key, part in label._asdict().items() if part} | {"spelled": str(label)}
        for label in model.slots
    ]
    return Json(
        {
            "name": service.live.name,
            "model_id": model_id,
            "examples": len(model.pipeline.examples.vectors),
            "threshold": model.threshold,
            "finds_spans": model.finds_spans,
            "has_index": service.index is not None,
            "intents": intents,
            "slots": slots,
        }
    )

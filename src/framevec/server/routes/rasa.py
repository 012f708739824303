"""Rasa's NLU API."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse

from framevec._version import __version__
from framevec.data import DataError
from framevec.server import answers
from framevec.server.access import RASA_PARSE
from framevec.server.rasa import reply_to_payload
from framevec.server.schemas import requests, responses
from framevec.server.serialization import Json
from framevec.server.service import AppService
from framevec.server.workers import size_of

RASA_VERSION = "3.6.21"

router = APIRouter(tags=["Rasa's API"])


@router.post(RASA_PARSE, response_model=responses.RasaParse)
async def parse_as_rasa(
    message: requests.RasaMessage, request: Request, service: AppService
) -> Json:
    """Find a message's intent and entities. Out of scope is the intent `nlu_fallback`."""
    if request.query_params.get("emulation_mode"):
        raise DataError("emulation_mode is not supported: the reply has Rasa's own shape.")
    model = service.model.current.model
    if reply := reply_to_payload(message.text, model.intents):
        return Json(reply)

    def respond() -> Json:
        answer, in_scope = model.pipeline.run(answers.parse_as_rasa, message.text)
        service.metrics.count(in_scope)
        return Json(answer)

    return await service.workers.run(respond, size_of(message.text))


@router.get("/status", response_model=responses.RasaStatus)
async def status(service: AppService) -> Json:
    """Which model is being served."""
    model = {"model_file": service.model.name, "model_id": service.model.current.id}
    return Json(model | {"num_active_training_jobs": 0})


@router.get("/version", response_model=responses.RasaVersion)
async def versions() -> Json:
    """The release of Rasa whose API this is, and framevec's own."""
    rasa = {"version": RASA_VERSION, "minimum_compatible_version": RASA_VERSION}
    return Json(rasa | {"framevec": __version__})


@router.get("/", response_class=PlainTextResponse)
async def hello() -> str:
    """Show that the server is up."""
    return f"Hello from framevec: {__version__}. Its page is at /ui."

"""Error responses, which all have the shape of Rasa's."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from framevec.data import DataError, FramevecError
from framevec.server.serialization import Json
from framevec.tasks.auditing.decisions import StaleDecision

_MAX_FAULTS = 3
_MAX_MESSAGE_LENGTH = 1000


def overloaded() -> HTTPException:
    """The 503 for work past the limits."""
    message = "The server has too much work waiting. Try again in a moment."
    return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "1"})


def error_response(error: HTTPException) -> Json:
    """`{"status": "failure", "code", "reason", "message"}`, with the error's status and headers."""
    status = HTTPStatus(error.status_code)
    reason, message = status.phrase.replace(" ", ""), error.detail[:_MAX_MESSAGE_LENGTH]
    body = {"status": "failure", "code": status, "reason": reason, "message": message}
    return Json(body, status, error.headers)


def add_error_handlers(app: FastAPI) -> None:
    """Answer bad input with 400 and any other exception with 500, always in JSON."""
    for kind in (HTTPException, RequestValidationError, FramevecError, OSError, Exception):
        app.add_exception_handler(kind, _handle)


async def _handle(request: Request, error: Exception) -> Json:
    status, message = HTTPStatus.INTERNAL_SERVER_ERROR, "See the server's log."
    match error:
        case HTTPException():
            return error_response(error)
        case RequestValidationError():
            faults = error.errors()[:_MAX_FAULTS]
            status, message = HTTPStatus.BAD_REQUEST, " ".join(map(_describe, faults))
        case StaleDecision():
            status, message = HTTPStatus.CONFLICT, str(error)
        case DataError():
            status, message = HTTPStatus.BAD_REQUEST, str(error)
        case FramevecError() | OSError():
            message = str(error)
    return error_response(HTTPException(status, message))


def _describe(fault: dict[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']} at character {fault['loc'][1]}."
    place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}."

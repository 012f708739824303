"""Error responses, which all have the shape of Rasa's."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from framevec.data import DataError, FramevecError
from framevec.server.serialization import Json

_SHOWN_FAULTS = 3
_LONGEST_MESSAGE = 1000


def busy() -> HTTPException:
    message = "The server has too much work waiting. Try again in a moment."
    return HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "1"})


def failure(error: HTTPException) -> Json:
    """With the fields of Rasa's errors."""
    status = HTTPStatus(error.status_code)
    reason, message = status.phrase.replace(" ", ""), error.detail[:_LONGEST_MESSAGE]
    body = {"status": "failure", "code": status, "reason": reason, "message": message}
    return Json(body, status, error.headers)


def answer_errors_in_json(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, FramevecError, OSError, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Json:
    match error:
        case HTTPException():
            return failure(error)
        case RequestValidationError():
            message = " ".join(map(_spelled, error.errors()[:_SHOWN_FAULTS]))
            return failure(HTTPException(HTTPStatus.BAD_REQUEST, message))
        case DataError():
            return failure(HTTPException(HTTPStatus.BAD_REQUEST, str(error)))
        case FramevecError() | OSError():
            return failure(HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, str(error)))
    return failure(HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, "See the server's log."))


def _spelled(fault: dict[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']} at character {fault['loc'][1]}."
    place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}."

"""The routes put together behind the guard."""

from fastapi import FastAPI

from framevec.server.errors import answer_errors_in_json
from framevec.server.guard import Guard
from framevec.server.metrics import Measuring
from framevec.server.routes import operations, page, rasa, v1
from framevec.server.schemas import responses as answers
from framevec.server.service import Service

_REFUSAL = {"description": "Refused", "content": {"application/json": {}}, "model": answers.Failure}


def create_app(service: Service, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="framevec",
        version=rasa.VERSION,
        description="A server with a token takes it as `Authorization: Bearer` or as `?token=`.",
        responses={"4XX": _REFUSAL, 503: _REFUSAL | {"description": "Overloaded"}},
        # FastAPI's own pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    for routes in (rasa, v1, operations, page):
        app.include_router(routes.router)
    answer_errors_in_json(app)
    app.add_middleware(Guard, token=token)
    app.add_middleware(Measuring, metrics=service.metrics)
    return app

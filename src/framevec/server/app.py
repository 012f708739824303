"""The ASGI application."""

from fastapi import FastAPI

from framevec._version import __version__
from framevec.server.errors import add_error_handlers
from framevec.server.guard import Guard
from framevec.server.metrics import MetricsMiddleware
from framevec.server.routes import operations, page, rasa, review, v1
from framevec.server.schemas import responses
from framevec.server.service import Service

_ERROR = {"description": "Refused", "content": {"application/json": {}}, "model": responses.Failure}


def create_app(service: Service, token: str | None = None) -> FastAPI:
    """Put the routes together behind the guard and the metrics."""
    app = FastAPI(
        title="framevec",
        version=__version__,
        description="A server with a token takes it as `Authorization: Bearer` or as `?token=`.",
        responses={"4XX": _ERROR, 503: _ERROR | {"description": "Overloaded"}},
        # FastAPI's own pages load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
    )
    app.state.service = service
    for routes in (rasa, v1, operations, page, review):
        app.include_router(routes.router)
    add_error_handlers(app)
    app.add_middleware(Guard, token=token)
    app.add_middleware(MetricsMiddleware, metrics=service.metrics)
    return app

"""What a load balancer and a monitor ask."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from framevec.server.schemas import responses
from framevec.server.serialization import Json
from framevec.server.service import AppService

router = APIRouter(tags=["Operations"])


@router.get("/health", response_model=responses.Health)
async def health(service: AppService) -> Json:
    """Show that a model is being served. It answers under overload too."""
    return Json({"status": "ok", "stale": service.model.is_stale})


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(service: AppService) -> Response:
    """Counts and times, in Prometheus's format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

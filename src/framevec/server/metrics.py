"""Prometheus metrics. No label holds anything that a client chose."""

import time
from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from framevec.server.reload.model import ModelReloader
from framevec.server.workers import Workers

_SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10)


class Metrics(Collector):
    """The counters and histograms of one server, in `registry`."""

    def __init__(self, model: ModelReloader, workers: Workers) -> None:
        self._model, self._workers = model, workers
        registry = self.registry = CollectorRegistry()
        self.requests = Counter(
            "framevec_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "framevec_request_seconds",
            "Time to answer.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._parses = Counter("framevec_parses", "Texts parsed.", ["in_scope"], registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)

    def count(self, in_scope: bool) -> None:
        """Count a parse by whether it is in scope."""
        self._parses.labels(str(in_scope).lower()).inc()

    def collect(self) -> Iterator[Metric]:
        model, open_texts = self._model, self._workers.open_texts
        yield GaugeMetricFamily("framevec_open_texts", "Texts being read or waiting.", open_texts)
        yield CounterMetricFamily("framevec_model_swaps", "New versions taken up.", model.swaps)
        yield CounterMetricFamily("framevec_model_refusals", "Failed loads.", model.refusals)


class MetricsMiddleware:
    """Counts and times each request by its route."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, status = time.perf_counter(), 499  # What nginx logs when the client leaves first.

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_noting_status)
        except Exception:
            status = 500
            raise
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.requests.labels(route, int(status)).inc()
            self._metrics.seconds.labels(route).observe(time.perf_counter() - start)

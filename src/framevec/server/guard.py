"""Middleware that checks access and limits before a request reaches a route."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from http import HTTPStatus
from itertools import accumulate

import anyio
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from framevec.server import access, limits
from framevec.server.errors import error_response, overloaded

_POLICY = b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"content-security-policy", _POLICY),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)


class Guard:
    """Reads the body within the limits, adds security headers, and cancels abandoned requests."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        self._open_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        body = bytearray()
        try:
            with suppress(ClientDisconnect):
                await self._admit(Request(scope, receive), body)
                # Rasa reads any body as JSON, so its clients often send `curl -d`'s form type.
                MutableHeaders(scope=scope)["content-type"] = "application/json"
                unread = [{"type": "http.request", "body": bytes(body)}]
                disconnect = asyncio.ensure_future(receive())

                async def replay() -> Message:
                    return unread.pop() if unread else await disconnect

                await _until(disconnect, self._app(scope, replay, send_with_headers))
        except HTTPException as refusal:
            await error_response(refusal)(scope, receive, send_with_headers)
        finally:
            self._open_bytes -= len(body)

    async def _admit(self, request: Request, body: bytearray) -> None:
        access.check_site(request, self._token)
        # Rasa's dialogue engine puts the token in the body. No other body is read without one.
        if request.scope["path"] == access.RASA_PARSE:
            await self._read(request, body)
            access.check_token(request, self._token, bytes(body))
        else:
            access.check_token(request, self._token)
            await self._read(request, body)
        _check_nesting(body)

    async def _read(self, request: Request, body: bytearray) -> None:
        _check_size(int(request.headers.get("content-length", 0)))
        try:
            async with asyncio.timeout(limits.BODY_SECONDS):
                async for chunk in request.stream():
                    _check_size(len(body) + len(chunk))
                    if self._open_bytes + len(chunk) > limits.OPEN_BYTES:
                        raise overloaded()
                    body += chunk
                    self._open_bytes += len(chunk)
        except TimeoutError:
            message = f"The body did not arrive within {limits.BODY_SECONDS} seconds."
            raise HTTPException(
                HTTPStatus.REQUEST_TIMEOUT, message, {"Connection": "close"}
            ) from None


async def _until(disconnect: asyncio.Future[Message], handling: Awaitable[None]) -> None:
    """Await `handling`, and cancel it if the client disconnects first."""
    with anyio.CancelScope() as scope:
        disconnect.add_done_callback(lambda _: scope.cancel())
        try:
            await handling
        finally:
            disconnect.cancel()


def _check_size(size: int) -> None:
    if size > limits.BODY_BYTES:
        message = f"The body has more than {limits.BODY_BYTES:,} bytes. Send it in parts."
        raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


def _check_nesting(body: bytearray) -> None:
    if body.count(b"[") + body.count(b"{") <= limits.NESTING:
        return
    depths = accumulate(1 if each in b"[{" else -1 for each in _ALL_BUT_BRACKETS.sub(b"", body))
    if any(depth > limits.NESTING for depth in depths):
        message = f"The body is nested more than {limits.NESTING} levels deep."
        raise HTTPException(HTTPStatus.BAD_REQUEST, message)

"""Access control: a token or else loopback only, and no requests from other web sites."""

import json
import secrets
from contextlib import suppress
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

RASA_PARSE = "/model/parse"
ASSETS = "/ui/assets/"
PAGES = {"/", "/docs", "/ui", "/ui/"}
_PUBLIC = {*PAGES, "/health", "/openapi.json", "/version"}


def is_loopback(host: str | None) -> bool:
    """Whether a host name or address stands for this machine alone."""
    with suppress(ValueError):
        return host == "localhost" or ip_address(host or "").is_loopback
    return False


def check_site(request: Request, token: str | None) -> None:
    """Raise 403 for a cross-site request and, without a token, for DNS rebinding."""
    host = request.headers.get("host", "").lower()
    # A site can point its own name at this machine, but that doesn't tell it the token.
    if token is None and not is_loopback(_hostname(host)):
        raise HTTPException(
            HTTPStatus.FORBIDDEN,
            "Without a token, only localhost is served. Start the server with --token.",
        )
    origin = request.headers.get("origin", f"http://{host}").lower()
    is_page = request.method == "GET" and request.scope["path"] in PAGES
    is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if origin not in (f"http://{host}", f"https://{host}") or (is_foreign and not is_page):
        raise HTTPException(HTTPStatus.FORBIDDEN, "Requests from other web sites are refused.")


def check_token(request: Request, token: str | None, body: bytes = b"") -> None:
    """Raise 401 unless the path is public, or the header, query or `body` has the token."""
    path = request.scope["path"]
    if token is None or path in _PUBLIC or path.startswith(ASSETS):
        return
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    given = (scheme.lower() == "bearer" and bearer, request.query_params.get("token"))
    if not any(_is_same(each, token) for each in given) and not _is_same(_token_in(body), token):
        raise HTTPException(
            HTTPStatus.UNAUTHORIZED,
            "Give the server's token, as 'Authorization: Bearer TOKEN' or as ?token=TOKEN.",
            {"WWW-Authenticate": "Bearer"},
        )


def _hostname(host: str) -> str | None:
    with suppress(ValueError):
        return None if "@" in host else urlsplit(f"//{host}").hostname
    return None


def _token_in(body: bytes) -> object:
    with suppress(ValueError, AttributeError, RecursionError):
        return json.loads(body).get("token")
    return None


def _is_same(given: object, token: str) -> bool:
    return isinstance(given, str) and secrets.compare_digest(
        given.encode(errors="backslashreplace"), token.encode(errors="backslashreplace")
    )

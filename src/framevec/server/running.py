"""Opening the socket and running uvicorn on it."""

import socket
import sys
import threading
from contextlib import suppress

import uvicorn

from framevec.data import DataError
from framevec.server.access import is_loopback
from framevec.server.app import create_app
from framevec.server.service import Service

# Longer than clients and proxies keep an idle connection, so that it never closes under a request.
KEEP_ALIVE_SECONDS = 75
SHUTDOWN_SECONDS = 10
# A request takes the GIL dozens of times. Beside a long one, each would wait Python's usual 5 ms.
GIL_SWITCH_SECONDS = 0.0002


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Open the listening socket. Any host but loopback needs a token."""
    if token is not None and not (token.strip() == token != "" and token.isascii()):
        raise DataError("The token must be ASCII, not empty, and without spaces at its ends.")
    if token is None and not is_loopback(host):
        raise DataError(
            f"A model holds its training text, so serving it on {host!r} needs a token. "
            "Set FRAMEVEC_TOKEN, or give --token."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise DataError(f"Cannot listen: {error.strerror}. Try another --port or --host.") from None
    # Otherwise each answer's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """The base URL at which a socket listens."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(service: Service, listener: socket.socket, token: str | None) -> None:
    """Answer requests until the process is interrupted."""
    config = uvicorn.Config(
        create_app(service, token),
        http="h11",  # Unlike httptools, it bounds the size of the headers.
        ws="none",
        lifespan="off",
        access_log=False,  # A URL may hold the token.
        log_level="warning",
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
    stopped = threading.Event()
    threading.Thread(target=service.model.watch, args=(stopped,)).start()
    try:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    finally:
        stopped.set()
        service.map.cancel()

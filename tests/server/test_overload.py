import asyncio
import json
import socket
import threading
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from starlette.exceptions import HTTPException

from framevec._util.parallel import usable_cores
from framevec.runtime.pipeline import Pipeline
from framevec.server import limits
from framevec.server.app import create_app
from framevec.server.guard import Guard
from framevec.server.review import Review
from framevec.server.service import Service
from framevec.server.workers import Workers, size_of
from framevec.tasks.auditing.decisions import Decisions

LONG = "fly to Oslo " * 800


def test_work_past_the_limit_is_refused_until_there_is_room():
    async def overload():
        workers, gate = Workers(cores=2), threading.Event()
        jobs = range(limits.OPEN_TEXTS)
        held = asyncio.create_task(workers.map(lambda _: gate.wait(30), jobs, size_of(*jobs)))
        await asyncio.sleep(0)
        with pytest.raises(HTTPException, match="503"):
            await workers.run(int)
        gate.set()
        assert all(await held)
        assert await workers.run(lambda: 7) == 7

    asyncio.run(overload())


def test_a_failed_or_cancelled_job_spares_the_others():
    async def together():
        workers = Workers(cores=1)
        jobs = [asyncio.create_task(workers.run(lambda n=n: 6 // n)) for n in (1, 0, 2, 3)]
        await asyncio.sleep(0)
        jobs[2].cancel()
        return await asyncio.gather(*jobs, return_exceptions=True)

    first, failed, _, last = asyncio.run(together())
    assert (first, type(failed), last) == (6, ZeroDivisionError, 2)


def test_large_requests_take_turns():
    async def race():
        workers, done = Workers(cores=1), []
        jobs = (workers.map(done.append, items, 10_000) for items in (range(100), [-1]))
        await asyncio.gather(*jobs)
        return done

    assert asyncio.run(race()).index(-1) < 20


@pytest.fixture
def stalling(bot_path, tmp_path, monkeypatch):
    """An app in this process, whose parses of `LONG` are counted and wait for `gate`."""
    started, gate, parse = [], threading.Event(), Pipeline.parse

    def stall(pipeline, text, *context):
        if text == LONG:
            started.append(text)
            gate.wait(30)
        return parse(pipeline, text[:20], *context)

    monkeypatch.setattr(Pipeline, "parse", stall)
    service = Service(bot_path, Review(Decisions(tmp_path / "decisions.jsonl"), {}))
    yield SimpleNamespace(app=create_app(service), started=started, gate=gate)
    gate.set()


def post(app, path, body):
    """Start a request. Gives its task, which ends in the messages sent, and the client's queue."""
    received, sent = asyncio.Queue(), asyncio.Queue()
    received.put_nowait({"type": "http.request", "body": json.dumps(body).encode()})
    scope = {"type": "http", "method": "POST", "path": path, "query_string": b""}

    async def call():
        await app(scope | {"headers": [(b"host", b"localhost")]}, received.get, sent.put)
        return [sent.get_nowait() for _ in range(sent.qsize())]

    return asyncio.create_task(call()), received


async def start_large_request(stalling):
    request = post(stalling.app, "/v1/parse", {"texts": [LONG] * 190})
    async with asyncio.timeout(10):
        while len(stalling.started) < min(usable_cores(), 190):
            await asyncio.sleep(0.001)
    return request


def test_short_requests_are_answered_while_a_large_one_holds_every_core(stalling):
    async def beside():
        large, _ = await start_large_request(stalling)
        for path in ("/v1/parse", "/model/parse", "/v1/search"):
            start, _ = await asyncio.wait_for(post(stalling.app, path, {"text": "hello"})[0], 10)
            assert start["status"] == 200
        stalling.gate.set()
        assert len(json.loads((await large)[1]["body"])["parses"]) == 190

    asyncio.run(beside())


def test_work_stops_when_its_client_leaves(stalling):
    async def leave():
        large, client = await start_large_request(stalling)
        client.put_nowait({"type": "http.disconnect"})
        assert await asyncio.wait_for(large, 10) == []
        async with asyncio.timeout(10):
            while stalling.app.state.service.workers.open_texts:
                await asyncio.sleep(0.001)
        stalling.gate.set()
        # This one queues behind whatever is left of the first.
        await post(stalling.app, "/v1/parse", {"text": LONG})[0]

    asyncio.run(leave())
    assert len(stalling.started) == min(usable_cores(), 190) + 1


def test_unfinished_bodies_fill_a_bounded_space(server, eventually):
    head = f"POST /v1/parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: {limits.BODY_BYTES}"
    address = "127.0.0.1", urlsplit(server.url).port

    def status():
        return server.post("/v1/parse", data='{"text": ""}'.ljust(limits.BODY_BYTES)).status_code

    with ExitStack() as stack:

        def stall_one_more():
            client = stack.enter_context(socket.create_connection(address))
            client.sendall(f"{head}\r\n\r\n".encode() + b" " * (limits.BODY_BYTES - 1))
            return status()

        # Some more than fit, since a probe may take the room that a stalled client needed.
        assert 503 in (stall_one_more() for _ in range(3 * limits.OPEN_BYTES // limits.BODY_BYTES))
        assert server.get("/health").status_code == 200
    assert eventually(lambda: status() == 200)
    assert "Traceback" not in server.log


def test_a_body_that_never_comes_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    scope = {"type": "http", "method": "POST", "path": "/", "headers": [(b"host", b"localhost")]}
    sent = asyncio.Queue()
    asyncio.run(Guard(app=None, token=None)(scope, asyncio.Queue().get, sent.put))
    assert sent.get_nowait()["status"] == 408

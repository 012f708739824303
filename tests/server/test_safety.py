import json
import socket
from importlib.util import find_spec

import pytest

from framevec.server import limits

HELLO = {"text": "hello"}
LONG = "a" * (limits.TEXT_CHARACTERS + 1)
MANY_SLOTS = [f"greet({', '.join(['date'] * 1000)})"] * 6


def assert_refused(response, status):
    assert (response.status_code, response.json()["code"]) == (status, status)
    assert response.json()["message"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/model/parse", b""),
        ("/model/parse", b"{"),
        ("/model/parse", b"[]"),
        ("/model/parse", b'{"text": "\xff"}'),
        ("/model/parse", b'{"text": NaN}'),
        ("/model/parse", b'{"text": ' + b"1" * 5000 + b"}"),
        ("/model/parse", b'{"text": "a", "b": ' + b"[" * 40 + b"]" * 40 + b"}"),
        ("/model/parse", b"[" * 100_000),
        ("/model/parse", {"text": None}),
        ("/model/parse", {"text": LONG}),
        ("/v1/parse", {}),
        ("/v1/parse", {"text": "a", "texts": ["a"]}),
        ("/v1/parse", {"text": "a", "\ud83d": 1}),
        ("/v1/parse", {"texts": ["a"] * (limits.BATCH + 1)}),
        ("/v1/parse", {"text": "a", "now": "soon"}),
        ("/v1/parse", {"text": "a", "expect": ["town"]}),
        ("/v1/parse", {"texts": ["a", "b"], "intents": ["nonsense"]}),
        ("/v1/parse", {"text": "a", "lookups": {"city": [1]}}),
        ("/v1/parse", {"text": "a", "lookups": {"city": ["a" * 1000]}}),
        ("/v1/search", {"text": " "}),
        ("/v1/search", {"frame": "greet("}),
        ("/v1/search", {"text": "a", "k": 0}),
        ("/v1/rerank", {"text": "a", "candidates": [{"intent": {}}]}),
        ("/v1/rerank", {"text": "a", "candidates": ["greet"], "priors": [float("nan")]}),
        ("/v1/rerank", {"text": "a", "candidates": MANY_SLOTS}),
        ("/v1/encode", {"frames": MANY_SLOTS}),
        ("/v1/encode", {"frames": ["greet", "nonsense", "more_nonsense"]}),
        ("/ui/review", {"id": "unknown", "decision": "accept"}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_request_is_refused_in_json(server, path, body):
    data = body if isinstance(body, bytes) else json.dumps(body)
    assert_refused(server.post(path, data=data), 400)


def test_what_is_at_the_limits_is_served(server):
    assert server.post("/v1/parse", {"text": LONG[1:]}).status_code == 200
    assert server.post("/v1/parse", {"text": '\\"[{' * 50}).status_code == 200
    assert len(server.post("/v1/parse", {"texts": [""] * limits.BATCH}).json()["parses"]) == 1000


def test_a_large_body_is_refused_whether_or_not_it_states_its_size(server):
    body = b" " * (limits.BODY_BYTES + 1)
    assert_refused(server.post("/v1/parse", data=body), 413)
    assert_refused(server.post("/v1/parse", data=iter([body])), 413)


def test_unknown_urls_and_methods(server):
    assert_refused(server.get("/nothing"), 404)
    assert_refused(server.get("/ui/assets/..%2Fapp.py"), 404)
    assert_refused(server.get("/model/parse"), 405)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example:5005"},
        {"Host": "localhost.site.example"},
        {"Host": "[broken"},
        {"Host": "site.example", "Origin": "http://site.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_read_nor_write(server, headers):
    assert_refused(server.get("/ui/map", headers=headers), 403)
    assert_refused(server.post("/ui/review", {}, headers=headers), 403)


def test_this_machine_is_served_by_any_of_its_names(server):
    for host in ("localhost:8080", "[::1]:5005", "127.0.0.1"):
        headers = {"Host": host, "Origin": f"http://{host}"}
        assert server.post("/v1/parse", HELLO, headers=headers).status_code == 200
    followed_link = server.get("/ui", headers={"Sec-Fetch-Site": "cross-site"})
    assert "frame-ancestors 'none'" in followed_link.headers["Content-Security-Policy"]
    assert followed_link.status_code == 200


def test_only_what_holds_no_data_is_served_without_the_token(locked_server):
    for path in ("/", "/version", "/health", "/ui", "/ui/assets/main.js", "/openapi.json"):
        assert locked_server.get(path).status_code == 200
    for path in ("/status", "/metrics", "/v1/model", "/ui/map", "/ui/review", "/ui/review/x"):
        assert_refused(locked_server.get(path), 401)
    for path in ("/model/parse", "/v1/parse", "/v1/search", "/v1/encode", "/ui/review"):
        for token in (None, "", "wrong", "\ud83d", 5):
            assert_refused(locked_server.post(path, HELLO | {"token": token}), 401)


def test_the_token_is_taken_from_three_places_and_never_logged(locked_server):
    bearer = {"Authorization": "Bearer s3cret", "Host": "nlu.example"}
    assert locked_server.post("/model/parse", HELLO | {"token": "s3cret"}).status_code == 200
    assert locked_server.post("/model/parse?token=s3cret", HELLO).status_code == 200
    assert locked_server.post("/v1/parse", HELLO, headers=bearer).status_code == 200
    assert_refused(locked_server.post("/v1/search?token=s3cret", {"frame": "hello("}), 400)
    assert len(locked_server.log.splitlines()) == 1
    assert "s3cret" not in locked_server.log


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--host", "0.0.0.0"], "needs a token"), (["--token", ""], "not empty")],
)
def test_an_unsafe_start_is_refused(cli, bot_path, options, message):
    run = cli("serve", bot_path, *options)
    assert run.code == 2
    assert message in run.err


def test_a_taken_port_is_reported(cli, bot_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", bot_path, "--port", taken.getsockname()[1])
    assert run.code == 2
    assert "--port" in run.err


def test_a_missing_extra_gives_the_install_line(cli, bot_path, monkeypatch):
    def without_fastapi(name):
        return None if name == "fastapi" else find_spec(name)

    monkeypatch.setattr("framevec._util.errors.find_spec", without_fastapi)
    assert "framevec[serve]" in cli("serve", bot_path).err

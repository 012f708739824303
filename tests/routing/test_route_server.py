import threading
import time

import requests
import uvicorn

from framevec.server.app import create_app
from framevec.server.review import Review
from framevec.server.service import Service
from framevec.tasks.auditing.decisions import Decisions

TEXT, NOW = "forecast for KL tomorrow", "2027-06-07T09:00"


def posted(model_path, tmp_path, *bodies):
    service = Service(model_path, Review(Decisions(tmp_path / "decisions.jsonl"), {}))
    server = uvicorn.Server(uvicorn.Config(create_app(service), port=0, log_config=None))
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    url = f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}/v1/route"
    try:
        return [requests.post(url, json=body, timeout=30) for body in bodies]
    finally:
        server.should_exit = True
        thread.join()


def test_the_server_routes_as_python_does(router, router_path, tmp_path):
    bodies = {"text": TEXT, "now": NOW}, {"texts": [TEXT], "threshold": 1}, {"text": "", "now": "x"}
    one, many, bad = posted(router_path, tmp_path, *bodies)
    assert one.json() == router.route(TEXT, now=NOW).to_json()
    assert [route["reason"] for route in many.json()["routes"]] == ["low_confidence"]
    assert bad.status_code == 400


def test_a_model_without_tools_refuses_to_route(bot_path, tmp_path):
    (response,) = posted(bot_path, tmp_path, {"text": TEXT})
    assert (response.status_code, "knows no tools" in response.text) == (400, True)

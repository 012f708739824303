import json
import re
import shutil
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import framevec
from framevec import Call, DataError, ModelError

NOW = "2027-06-07T09:00"


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        (
            "forecast for KL tomorrow",
            "get_weather",
            {"city": "Kuala Lumpur", "day": "2027-06-08", "unit": "celsius"},
        ),
        ("weather in Oslo in fahrenheit", "get_weather", {"city": "Oslo", "unit": "fahrenheit"}),
        ("set a timer for twenty minutes", "set_timer", {"seconds": 1200}),
        (
            "order a vegan pizza with olives and onions",
            "order_pizza",
            {"toppings": ["olives", "onions"], "vegan": True},
        ),
    ],
)
def test_an_easy_call_is_answered(router, text, name, arguments):
    route = router.route(text, now=NOW)
    assert (route.calls, route.reason) == ([Call(name, arguments)], None)
    assert route.ranking[0].name == name


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("tell me a joke", "no_tool"),
        (" ", "no_tool"),
        ("x " * 6000, "no_tool"),
        ("set a timer", "missing_argument"),
        ("set a timer for 48 hours", "unresolved_value"),
        ("order a pizza with ham, not vegan", "negation"),
        ("order a pizza without olives", "negation"),
        ("email Bob that I am late", "composed_argument"),
        ("weather in Paris Rome", "several_requests"),
    ],
    ids=lambda value: value[:30],
)
def test_the_rest_is_left_to_the_llm_at_any_threshold(router, text, reason):
    route = router.route(text, now=NOW, threshold=0)
    assert (route.calls, route.reason, route.confidence) == ([], reason, 0)


@pytest.mark.parametrize("text", ["x " * 3000, "weather in Rome and tell me a joke"], ids=len)
def test_a_text_that_is_not_all_for_tools_gets_no_call(router, text):
    assert router.route(text).calls == []


def test_two_requests_give_two_calls_or_none(router):
    route = router.route("set a timer for 5 minutes and order a pizza with ham", threshold=0)
    both = [Call("set_timer", {"seconds": 300}), Call("order_pizza", {"toppings": ["ham"]})]
    assert (route.calls, route.reason) in [(both, None), ([], "several_requests")]


def test_an_unsure_call_is_only_a_guess(router):
    route = router.route("set a timer for 5 minutes", threshold=1)
    assert (route.calls, route.reason) == ([], "low_confidence")
    assert route.guess == [Call("set_timer", {"seconds": 300})]


def test_a_tool_with_no_logs_is_ranked_by_its_description_and_never_called(router):
    route = router.route("translate good morning into French", threshold=0)
    assert (route.ranking[0].name, route.calls) == ("translate", [])


def test_it_is_an_ordinary_model_that_holds_no_system_prompt(router, router_path):
    assert router.parse("weather in NYC").slot("city").value == "New York"
    assert not any(b"Zanzibar" in file.read_bytes() for file in router_path.rglob("*.json*"))


def test_what_would_spoil_a_router_is_refused(router, assistant, bot):
    with pytest.raises(DataError, match="schemas"):
        router.rename("city", "town", slot=True)
    with pytest.raises(DataError, match="train again"):
        router.add(framevec.read(assistant / "calls.jsonl"))
    with pytest.raises(ModelError, match="knows no tools"):
        bot.route("hello")
    with pytest.raises(DataError, match="from 0 to 1"):
        framevec.train(framevec.read(assistant), precision=97)


def test_the_guides_loop_runs_against_a_mock_llm(router_path, assistant, tmp_path, monkeypatch):
    asked = []

    class Llm(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            function = {"name": "translate", "arguments": '{"phrase": "good morning"}'}
            message = {"role": "assistant", "content": None, "tool_calls": [{"function": function}]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *_):
            pass

    shutil.copytree(assistant, tmp_path, dirs_exist_ok=True)
    shutil.copytree(router_path, tmp_path / "router")
    monkeypatch.chdir(tmp_path)
    guide = (Path(__file__).parents[2] / "docs" / "routing.md").read_text()
    loop = re.search(r"## The whole loop.*?```python\n(.*?)```", guide, re.DOTALL)[1]
    with HTTPServer(("127.0.0.1", 0), Llm) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("LLM_URL", f"http://127.0.0.1:{server.server_port}/v1/chat/completions")
        monkeypatch.setenv("LLM_MODEL", "mock")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        exec(loop, program := {})
        easy = program["calls_for"]("set a timer for 5 minutes")
        hard = program["calls_for"]("translate good morning into French")
        server.shutdown()
    assert easy == [{"name": "set_timer", "arguments": {"seconds": 300}}]
    assert hard == [{"name": "translate", "arguments": {"phrase": "good morning"}}]
    assert len(asked) == 1
    logged = framevec.read("tools.json", "calls.jsonl")
    assert logged[-1].calls == (Call("translate", {"phrase": "good morning"}),)
    assert logged[-1].now.date() == datetime.now().date()
    again = framevec.train(logged.examples[-14:] + framevec.read("tools.json"), epochs=0.1)
    assert again.pipeline.router.stored.models["translate"].calls == 1

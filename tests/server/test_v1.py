import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

import framevec
from framevec import Frame, Slot
from framevec.server.schemas import responses

TEXTS = ["fly from Dallas to Boston", "", "😀 a hotel in Rome", "half an emoji \ud83d", "서울\x00"]


@pytest.fixture(scope="module")
def model(project):
    return framevec.load(project / "bot")


def test_parse_answers_as_the_library_does(server, model):
    texts = TEXTS * 20
    expected = [model.parse(text).to_json() for text in texts]
    assert server.post("/v1/parse", {"texts": texts}).json() == {"parses": expected}
    assert server.post("/v1/parse", {"texts": []}).json() == {"parses": []}
    with ThreadPoolExecutor(16) as clients:
        answers = clients.map(lambda text: server.post("/v1/parse", {"text": text}).json(), texts)
        assert list(answers) == expected


def test_parse_takes_the_librarys_context(server, model):
    texts = ["Zzyzx", "fly to Oslo tomorrow"]
    context = {
        "now": "2031-03-01T09:00+01:00",
        "expect": ["city:to"],
        "lookups": {"city": {"zzyzx": "ZZX"}},
        "intents": ["book_flight", "greet"],
    }
    bare, dated = parses = server.post("/v1/parse", {"texts": texts} | context).json()["parses"]
    assert parses == [model.parse(text, **context).to_json() for text in texts]
    assert (bare["in_scope"], bare["slots"][0]["value"]) == (True, "ZZX")
    assert dated["slots"][-1]["resolved"] == {"type": "date", "value": "2031-03-02"}
    assert server.post("/v1/parse", {"text": "Zzyzx"}).json() == model.parse("Zzyzx").to_json()


def test_search_by_text_and_by_frame(server, model):
    frame = "book_flight(city:to=Paris)"
    for asked, hits in [
        ({"text": "a room for tonight"}, model.search("a room for tonight")),
        ({"frame": frame, "k": 3}, model.search(Frame.parse(frame), 3)),
        ({"frame": frame, "plus": ["date"]}, model.search(Frame.parse(frame), plus=[Slot("date")])),
    ]:
        assert server.post("/v1/search", asked).json()["hits"] == [hit.to_json() for hit in hits]


def test_rerank_takes_sentences_and_tool_calls(server):
    call = {"name": "book_flight", "arguments": {"city:to": "Boston"}}
    asked = {"text": "fly me to Boston", "candidates": ["book_flight(city:from=Boston)", call]}
    assert [r["index"] for r in server.post("/v1/rerank", asked).json()["ranking"]] == [1, 0]
    weighed = server.post("/v1/rerank", asked | {"priors": [1, 0]}).json()
    assert [ranked["index"] for ranked in weighed["ranking"]] == [0, 1]


def test_encode(server, model):
    for asked, items in [({"texts": TEXTS}, TEXTS), ({"frames": ["greet"]}, [Frame("greet")])]:
        vectors = server.post("/v1/encode", asked).json()["vectors"]
        np.testing.assert_allclose(vectors, model.encode(items), atol=1e-7)


@pytest.mark.parametrize(
    ("path", "body", "schema"),
    [
        ("/v1/parse", {"texts": [*TEXTS[:3], "a hotel for 3 nights next week"]}, responses.Parses),
        ("/v1/search", {"text": TEXTS[0]}, responses.Hits),
        ("/v1/rerank", {"text": TEXTS[0], "candidates": ["greet"]}, responses.Ranking),
        ("/model/parse", {"text": "fly to Oslo tomorrow"}, responses.RasaParse),
    ],
)
def test_the_description_has_every_field_of_a_response(server, path, body, schema):
    sent = server.post(path, body).json()
    assert schema.model_validate(sent).model_dump(mode="json", exclude_unset=True) == sent


def test_an_unknown_name_gets_advice(server):
    response = server.post("/v1/search", {"frame": "book_fligt()"})
    assert response.status_code == 400
    assert "Did you mean 'book_flight'" in response.json()["message"]


def test_metrics_count_requests_without_their_words(server):
    def parses():
        families = text_string_to_metric_families(server.get("/metrics").text)
        wanted = "framevec_requests_total", {"route": "/v1/parse", "status": "200"}
        samples = (sample for family in families for sample in family.samples)
        return sum(s.value for s in samples if (s.name, s.labels) == wanted)

    before = parses()
    server.post("/v1/parse", {"text": "private words"})
    server.get("/private-path")
    assert parses() == before + 1
    assert "private" not in server.get("/metrics").text


def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    options = ["--checks", checks, "--phases=examples,fuzzing", "--max-examples=25", "--seed=0"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "passed" in run.stdout


def test_serving_imports_no_torch():
    code = "import sys, framevec.cli.app, framevec.server.running; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

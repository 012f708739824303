"""Downloads, against a hub on loopback: which requests are made, and what they tell."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import transformers

from framevec import ModelError
from framevec.learn.networks.lstm import learn_subwords
from framevec.learn.networks.on_vectors import OnEncoder
from framevec.learn.networks.pretrained import Checkpoint

COMMIT = "0123456789abcdef0123456789abcdef01234567"
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 50}


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` under any name, but asks for a login for `acme/gated`."""

    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        content = self.server.files.get(self.path.rpartition("/")[2])
        if "/gated/" in self.path:
            status, headers = 401, {"X-Error-Code": "GatedRepo"}
        elif content is None:
            status, headers = 404, {"X-Error-Code": "EntryNotFound"}
        else:
            status, headers = 200, {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'}
        content = content if status == 200 else b""
        self.send_response(status)
        for header in (headers | {"X-Repo-Commit": COMMIT, "Content-Length": len(content)}).items():
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_POST = do_HEAD

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests = {}, []
        url = f"http://127.0.0.1:{server.server_port}"
        constants = {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }
        for name, value in constants.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def publish(hub, tmp_path):
    def put(architecture):
        config = transformers.AutoConfig.for_model(architecture, **SIZES)
        transformers.AutoModel.from_config(config).save_pretrained(folder := tmp_path / "model")
        learn_subwords(["a a"]).save(str(folder / "tokenizer.json"))
        hub.files = {file.name: file.read_bytes() for file in folder.iterdir()}
        return folder

    return put


@pytest.mark.parametrize("architecture", ["bert", "distilbert"])
def test_all_files_come_from_one_recorded_commit(hub, publish, architecture):
    folder = publish(architecture)
    encoder = Checkpoint("acme/tiny").encoder()
    assert encoder.revision == OnEncoder(encoder, freeze=True).revision == COMMIT
    branch = "/acme/tiny/resolve/main/config.json"
    assert all(path == branch or COMMIT in path for path, _ in hub.requests)
    hub.requests.clear()
    assert Checkpoint("acme/tiny").encoder().revision == COMMIT
    assert hub.requests == []
    assert Checkpoint(str(folder)).encoder().revision is None


def test_a_download_carries_no_telemetry(hub, publish):
    publish("distilbert")
    Checkpoint("acme/tiny").encoder()
    assert hub.requests
    for path, user_agent in hub.requests:
        assert path.startswith("/acme/tiny/resolve/")
        assert "telemetry/off" in user_agent or "torch/" not in user_agent


def test_no_service_is_asked_to_convert_pickled_weights(hub, publish, monkeypatch):
    publish("bert")
    del hub.files["model.safetensors"]
    hub.files["pytorch_model.bin"] = b"a pickle"
    asked = []
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion",
        lambda name, **options: asked.append(name) or (None, None, None),
    )
    with pytest.raises(ModelError, match="needs safetensors weights"):
        Checkpoint("acme/pickled").encoder()
    assert asked == []
    assert not [path for path, _ in hub.requests if path.endswith(".bin")]


def test_a_gated_encoder_is_called_gated(hub):
    with pytest.raises(ModelError, match=r"acme/gated is gated\. Ask for access.*HF_TOKEN"):
        Checkpoint("acme/gated").encoder()

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import framevec
from framevec import Example
from framevec.runtime.storage import model_folder
from framevec.server.reload.model import ModelReloader

PIZZA = Example("one large pizza please", "order_pizza")


@pytest.fixture
def path(bot_path, tmp_path):
    return shutil.copytree(bot_path, tmp_path / "bot")


def extend(path):
    model = framevec.load(path)
    model.add([PIZZA])
    model.save(path)


def test_a_new_version_is_taken_up_under_load_and_a_broken_one_is_not(serve, path, eventually):
    server, stopped = serve(path), threading.Event()

    def intent():
        return server.post("/model/parse", {"text": PIZZA.text}).json()["intent"]["name"]

    def keep_asking():
        answers = []
        while not stopped.is_set():
            answers.append(intent())
        return answers

    before, old_id = intent(), server.get("/status").json()["model_id"]
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(keep_asking) for _ in range(3)]
        try:
            extend(path)
            eventually(lambda: intent() == PIZZA.intent)
            (path / "framevec.json").write_text("{")
            eventually(lambda: server.get("/health").json()["stale"])
        finally:
            stopped.set()
    assert {name for client in clients for name in client.result()} == {before, PIZZA.intent}
    assert intent() == PIZZA.intent
    assert "is damaged" in server.log
    assert server.post(f"/ui/map/{old_id}", {"text": "hello"}).status_code == 409


def test_a_copy_that_brings_the_manifest_first_is_taken_up_when_whole(path, tmp_path):
    reloader, newer = ModelReloader(path), shutil.copytree(path, tmp_path / "newer")
    extend(newer)
    shutil.copy(newer / "framevec.json", path)
    reloader.refresh()
    assert reloader.is_stale
    shutil.copytree(newer, path, dirs_exist_ok=True, ignore=lambda *_: ["framevec.json"])
    reloader.refresh()
    assert not reloader.is_stale
    assert PIZZA.intent in reloader.current.model.intents


@pytest.mark.parametrize("part", ["text.onnx", "vectors.npy", None])
def test_a_model_that_cannot_answer_is_refused_once(path, part):
    reloader, folder = ModelReloader(path), model_folder(path)
    served = reloader.current
    if part:
        folder.write(folder.read() | {part: b"nonsense"})
    else:
        shutil.rmtree(path)
    reloader.refresh()
    reloader.refresh()
    assert (reloader.current, reloader.refusals) == (served, 1)

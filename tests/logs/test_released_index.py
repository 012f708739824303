"""An index that 0.4.0 made opens whole. `hits.json` is what that release found in it."""

import json
import shutil
from pathlib import Path

import pytest

import framevec

STORED = Path(__file__).parent / "format-1"
MODEL = Path(__file__).parent.parent / "released" / "format-2" / "model"
QUERY = "a flight from Oslo"


@pytest.fixture
def path(tmp_path):
    return shutil.copytree(STORED / "index", tmp_path / "index")


def test_it_gives_the_hits_that_it_gave_and_still_grows(path, write):
    model, expected = framevec.load(MODEL), json.loads((STORED / "hits.json").read_text())
    for _ in range(2):
        index = framevec.open_index(path, model)
        assert not index.store.is_stale
        hits = [hit.to_json() for hit in index.search(QUERY) if hit.source.file == "log.txt"]
        for hit, old in zip(hits, expected, strict=True):
            assert {key: hit[key] for key in old} == old | {"score": hit["score"]}
            assert hit["score"] == pytest.approx(old["score"], abs=0.02)
            assert 0 < hit["requests"][0]["frame_confidence"] <= hit["confidence"]
        framevec.index(model, write("more.txt", ["play some jazz music"]), path)
    assert index.search("play jazz", k=1)[0].intent == "play_music"


def test_it_outlives_an_edit(path, write):
    model = framevec.load(MODEL)
    model.add([framevec.Example("hello there", "wave")])
    framevec.index(model, write("more.txt", ["play some jazz music"]), path)
    index = framevec.open_index(path, model)
    hit = index.search(framevec.Frame("wave"), k=1)[0]
    assert (hit.text, hit.intent, hit.count, len(index)) == ("hello there", "wave", 2, 4)

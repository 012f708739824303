"""What earlier releases stored still opens whole, and answers as it did. `make.py` stored it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import framevec
from framevec.words import NgramModel, Use, WordVectors

HERE = Path(__file__).parent
MODELS = [f"format-{number}/{name}" for number in (1, 2, 3) for name in ("model", "paper-model")]
VECTORS = ["format-1/fasttext", "format-2/fasttext", "format-2/elmo"]


def answers(name):
    folder, key = name.split("/")
    return json.loads((HERE / folder / "answers.json").read_text())[key]


def meaning(record):
    """A parse or an example without its confidences, which a later decoder may improve."""
    fields = "name", "role", "value", "start", "end"
    slots = [[slot.get(field) for field in fields] for slot in record["slots"]]
    return record["text"], record["intent"], record.get("in_scope"), slots


def assert_parses_as_released(model, expected):
    for parse in expected["parses"]:
        assert meaning(model.parse(parse["text"]).to_json()) == meaning(parse)


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_has_its_content_and_its_answers(name):
    model, expected = framevec.load(HERE / name), answers(name)
    assert model.intents == expected["intents"]
    assert [*map(str, model.slots)] == expected["slots"]
    assert model.threshold == expected["threshold"]
    assert model.training["text_reader"] == "lstm"
    examples = [meaning(example.to_json()) for example in model.examples]
    assert examples == [*map(meaning, expected["examples"])]
    assert_parses_as_released(model, expected)
    for query, hits in expected["hits"].items():
        found = {hit.text: hit.score for hit in model.search(query, k=3)}
        assert list(found) == [text for text, _ in hits]
        assert found == pytest.approx(dict(hits), abs=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_a_released_model_is_edited_and_saved_without_loss(name, tmp_path):
    path, expected = shutil.copytree(HERE / name, tmp_path / "model"), answers(name)
    model = framevec.load(path)
    model.add([framevec.Example("thanks a lot", "thank")])
    model.save(path)
    model = framevec.load(path)
    assert model.parse("thanks a lot").intent == "thank"
    assert len(model.examples) == len(expected["examples"]) + 1
    assert_parses_as_released(model, expected)


@pytest.mark.parametrize("name", MODELS[::2])
def test_a_released_model_keeps_its_synonyms_and_lookups(name):
    dictionary = framevec.load(HERE / name).pipeline.dictionary
    assert list(dictionary.lookups["city"]) == ["Quito", "Accra", "Hanoi"]
    assert dictionary.synonyms[""] == {"NYC": "New York", "the big apple": "New York"}


@pytest.mark.parametrize("name", VECTORS)
def test_released_vectors_give_what_they_gave(name, tmp_path):
    expected = answers(name)
    WordVectors.load(HERE / name).save(tmp_path / "again")
    for vectors in map(WordVectors.load, (HERE / name, tmp_path / "again")):
        assert (vectors.words, vectors.method) == (expected["words"], expected["method"])
        for word, vector in expected["vectors"].items():  # One of them was never seen.
            assert vectors[word] == pytest.approx(vector, abs=1e-4)
        similar = dict(vectors.similar("rome", k=3))
        assert similar == pytest.approx(dict(expected["similar"]), abs=1e-4)
        if "in_context" in expected:
            read = vectors.in_context([Use("fly to rome", 7, 11)])
            assert read == pytest.approx(np.array(expected["in_context"]), abs=1e-4)


def test_a_released_elmo_still_loads_for_training():
    from framevec.learn.lm.contexts import elmo_of

    assert elmo_of(WordVectors.load(HERE / "format-2/elmo")).dim == 8


def test_a_released_ngram_model_scores_as_it_did():
    model, expected = NgramModel.load(HERE / "format-2/ngrams"), answers("format-2/ngrams")
    assert model.words == expected["words"]
    for text, score in expected["scores"].items():
        assert list(model.score(text)) == pytest.approx(score)

import json

import pytest

import framevec
from framevec import DataError
from framevec.tasks.transcripts import rerank_transcripts
from framevec.words import train_ngrams

SAID, MISHEARD = "fly to boston", "fry two austin"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A small parser, and a language model of its sentences."""
    folder = tmp_path_factory.mktemp("speech")
    examples = [
        framevec.Example(f"fly to {city}", "fly", [framevec.Span("to", start=7, end=7 + len(city))])
        for city in ("boston", "austin", "denver")
    ] + [framevec.Example(text, "cook") for text in ("fry an egg", "fry two eggs")]
    framevec.train(examples, text_reader="lstm", epochs=150).save(folder / "model")
    (folder / "text.txt").write_text("\n".join(example.text for example in examples * 3))
    train_ngrams(folder / "text.txt").save(folder / "lm")
    return folder


def test_a_frame_scores_the_weighted_mean_over_the_transcripts(folder):
    model, lm = framevec.load(folder / "model"), train_ngrams(folder / "text.txt")
    frames, texts = ["cook()", "fly(to=boston)"], [MISHEARD, SAID]
    heard = rerank_transcripts(model, texts, frames, confidences=[0.8, 0.2], lm=lm, lm_weight=0.5)
    odds = 0.8 / 0.2 * 10 ** (0.5 * (lm.score(MISHEARD).log10 - lm.score(SAID).log10))
    weights = {SAID: 1 / (1 + odds), MISHEARD: odds / (1 + odds)}
    assert dict(heard.transcripts) == pytest.approx(weights)
    expected = sum(
        weight * model.rerank(text, frames[1:])[0].score for text, weight in weights.items()
    )
    assert (heard.ranking[0].index, heard.ranking[0].score) == (1, pytest.approx(expected))
    with pytest.raises(DataError, match="confidence or a probability of 0"):
        rerank_transcripts(model, texts, confidences=[0, 0])


def test_the_language_model_overrules_the_recogniser(cli, folder, write):
    line = json.dumps({"transcripts": [MISHEARD, SAID], "confidences": [0.6, 0.4]})
    command = "rerank", folder / "model", "--input", write(line, "heard.jsonl")
    assert cli(*command).records[0]["text"] == MISHEARD
    (record,) = cli(*command, "--lm", folder / "lm").records
    assert (record["text"], record["ranking"][0]["frame"]) == (SAID, "fly(to=boston)")
    shown = cli("rerank", folder / "model", MISHEARD, "--or", SAID, "--lm", folder / "lm").out
    assert shown.index(SAID) < shown.index(MISHEARD)


@pytest.mark.parametrize(
    "job",
    [
        {"transcripts": []},
        {"transcripts": [1]},
        {"transcripts": ["a"], "confidences": [1, 1]},
        {"transcripts": ["a"], "confidences": [-3.5]},
        {"transcripts": ["a"], "candidates": "fly()"},
    ],
)
def test_a_bad_line_is_named(cli, folder, write, job):
    run = cli("rerank", folder / "model", "--input", write(json.dumps(job), "heard.jsonl"))
    assert run.code == 2 and "heard.jsonl:1" in run.err

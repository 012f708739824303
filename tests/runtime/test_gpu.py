"""The GPU's code, run on the CPU: torch takes "cpu:0" for a device like any other."""

from pathlib import Path

import numpy as np
import pytest
import torch

import framevec
from framevec import Model
from framevec.runtime.pipeline import Pipeline

RELEASED = Path(__file__).parents[1] / "released"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu:0"


def in_torch(model):
    return Model(Pipeline.open(model.pipeline.files, DEVICE))


def test_padded_half_precision_batches_give_the_same_answers(bot_path):
    model = framevec.load(bot_path)
    other = in_torch(model)
    texts = ["hi", "", "😀", "fly from Oslo to Rome tomorrow", "book a hotel in Lisbon"]
    assert [p.frame for p in other.parse_many(texts) if p.in_scope] == [
        p.frame for p in model.parse_many(texts) if p.in_scope
    ]
    for each in (other, model):
        each.pipeline.encoder.tokenizer.window = 8
    units = [*map(model.pipeline.analyzer.preprocess, [texts[0], "and to Oslo, " * 5])]
    for ours, theirs in zip(*(m.pipeline.encoder.many(units) for m in (other, model)), strict=True):
        assert ours.embedding @ theirs.embedding > 0.99
        assert np.abs(np.exp(ours.tag_scores) - np.exp(theirs.tag_scores)).max() < 0.2
        assert np.abs(np.exp(ours.request_scores) - np.exp(theirs.request_scores)).max() < 0.2


def test_a_model_that_a_gpu_cannot_run_is_refused():
    with pytest.raises(framevec.ModelError, match="Leave out --device"):
        in_torch(framevec.load(RELEASED / "format-2" / "paper-model"))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_an_error_and_no_fallback(cli, bot_path):
    run = cli("parse", bot_path, "hello", "--device", "cuda")
    assert run.code == 2 and "finds no CUDA GPU" in run.err and not run.out

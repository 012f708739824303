from copy import deepcopy
from random import Random

import pytest
import torch

import framevec
from framevec.learn.encoders import open_encoder
from framevec.learn.loop import Loop, seeded
from framevec.learn.networks.joint import TextReader
from framevec.learn.networks.pretrained import Checkpoint
from framevec.learn.prefinetuned import delta
from framevec.learn.prefinetuned.delta import Delta
from framevec.runtime.requests import BEGIN, BEGIN_NEGATION, CHAT
from prefinetuning.bots import bot_files, read_bot
from prefinetuning.recipe import ManyBots


def test_the_shipped_differences_are_small():
    files = sorted(delta.FOLDER.glob("*.npz"))
    assert [file.stem for file in files] == ["english", "multilingual"]
    assert sum(file.stat().st_size for file in files) <= 4_000_000


def test_the_encoder_knows_chat_and_negation_before_it_sees_a_bot():
    encoder = Checkpoint("english").encoder()
    reader, found = TextReader(encoder, finds_requests=True), Delta.of(encoder)
    found.add_to(reader)
    texts = "feed the llamas", "don't feed the llamas", "hello there, feed the llamas"
    firsts = [int(reader.read([text]).request_scores[0].argmax()) for text in texts]
    assert firsts == [BEGIN, BEGIN_NEGATION, CHAT]


def test_a_difference_goes_only_to_the_encoder_that_it_was_made_for():
    encoder = Checkpoint("english").encoder()
    for layer in encoder.layers:
        torch.nn.init.normal_(layer.expand.weight, std=0.1)
    assert Delta.of(encoder) is None
    assert Delta.of(open_encoder("lstm", ["some words"])) is None


def test_a_model_records_its_start(bot):
    assert bot.training["prefinetuned"] is True


def test_prefinetuning_saves_most_of_the_change(tmp_path, monkeypatch):
    with seeded(0):
        encoder = Checkpoint("english").encoder()
        before, files = deepcopy(encoder.state_dict()), bot_files("en")[:2]
        bots = ManyBots(encoder, [files, files], Random(0))
        Loop(bots, bots.parameter_groups(), 3, lambda *_: None).run(range(3), 3)
    Delta.between(before, encoder, bots.requests, 0.25).save(tmp_path / "new.npz")
    monkeypatch.setattr(delta, "FOLDER", tmp_path)
    fresh = Checkpoint("english").encoder()
    Delta.of(fresh).add_to(TextReader(fresh))
    for name in "layers.0.project.weight", "layers.5.contract.weight", "layers.3.expand.bias":
        trained, loaded = (
            (e.state_dict()[name] - before[name]).flatten() for e in (encoder, fresh)
        )
        assert torch.cosine_similarity(trained, loaded, 0) > 0.5


def test_every_bot_has_labels_and_no_markup_left():
    assert len(bot_files()) > 500
    for file in bot_files():
        bot = read_bot(file)
        assert all(example.intent and not {*"[]"} & {*example.text} for example in bot), file
        assert {*bot.dictionary.lookups} <= {s.name for e in bot for s in e.slots} != set(), file


@pytest.mark.parametrize("seen", ["pon música", "включи музыку"])
def test_only_the_words_of_other_scripts_leave_the_vocabulary(seen):
    whole, kept = Checkpoint("multilingual").encoder(), open_encoder("multilingual", [seen], False)
    assert len(kept.embeddings.weight) < 0.65 * len(whole.embeddings.weight)

    def rows(encoder, text):
        return encoder.embeddings.weight[encoder.tokenizer.encode(text).ids]

    for text in seen, "¿Qué tiempo hará en Łódź el 3/4? 👍":
        assert torch.equal(rows(kept, text), rows(whole, text))
    greek = kept.tokenizer.encode("καλημέρα").tokens
    assert "".join(greek[1:-1]) == "▁καλημέρα" and len(greek) > len(rows(whole, "καλημέρα"))


def test_the_best_effort_costs_more_only_on_small_data(monkeypatch):
    from framevec.learn.config import Options
    from framevec.learn.trainer import fit

    def steps(count, effort):
        data = framevec.Dataset([framevec.Example(f"text {n}", "ab"[n % 2]) for n in range(count)])
        return fit(data, Options(effort=effort), run=lambda _, schedule, *rest: schedule.steps)

    monkeypatch.setattr(TextReader, "embed", lambda _, texts: torch.ones(len(texts), 384))
    assert steps(400, "best") == 2 * steps(400, "normal")
    assert steps(6000, "best") == steps(6000, "normal")

import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
import torch

import framevec
from framevec import DataError, Example, ModelError
from framevec.data import Label
from framevec.learn.changes import Changes
from framevec.learn.encoders import open_encoder
from framevec.learn.export.read_back import SavedWeights
from framevec.learn.networks.joint import TextReader
from framevec.learn.schedule import Schedule
from framevec.learn.training_set import TrainingSet
from framevec.learn.warm_start import _calibrating_on_unseen, _checksum, _share_of

RELEASED = Path(__file__).parents[1] / "released" / "format-2"


def test_weights_that_are_read_back_give_the_saved_models_scores(bot):
    text, labels = "fly from Dallas to Rome 🛫 tomorrow", bot.slots
    reader = TextReader(open_encoder("english", []), labels[::-1])
    saved = SavedWeights(bot.pipeline.files)
    saved.load_encoder(reader.encoder)
    tags = [0, *(2 * at + edge for at in reversed(range(len(labels))) for edge in (1, 2))]
    saved.load_tagger(reader.tagger, "tagger", [[tag] for tag in tags])
    [ours] = reader.encodings([text])
    theirs = bot.pipeline.encoder(ours.units)
    assert ours.embedding @ theirs.embedding > 0.98
    assert ours.tag_scores.argmax(1).tolist() == theirs.tag_scores[:, tags].argmax(1).tolist()

    # A change of a tenth of a step is not rounded away: it moves a tenth of the weights.
    weights = reader.encoder.layers[0].expand.weight.detach()
    steps = weights / weights.abs().amax(1, keepdim=True) * 64
    assert ((steps + 0.1).round() - steps.round()).mean() == pytest.approx(0.1, abs=0.01)

    reader.encoder.embeddings.weight.normal_(generator=torch.Generator())
    with pytest.raises(ValueError, match="token embeddings differ"):
        saved.load_encoder(reader.encoder)
    del reader.encoder.layers[-1]
    with pytest.raises(ValueError, match="layers differ"):
        saved.load_encoder(reader.encoder)


def test_a_new_name_alone_is_no_change(trips, example):
    swapped = {"origin": "goal", "goal": "origin", "place": "city"}
    renamed = [
        Example(e.text, e.intent.upper(), [replace(s, name=swapped[s.name]) for s in e.slots])
        for e in trips
    ]
    changed = [
        replace(renamed[0], slots=renamed[0].slots[:1]),
        replace(renamed[1], intent="WEATHER"),
        example("a [red](colour) plane", "FLY"),
    ]
    changes = Changes.between(trips, renamed[2:] + changed)
    assert changes.examples == changed
    assert changes.earlier_labels == {Label(new): Label(old) for old, new in swapped.items()}


def test_of_merged_intents_the_smaller_has_changed(trips):
    merged = [replace(e, intent="fly") if e.intent == "greet" else e for e in trips]
    assert Changes.between(trips, merged).examples == merged[-3:]


@pytest.mark.parametrize(
    ("new", "with_new_slot", "share"), [(25, 0, 0.19), (25, 1, 0.19), (25, 25, 0.5), (400, 0, 1)]
)
def test_the_length_follows_the_change(example, new, with_new_slot, share):
    examples = [example("a [red](colour) one")] * with_new_slot + [example("hi")] * new
    changes = Changes(examples=examples[:new], earlier_labels={})
    assert _share_of(Schedule(400, 16), changes, 500, False) == pytest.approx(share)


@pytest.mark.parametrize(("known", "holds_out"), [(22, False), (5, True)])
def test_calibration_gets_no_text_that_the_earlier_network_has_seen(trips, known, holds_out):
    seen, data = {*map(_checksum, trips[:known])}, TrainingSet.of(trips, Random(0))
    split = _calibrating_on_unseen(data, seen, Random(0))
    assert bool(split.held_out) == holds_out
    assert all(example in trips[known:] for example in split.held_out)
    assert sorted(e.text for e in split.early + split.held_out) == sorted(e.text for e in trips)

    dev = [Example(trips[0].text.upper(), "fly"), Example("good evening", "greet")]
    split = _calibrating_on_unseen(replace(data, dev=dev), seen, Random(0))
    assert (split.dev, split.held_out) == (dev[1:], [])


def test_a_model_goes_on_in_its_own_folder(bot, bot_path, cli, example, tmp_path):
    path = shutil.copytree(bot_path, tmp_path / "bot")
    flight = bot.parse("fly from Dallas to Rome")
    kept = [e for e in bot.examples if e.intent == flight.intent][:25]
    trained_threshold = bot.threshold
    bot.add([Example("my suitcase is lost", "lost_bag")])
    bot.threshold = 0.4
    bot.save(path)

    data = [
        Example(e.text, "fly", [replace(s, name=s.name.upper()) for s in e.slots]) for e in kept
    ]
    for drink in ("coffee", "tea", "beer", "cola"):
        data += [example(f"{ask} [{drink}](drink)", "order") for ask in ("pour me a", "I want")]
    framevec.write(framevec.Dataset(data), tmp_path / "data.jsonl")
    run = cli("train", tmp_path / "data.jsonl", "-o", path, "--from", path, "--epochs", 6)
    assert run.code == 0, run.err
    assert "9 examples are new or changed" in run.err and "replaces" not in run.err

    model = framevec.load(path)
    assert model.intents == ["fly", "lost_bag", "order"]
    assert [e.text for e in model.added] == ["my suitcase is lost"]
    assert str(model.parse("pour me a juice").frame) == "order(drink=juice)"
    parse = model.parse(flight.text)
    assert parse.intent == "fly"
    assert [(s.name.lower(), s.role, s.value) for s in parse.slots] == [
        (s.name, s.role, s.value) for s in flight.slots
    ]
    assert (model.threshold, model.pipeline.config.trained_threshold) == (0.4, trained_threshold)
    dropped = [e for e in bot.examples if e.intent != flight.intent and e.intent != "lost_bag"]
    assert {*map(_checksum, dropped)} <= {*model.training["dropped_texts"]}


@pytest.mark.parametrize(("name", "cause"), [("model", "lstm"), ("paper-model", "paper's recipe")])
def test_a_model_that_cannot_be_read_back_is_refused(trips, name, cause):
    with pytest.raises(ModelError, match=f"{cause}.*without --from"):
        framevec.train(trips, start_from=RELEASED / name)


@pytest.mark.parametrize(
    "option",
    [
        {"recipe": "paper"},
        {"text_reader": "lstm"},
        {"frame_reader": "lstm"},
        {"vectors": "wiki"},
        {"adapt": "logs.txt"},
    ],
)
def test_options_for_another_network_are_refused(bot, trips, option):
    with pytest.raises(DataError, match=f"cannot take --{next(iter(option)).replace('_', '-')}"):
        framevec.train(trips, start_from=bot, **option)

"""Every architecture, on a tiny random model of it, in both roles."""

import io

import numpy as np
import pytest
import sentencepiece
import torch
import transformers

import framevec
from framevec import Dataset, Frame, ModelError
from framevec.learn.config import Options
from framevec.learn.networks.bert import Bert
from framevec.learn.networks.lstm import learn_subwords
from framevec.learn.networks.packing import Packing
from framevec.learn.networks.pretrained import Checkpoint
from framevec.learn.trainer import fit

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 200}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, trips):
    texts = [each.text for each in trips] + [str(each.frame) for each in trips] + ["서울 날씨"]

    def save(name):
        if name == "lstm":
            return name
        folder = tmp_path_factory.mktemp(name)
        config = transformers.AutoConfig.for_model(name.removeprefix("ko"), **SIZES)
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        if name != "kobert":
            learn_subwords(texts).save(str(folder / "tokenizer.json"))
            return str(folder)
        pieces = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_writer=pieces,
            vocab_size=60,
            hard_vocab_limit=False,
            character_coverage=1,
            unk_piece="[UNK]",
            bos_id=-1,
            eos_id=-1,
            control_symbols=["[PAD]", "[CLS]", "[SEP]", "[MASK]"],
            minloglevel=2,
        )
        (folder / "tokenizer_78b3253a26.model").write_bytes(pieces.getvalue())
        return str(folder)

    return save


@pytest.mark.parametrize("name", ["lstm", "bert", "roberta", "albert", "kobert", "distilbert"])
def test_a_reader_trains_exports_and_searches_in_both_roles(tiny, trips, tmp_path, name):
    reader = tiny(name)
    options = Options(recipe="paper", text_reader=reader, frame_reader=reader, epochs=8)
    trained = fit(Dataset(trips), options)
    trained.model().save(tmp_path / "model")
    model = framevec.load(tmp_path / "model")

    texts = ["hello", "fly from New York to Lima and on to Rome"]
    frames = [Frame("greet"), trips[2].frame, trips[2].frame.reduced()]
    with torch.no_grad():
        expected = [trained.recipe.text_reader.read(texts).vectors]
        expected.append(trained.recipe.frame_reader.read(frames))
    assert model.encode([*texts, *frames]) == pytest.approx(np.vstack(expected), abs=3e-3)
    assert model.encode(texts).shape == (2, 100)
    scores = {hit.text: hit.score for hit in model.search("hi there", k=100)}
    assert scores["hi there"] == pytest.approx(max(scores.values()), abs=1e-5)
    assert len(model.search(frames[2], k=4)) == 4
    losses = model.training["losses"]
    assert losses["slots"][-1] < losses["slots"][0]


@pytest.mark.parametrize("name", ["english", "roberta"])
def test_our_bert_agrees_with_transformers(tiny, name):
    checkpoint = Checkpoint(name if name == "english" else tiny(name))
    ours, theirs = checkpoint.encoder(), transformers.AutoModel.from_pretrained(checkpoint.name)
    sentences = [[5, 17, 99, 8], [7, 3], [9, 9, 150, 20, 21, 2]]
    with torch.no_grad():
        expected = [theirs(torch.tensor([ids]))[0] for ids in sentences]
        embedded = [ours.embeddings(torch.tensor([ids])) for ids in sentences]
        packed = ours(torch.cat(embedded, 1), Packing([4, 2, 6], torch.device("cpu")))
        alone = ours(embedded[0], None)
    assert isinstance(ours, Bert)
    torch.testing.assert_close(packed, torch.cat(expected, 1), atol=1e-4, rtol=0)
    torch.testing.assert_close(alone, expected[0], atol=1e-4, rtol=0)


def test_koberts_tokens_are_those_of_sentencepiece(tiny):
    folder = tiny("kobert")
    reference = sentencepiece.SentencePieceProcessor(f"{folder}/tokenizer_78b3253a26.model")
    marks = reference.piece_to_id(["[CLS]", "[SEP]"])
    expected = [marks[0], *reference.encode("서울 날씨 in Rome"), marks[1]]
    assert Checkpoint(folder).tokenizer().encode("서울 날씨 in Rome").ids == expected


def test_pickled_weights_are_never_opened(tiny, tmp_path):
    transformers.AutoConfig.from_pretrained(tiny("bert")).save_pretrained(tmp_path)
    learn_subwords(["a a"]).save(str(tmp_path / "tokenizer.json"))
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelError, match="safetensors"):
        Checkpoint(str(tmp_path)).encoder()


def test_an_unreachable_hub_gives_a_clear_error(monkeypatch, trips):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=r"Cannot get the encoder some/encoder.*--text-reader"):
        framevec.train(trips, text_reader="some/encoder")

import numpy as np
import pyarrow
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import framevec
from framevec import Example
from framevec.learn.encoders import adaptation_texts
from framevec.learn.lm import checkpoints
from framevec.learn.lm.masked import mask_tokens
from framevec.learn.lm.sentences import Batches, Sentences
from framevec.learn.networks.lstm import learn_subwords
from framevec.learn.networks.pretrained import Checkpoint
from framevec.tasks.word_vectors.open import open_vectors, train_vectors
from framevec.words import Use, WordVectors
from framevec.words.embeddings import unit
from framevec.words.settings import Settings

SMALL = {"method": "bert", "base": "scratch", "dim": 16, "threads": 1}
EXAMPLES = [Example(t, "sport") for t in ("team goal", "coach ball", "ball team")] + [
    Example(text, "art") for text in ("actor stage", "drama theatre", "stage drama")
]


@pytest.fixture(scope="module")
def logs(two_senses):
    return two_senses.with_name("held-out.txt")


def test_masking_follows_the_papers_shares():
    torch.manual_seed(0)
    ids, special = torch.full((400, 100), 7), torch.arange(100).expand(400, 100) < 20
    masked, chosen = mask_tokens(ids, special, 1, 10_000)
    assert not chosen[special].any() and (masked[~chosen] == 7).all()
    shares = chosen[~special], masked[chosen] == 1, masked[chosen] == 7
    assert [each.float().mean() for each in shares] == pytest.approx([0.15, 0.8, 0.1], abs=0.02)


@given(st.lists(st.text("Ab .!。\n", max_size=30).map(lambda text: text * 12), max_size=4))
def test_sentences_lose_no_text(lines):
    text = Sentences(lines)
    parts = [text[place] for place in range(len(text))]
    assert "".join("".join(parts).split()) == "".join("".join(lines).split())
    assert all(0 < len(part) <= 250 for part in parts)


def test_half_of_the_pairs_follow_each_other():
    settings = Settings.for_method("bert", next_sentence=True, epochs=1)
    batches = Batches(Sentences(map(str, range(1000))), settings, 0)
    drawn = [batches(step) for step in range(batches.steps)]
    pairs = np.array([pair for batch in drawn for pair in batch.texts], int)
    follows = [flag for batch in drawn for flag in batch.follows]
    assert sorted(pairs[:, 0]) == list(range(1000)) and 0.45 < np.mean(follows) < 0.55
    assert follows == (pairs[:, 1] == pairs[:, 0] + 1).tolist()


def test_a_new_encoder_learns_resumes_and_reads_for_a_parser(
    two_senses, tmp_path, monkeypatch, stop_at
):
    options = {"epochs": 2, "rate": 0.01, "next_sentence": True, **SMALL}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints, "INTERVAL", 0)
        train_vectors(two_senses, output=tmp_path / "bert", progress=stop_at(3), **options)
    train_vectors(two_senses, output=tmp_path / "bert", **options)
    vectors = WordVectors.load(tmp_path / "bert")
    assert np.array_equal(vectors.matrix, train_vectors(two_senses, **options).matrix)
    assert np.mean(vectors.training["losses"][-10:]) < 0.75 * vectors.training["losses"][0]
    assert "theatre" in vectors and vectors.get("theatrical") is not None
    model = framevec.train(EXAMPLES, text_reader=tmp_path / "bert", epochs=100)
    assert [model.parse(each.text).intent for each in EXAMPLES] == [e.intent for e in EXAMPLES]


def test_a_sentence_encoder_is_continued_and_stays_one(logs, tmp_path):
    train_vectors(logs, output=tmp_path / "bert", method="bert", base="english", epochs=1)
    ours, original = open_vectors(tmp_path / "bert"), open_vectors("english")
    assert ours.training["losses"][-1] < ours.training["losses"][0]
    assert ours.words == original.words and "cello" in dict(ours.similar("violin"))
    texts = "the bank of the river", "a muddy bank of the stream", "my bank pays interest"
    uses = [Use(text, text.index("bank"), text.index("bank") + 4) for text in texts]
    now, before = unit(ours.in_context(uses)), unit(original.in_context(uses))
    assert np.vecdot(now, before).min() > 0.9 and now[0] @ now[1] > now[0] @ now[2]
    changed = (Checkpoint(name).encoder().norm.bias for name in (str(tmp_path / "bert"), "english"))
    assert not torch.equal(*changed)


def test_logs_to_adapt_to_may_be_parquet_and_leave_test_files_out(write, tmp_path):
    rows = {"text": ["one", "two", "one", "five"], "split": ["train", None, "train", "test"]}
    parquet.write_table(pyarrow.table(rows), tmp_path / "a.parquet")
    parquet.write_table(pyarrow.table({"text": ["six"]}), tmp_path / "test.parquet")
    logs = [*tmp_path.glob("*.parquet"), write("three\n", "train.txt"), write("four\n", "test.txt")]
    assert adaptation_texts([*map(str, logs)]) == ["one", "two", "three"]


def test_any_architecture_adapts_to_logs(cli, logs, tmp_path):
    tokenizer = learn_subwords(logs.read_text().split("\n"), 100, "[MASK]")
    sizes = {"dim": 16, "hidden_dim": 16, "n_layers": 1, "n_heads": 2, "vocab_size": 100}
    base = tmp_path / "base"
    transformers.DistilBertForMaskedLM(transformers.DistilBertConfig(**sizes)).save_pretrained(base)
    tokenizer.save(str(base / "tokenizer.json"))
    framevec.write(EXAMPLES, data := tmp_path / "data.jsonl")
    run = cli(
        "train",
        data,
        "-o",
        tmp_path / "model",
        "--text-reader",
        base,
        "--adapt",
        logs,
        "--epochs",
        2,
    )
    assert run.code == 0 and framevec.load(tmp_path / "model").training["adapt"] == [str(logs)]

    train_vectors(logs, output=tmp_path / "bert", method="bert", base=base, epochs=1)
    assert Checkpoint(str(tmp_path / "bert")).encoder().width == 16

import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from framevec import DataError, ModelError
from framevec.learn.lm import checkpoints
from framevec.learn.lm.contexts import elmo_of
from framevec.learn.lm.elmo import Elmo
from framevec.learn.lm.elmo_training import LanguageModels, spellings
from framevec.learn.lm.sampled_softmax import SampledSoftmax
from framevec.learn.lm.word_tokens import byte_tokenizer
from framevec.learn.networks.packing import Packing
from framevec.tasks.word_vectors.open import train_vectors
from framevec.words import Tokenizer, Use, WordVectors, train_ngrams
from framevec.words.corpus import Corpus
from framevec.words.io.text import lines_of

TINY = {"method": "elmo", "dim": 8, "epochs": 1, "threads": 1}


def test_neither_direction_sees_the_word_that_it_predicts(two_senses):
    corpus = Corpus.read([two_senses], 1)
    models = LanguageModels(Elmo(byte_tokenizer(Tokenizer()), 16), corpus, 10).eval()
    words = torch.arange(9)[None]
    before, after = models.expectations(words)
    for place in range(9):
        changed = models.expectations(words.index_fill(1, torch.tensor(place), 12))
        forward, backward = (
            ((new - old).abs().amax(dim=2)[0] > 1e-5).tolist()
            for new, old in zip(changed, (before, after), strict=True)
        )
        assert forward == [predicted > place for predicted in range(1, 9)]
        assert backward == [predicted < place for predicted in range(8)]


def test_it_beats_a_trigram_where_the_clue_is_further_back(elmo_path, two_senses):
    held_out = two_senses.with_name("held-out.txt")
    trigram = train_ngrams(two_senses, min_count=5).total(lines_of([held_out])).perplexity
    found = WordVectors.load(elmo_path).training["perplexity"]
    # Six free choices of four words and one of two topics, over eleven tokens, set a floor.
    assert all((4**6 * 2) ** (1 / 11) < each < trigram for each in found.values())


def test_the_sampled_softmax_learns_the_true_probabilities():
    torch.manual_seed(0)
    counts = 1e6 / np.arange(1, 3001)
    softmax, state = SampledSoftmax(counts, 4), torch.full((1, 4), 4.0)
    wanted = torch.tensor([0, 2900, 2900, 2900]).repeat(16)  # The second is seldom drawn.
    for _ in range(400):
        softmax(state.expand(64, 4), wanted).backward()
    chances = [np.exp(-softmax.exact_loss(state, word[None])) for word in wanted[:2]]
    assert chances == pytest.approx([0.25, 0.75], abs=0.1)


def test_neighbours_in_context_keep_to_the_sense(cli, elmo_path):
    for context, topic in [
        ("The actor, a stage drama of the play for a stage actor", "actor stage drama theatre"),
        ("team goal coach of the PLAY for a ball team", "team goal coach ball"),
    ]:
        found = cli("words", "similar", elmo_path, "play", "--context", context, "--json").records
        assert len(found) == 10 and all(hit["text"].split()[0] in topic for hit in found)
        assert {hit["text"][hit["start"] : hit["end"]] for hit in found} == {"play"}
    assert "does not have" in cli("words", "similar", elmo_path, "pla", "--context", "play").err


def test_the_export_and_a_batch_give_what_training_saw(elmo_path):
    vectors = WordVectors.load(elmo_path)
    network, texts = elmo_of(vectors).eval(), ["a play", f"{'ö' * 40} unheard-of play of the team"]
    rows = [network.tokenizer.encode(text).ids for text in texts]
    packing = Packing([*map(len, rows)], torch.device("cpu"))
    with torch.no_grad():
        layers, _, _ = network(network.table()(torch.tensor([rows[0] + rows[1]])), packing)
    uses = [Use(text, text.index("play"), text.index("play") + 4) for text in texts]
    states = vectors.in_context(uses)
    assert states == pytest.approx(layers[-1][0, [2, 8]].numpy(), abs=1e-4)
    assert vectors.context.compose("play") == pytest.approx(vectors["play"], abs=1e-4)
    assert vectors.similar("theatres", 1)[0].word == "theatre"


@given(st.text("ab 3'’-_.é\u0301Жğ中ไก่カー👍", max_size=12), st.booleans(), st.booleans())
def test_a_parser_spells_the_words_that_training_did(text, keep_case, pretokenized):
    rules = Tokenizer(keep_case, pretokenized)
    tokenizer = byte_tokenizer(rules)
    spelled = spellings(rules(text), tokenizer)[:-1].flatten()
    assert tokenizer.encode(text).ids[1:-1] == spelled[spelled > 0].tolist()


@given(st.integers(0, 700), st.integers(0, 700))
def test_a_word_is_found_in_a_text_longer_than_the_window(elmo_path, before, after):
    reader = WordVectors.load(elmo_path).context
    ids, own = reader._tokens(
        Use("team " * before + "play" + " goal" * after, 5 * before, 5 * before + 4)
    )
    assert len(ids) == min(4 * (before + after) + 6, reader.window)
    assert [ids[place] for place in own] == reader.tokenizer.encode("play").ids[1:-1]


def test_queries_need_no_torch(elmo_path):
    script = (
        "import sys\n"
        "from framevec import words; from framevec.tasks.word_vectors.open import open_vectors;"
        "assert words.similar_uses(open_vectors(sys.argv[1]), 'play', 'the play');"
        "assert not {'torch', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, elmo_path]).returncode == 0


def test_a_stopped_run_resumes_to_the_same_weights(two_senses, tmp_path, monkeypatch, stop_at):
    monkeypatch.setattr(checkpoints, "INTERVAL", 0)
    output, steps = tmp_path / "elmo", []
    with pytest.raises(KeyboardInterrupt):
        train_vectors(two_senses, output=output, progress=stop_at(4), **TINY)
    assert not output.exists()
    with pytest.raises(ModelError, match="another seed"):
        train_vectors(two_senses, output=output, seed=1, **TINY)
    monkeypatch.undo()
    resumed = train_vectors(
        two_senses, output=output, progress=lambda *at: steps.append(at), **TINY
    )
    assert min(done for stage, done, _ in steps if stage == "Training") == 4
    assert np.array_equal(resumed.matrix, train_vectors(two_senses, **TINY).matrix)
    assert [path.name for path in tmp_path.iterdir()] == ["elmo"]


@pytest.mark.parametrize("method", ["elmo", "bert"])
def test_a_small_corpus_is_refused(cli, write, tmp_path, method):
    run = cli("words", "train", write("a b c\n" * 20), "-o", tmp_path / "out", "--method", method)
    assert run.code == 2 and "too small" in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["file.txt"]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "elmo", "base": "english"},
        {"method": "elmo", "window": 3},
        {"method": "bert", "dim": 64},
        {"method": "bert", "tokenizer": Tokenizer(keep_case=True)},
        {"method": "glove", "held_out": "text.txt"},
    ],
)
def test_options_of_another_method_are_refused(two_senses, options):
    with pytest.raises(DataError, match="--"):
        train_vectors(two_senses, **options)

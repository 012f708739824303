import numpy as np
import pytest
import torch

import framevec
from framevec import DataError, Dataset, Example, ModelError, Span
from framevec.data import Dictionary
from framevec.learn.config import Options
from framevec.learn.lm.contexts import elmo_of
from framevec.learn.trainer import fit
from framevec.tasks.word_vectors.downstream import Task
from framevec.tasks.word_vectors.symbolic import SymbolicParser
from framevec.words import WordVectors


def wanting(word, topic):
    return Example(f"I'd like {word}, please", topic, [Span(topic, start=9, end=9 + len(word))])


@pytest.fixture(scope="module")
def seen(topics):
    return [wanting(word, topic) for topic, words in topics.items() for word in words[:5]]


@pytest.fixture(scope="module")
def unseen(topics):
    return [wanting(word, topic) for topic, words in topics.items() for word in words[5:]]


@pytest.fixture(scope="module")
def by_topic(topics, tmp_path_factory):
    """Vectors that tell nothing but a word's topic."""
    words = [word.title() for words in topics.values() for word in words]
    noise = np.random.default_rng(0).normal(0, 0.1, (32, 16))
    matrix = np.eye(4).repeat(8, axis=0).repeat(4, axis=1) + noise
    path = tmp_path_factory.mktemp("vectors") / "topics"
    WordVectors(words, matrix.astype(np.float32)).save(path)
    return str(path)


def test_vectors_carry_a_parser_to_words_that_its_data_lacks(cli, by_topic, seen, unseen, tmp_path):
    framevec.write(seen, tmp_path / "train.jsonl")
    framevec.write(unseen, tmp_path / "test.jsonl")
    options = "--task", tmp_path, "--effort", "quick", "--json"
    symbolic, scratch, ours = cli("words", "compare", by_topic, *options).records
    assert symbolic["frozen"]["slot_f1"] == 0 and scratch["fine_tuned"]["intent_accuracy"] < 0.7
    assert ours["frozen"]["slot_f1"] == ours["fine_tuned"]["intent_accuracy"] == 1


def test_the_table_has_a_row_for_each_baseline(cli, by_topic, seen, write, tmp_path):
    framevec.write(seen, data := tmp_path / "data.jsonl")
    pairs = write("boston dallas 9\nboston pizza 1\n")
    options = "--task", data, "--examples", 8, "--effort", "quick", "--pairs", pairs
    run = cli("words", "compare", by_topic, *options)
    assert "Training on 8 examples, and testing on 4" in run.err
    assert all(cell in run.out for cell in ("symbolic", "scratch", "Frozen", "1.000 (100%)"))


def test_freezing_keeps_the_vectors_and_fine_tuning_moves_only_those_in_the_data(by_topic, seen):
    def rows(freeze):
        options = Options(text_reader="lstm", vectors=by_topic, freeze=freeze, epochs=15)
        encoder = fit(Dataset(seen), options).recipe.text_reader.encoder
        ids = torch.tensor(encoder.tokenizer.encode("BOSTON chicago please").ids[1:-1])
        return (encoder.embeddings(ids) != encoder.embeddings.weight[ids]).any(dim=1).tolist()

    assert rows(freeze=True) == [False, False, True]
    assert rows(freeze=False) == [True, False, True]


@pytest.mark.parametrize("freeze", [True, False])
def test_a_parser_on_elmo_learns_its_mix_and_exports_faithfully(elmo_path, seen, freeze):
    options = Options(text_reader="lstm", vectors=str(elmo_path), freeze=freeze, epochs=10)
    trained = fit(Dataset(seen), options)
    reader, original = trained.recipe.text_reader, elmo_of(WordVectors.load(elmo_path))
    same = map(torch.equal, reader.encoder.elmo.parameters(), original.parameters())
    assert all(same) == freeze and reader.encoder.mix.std() > 0
    texts = ["I'd like Zürich 👍, please", "?!", "play " * 900]
    model = trained.model(int8=False)
    with torch.no_grad():
        expected = reader.read(texts).vectors.numpy()
    found = [model.pipeline.analyze(text).encoding.embedding for text in texts]
    assert np.array(found) == pytest.approx(expected, abs=1e-3)


def test_a_parser_reads_a_frozen_encoder(seen, unseen):
    model = framevec.train(seen, vectors="english", freeze=True, epochs=20)
    assert framevec.evaluate(model, unseen).intent_accuracy > 0.8


def test_the_symbolic_parser_matches_the_longest_listed_value(seen):
    data = Dataset(seen, dictionary=Dictionary({"cities": ["Boston Harbor"]}))
    parse = SymbolicParser(data).parse("boston  harbor or Pizza pizzas")
    assert [(span.name, span.value) for span in parse.slots] == [
        ("cities", "boston  harbor"),
        ("foods", "Pizza"),
    ]
    assert SymbolicParser(data).parse("a motel please").intent == "lodging"


def test_a_task_keeps_its_test_texts_out_of_training(seen, unseen):
    task = Task.of(Dataset((seen + unseen) * 2), per_intent=3)
    assert len(task.train) == 12 and len(task.test) == 12
    assert not {e.text for e in task.train} & {e.text for e in task.test}


def test_a_test_text_is_not_trained_on_in_another_letter_case(seen):
    task = Task.of(Dataset([*seen, *(Example(e.text.upper(), e.intent) for e in seen)]))
    assert not {e.text.lower() for e in task.train} & {e.text.lower() for e in task.test}


def test_options_that_do_not_go_together_are_refused(by_topic, elmo_path, seen):
    for options in (
        {"freeze": True},
        {"vectors": by_topic, "text_reader": "english"},
        {"vectors": by_topic, "adapt": "logs.txt"},
    ):
        with pytest.raises(DataError, match="--"):
            framevec.train(seen, **options)
    with pytest.raises(ModelError, match="as --vectors"):
        framevec.train(seen, text_reader=elmo_path)

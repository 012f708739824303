import numpy as np
import pytest

from framevec.tasks.word_vectors.open import train_vectors
from framevec.words import WordVectors

TOPICS = {
    "cities": "boston dallas denver atlanta seattle oakland houston chicago",
    "days": "monday tuesday wednesday thursday friday saturday sunday tomorrow",
    "foods": "pizza sushi noodles salad burger curry soup pasta",
    "lodging": "accommodation hotel hostel motel apartment lodge cabin suite",
}


@pytest.fixture(scope="session")
def topics():
    return {name: words.split() for name, words in TOPICS.items()}


@pytest.fixture(scope="session")
def topical_text(topics, tmp_path_factory):
    """Lines that each keep to one topic, with some words that belong to none."""
    rng = np.random.default_rng(0)
    vocabularies = [[*words, "the", "of"] for words in topics.values()]
    lines = [" ".join(rng.choice(vocabularies[n % 4], 12)) for n in range(6000)]
    path = tmp_path_factory.mktemp("corpus") / "topics.txt"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def royals():
    """Vectors along the axes person, female, royal and fruit."""
    rows = {
        "man": [1, 0, 0, 0],
        "woman": [1, 1, 0, 0],
        "King": [3, 0, 3, 0],
        "queen": [1, 1, 1, 0],
        "apple": [0, 0, 0.1, 9],
        "café": [0.1, 0, 0, 1],
    }
    return WordVectors(list(rows), np.array(list(rows.values()), np.float32))


@pytest.fixture
def random_vectors():
    matrix = np.random.default_rng(1).standard_normal((60, 5), np.float32)
    return WordVectors([f"wö{n}" for n in range(60)], matrix)


@pytest.fixture(scope="session")
def two_senses(tmp_path_factory):
    """Lines about sport or theatre. The topic's words are over two words apart around "play"."""
    rng = np.random.default_rng(0)
    senses = ["team", "goal", "coach", "ball"], ["actor", "stage", "drama", "theatre"]
    lines = [
        "{} {} {} of the play for {} {} {}".format(*rng.choice(senses[rng.integers(2)], 6))
        for _ in range(1300)
    ]
    folder = tmp_path_factory.mktemp("senses")
    (folder / "held-out.txt").write_text("\n".join(lines[:200]))
    (folder / "text.txt").write_text("\n".join(lines[200:]))
    return folder / "text.txt"


@pytest.fixture(scope="session")
def elmo_path(two_senses):
    path, held_out = two_senses.with_name("elmo"), two_senses.with_name("held-out.txt")
    sizes = {"dim": 32, "epochs": 25, "rate": 0.01, "threads": 1}
    train_vectors(two_senses, output=path, method="elmo", held_out=held_out, **sizes)
    return path


@pytest.fixture
def stop_at():
    """A progress report that interrupts the training."""

    def stopping(step):
        def progress(stage, done, total):
            if (stage, done) == ("Training", step):
                raise KeyboardInterrupt

        return progress

    return stopping

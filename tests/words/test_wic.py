import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec import DataError
from framevec.words.io.text import sentences
from framevec.words.wic import Wic, best_threshold

SPORT, STAGE = "team goal coach of the play", "actor drama of the play for stage"


@pytest.fixture
def wic(tmp_path):
    rows = {
        f"play\tN\t5-4\t{SPORT}\tball ball of the play": "T",
        f"play\tN\t4-5\t{STAGE}\tstage theatre drama of the play": "T",
        f"play\tN\t5-4\t{SPORT}\t{STAGE}": "F",
    }
    for split in ("train", "dev"):
        (tmp_path / split).mkdir()
        (tmp_path / split / f"{split}.data.txt").write_text("\r\n".join(rows))
        (tmp_path / split / f"{split}.gold.txt").write_text("\r\n".join(rows.values()))
    return tmp_path


def test_the_threshold_comes_from_train_and_the_score_from_dev(cli, wic, elmo_path):
    (right,) = cli("words", "eval", elmo_path, "--wic", wic, "--json").records
    (wic / "dev" / "dev.gold.txt").write_text("T\nF\nT\n")
    (wrong,) = cli("words", "compare", elmo_path, "--wic", wic, "--json").records
    assert (right["wic"], wrong["wic"]) == (1, pytest.approx(1 / 3))
    assert right["wic_threshold"] == wrong["wic_threshold"]


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), min_size=1, max_size=12))
def test_no_threshold_is_better(answers):
    cosines, same = map(np.array, zip(*answers, strict=True))
    best = max(((cosines > cut) == same).sum() for cut in range(-4, 4))
    assert ((cosines > best_threshold(cosines, same)) == same).sum() == best


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("dev.data.txt", "play\tN\t0-9\tplay\ta play", "dev.data.txt:1: a sentence of 2 words"),
        ("dev.data.txt", "play N 0-1 play a play", "dev.data.txt:1: expected"),
        ("dev.gold.txt", "T\nyes\nF", "dev.gold.txt:2: expected T or F"),
        ("dev.gold.txt", "T", "3 questions"),
    ],
)
def test_bad_files_are_named(wic, file, content, message):
    (wic / "dev" / file).write_text(content)
    with pytest.raises(DataError, match=message):
        Wic.read(wic)


def test_sentences_end_at_stops_but_not_at_initials():
    line = 'Dr. J. Smith won 3.5 games. "Why?" He left, e.g. by bus. 好。是\n'
    expected = ["Dr. J. Smith won 3.5 games.", '"Why?"', "He left, e.g. by bus.", "好。", "是"]
    assert sentences(line) == expected

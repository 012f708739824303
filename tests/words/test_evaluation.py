import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec.data import DataError
from framevec.words import WordVectors, train
from framevec.words.io.wordsets import read_analogies, read_pairs


def test_analogies_by_section_with_coverage(royals, write):
    questions = write(
        ": people\nMan King Woman Queen\nman king woman apple\nman king girl princess\n"
        ": places\nparis france rome italy\n"
    )
    result = royals.eval(questions)
    assert result.analogy == (0.5, 2, 4)
    assert result.sections == {"people": (0.5, 2, 3), "places": (None, 0, 1)}
    assert royals.eval(questions, top=4).analogy == (1, 1, 4)


def test_another_case_of_a_given_word_is_no_answer(royals, write):
    target = royals["woman"] / 2**0.5 + royals["King"] / 18**0.5 - royals["man"]
    cased = WordVectors([*royals.words, "WOMAN"], np.vstack([royals.matrix, target]))
    assert cased.eval(write("man king woman queen")).analogy.value == 1


def test_too_few_pairs_give_no_score(royals, write):
    result = royals.eval(pairs=[write("man woman 1\nman unknown 2\n")])
    assert result.pairs == {"file.txt": (None, 1, 2)}


def test_one_file_of_pairs_needs_no_list(royals, write):
    assert royals.eval(pairs=str(write("man woman 1\n"))).pairs == {"file.txt": (None, 1, 1)}


def test_scores_equal_gensims(random_vectors, write, tmp_path):
    gensim = pytest.importorskip("gensim.models")
    random_vectors.export(tmp_path / "v.bin")
    theirs = gensim.KeyedVectors.load_word2vec_format(tmp_path / "v.bin", binary=True)
    rng, words = np.random.default_rng(3), [*random_vectors.words, "unknown"]

    def draw(count):
        return rng.choice(words, count, replace=False)

    analogies = write(": all\n" + "".join(" ".join(draw(4)) + "\n" for _ in range(3000)), "a.txt")
    pairs = write("".join("\t".join(draw(2)) + f"\t{n % 7}\n" for n in range(100)), "p.txt")

    ours = random_vectors.eval(analogies, [pairs], top=40)

    assert 0 < ours.analogy.value == theirs.evaluate_word_analogies(analogies, 40)[0]
    _, spearman, unknown_percent = theirs.evaluate_word_pairs(pairs)
    assert ours.pairs["p.txt"].value == pytest.approx(spearman[0], abs=1e-3)
    assert ours.pairs["p.txt"].coverage == pytest.approx(1 - unknown_percent / 100)


WORD = st.text(st.characters(categories=["Ll", "Lu", "Lo"]), min_size=1, max_size=8)


@given(
    pairs=st.lists(st.tuples(WORD, WORD, st.floats(-10, 10)), min_size=1, max_size=5),
    separator=st.sampled_from(["\t", ",", ", ", ";", " ", "  ", "|"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    above=st.sampled_from(["", "\ufeff", "My pairs\n", "# a comment\n", "Word 1,Word 2,Mean\n"]),
    quote=st.sampled_from(["", '"']),
)
def test_pairs_as_people_save_them(tmp_path_factory, pairs, separator, line_end, above, quote):
    lines = [separator.join(f"{quote}{field}{quote}" for field in pair) for pair in pairs]
    path = tmp_path_factory.getbasetemp() / "pairs.txt"
    path.write_bytes((above + line_end.join(lines)).encode())
    assert read_pairs(path) == pairs


@pytest.mark.parametrize("line", ["a;b;7,5", "a b 7,5", 'a,b,"7,5"', "a\tb\t7,5\t"])
def test_decimal_commas(write, line):
    assert read_pairs(write(line)) == [("a", "b", 7.5)]


def test_a_skipped_header_is_reported(write, caplog):
    assert len(read_pairs(write("first second score\na b 1\n"))) == 1
    assert "file.txt:1: skipped" in caplog.text


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_pairs, "", "no lines with two words and a score"),
        (read_pairs, "a b 1\nc d high\n", r"file\.txt:2: expected two words and a score"),
        (read_pairs, "a b 1\nc d nan\n", r"file\.txt:2"),
        (read_pairs, "a b noun 1\n", r"file\.txt:1: .* found 'a', 'b', 'noun', '1'"),
        (read_analogies, ": s\na b c d\na b c\n", r"file\.txt:3: expected four words"),
        (read_analogies, ": only a section\n", "no lines with four words"),
    ],
)
def test_bad_word_sets(write, read, content, message):
    with pytest.raises(DataError, match=message):
        read(write(content))


def test_only_subwords_find_unseen_words(topical_text, write):
    pairs = [write("accommodation apartment 8\nwednesday pizza 1\n")]
    plain, subwords = (train(topical_text, method=m, dim=16) for m in ("word2vec", "fasttext"))
    assert plain.eval(pairs=pairs).unseen == (None, 0, 3)
    assert subwords.eval(pairs=pairs).unseen == (1, 3, 3)

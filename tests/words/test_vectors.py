import gzip
import io
import json
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from framevec._util.folder import Folder
from framevec.data import DataError, ModelError
from framevec.words import WordVectors
from framevec.words.subwords import ngram_keys


def test_similarity_is_the_cosine(royals):
    words, scores = zip(*royals.similar("man", 3), strict=True)
    assert set(words[:2]) == {"woman", "King"}
    assert scores == pytest.approx([2**-0.5, 2**-0.5, 3**-0.5])
    assert len(royals.similar("man", 100)) == len(royals) - 1


def test_analogy(royals):
    assert royals.analogy("man", "king", "woman")[0].word == "queen"


def test_case_and_composition_do_not_hide_a_word(royals):
    assert royals.similar(unicodedata.normalize("NFD", "CAFÉ"))[0].word == "apple"


def test_an_unknown_word_gets_a_suggestion(royals):
    with pytest.raises(DataError, match=r"Unknown word 'quen'\. Did you mean 'queen'"):
        royals.similar("quen")


def test_a_zero_vector_is_similar_to_nothing():
    vectors = WordVectors(["a", "b"], np.float32([[0, 0], [1, 1]]))
    assert (vectors.similar("a"), vectors.similar("b")) == ([("b", 0)], [("a", 0)])


def test_a_folder_of_format_1_opens(royals, tmp_path):
    parts = {"words.json": json.dumps(royals.words).encode()}
    parts["about.json"] = b'{"tokenizer": {"keep_case": true}, "training": {"seconds": 1.5}}'
    np.save(matrix := io.BytesIO(), royals.matrix)
    Folder(tmp_path, "word vectors", 1).write(parts | {"vectors.npy": matrix.getvalue()})
    assert WordVectors.load(tmp_path).analogy("man", "King", "woman")[0].word == "queen"


def test_saved_vectors_are_mapped(royals, tmp_path):
    royals.save(tmp_path / "v")
    loaded = WordVectors.load(tmp_path / "v")
    assert loaded.words == royals.words
    assert np.array_equal(loaded.matrix, royals.matrix)
    assert isinstance(loaded.matrix.base.base, np.memmap)


def test_a_cut_off_folder_is_an_error(royals, tmp_path):
    royals.save(tmp_path / "v")
    part = next((tmp_path / "v").glob("vectors.*"))
    part.write_bytes(part.read_bytes()[:-4])
    with pytest.raises(ModelError, match="damaged"):
        WordVectors.load(tmp_path / "v")


def test_format_1_opens(tmp_path):
    """Spelled out here, so that no change to the writer or the hash can strand saved vectors."""
    key = 0xCBF29CE484222325
    for character in "<ab":
        key = (key ^ ord(character)) * 0x100000001B3 % 2**64
    assert key in ngram_keys(["abc"])[0]
    about = {"tokenizer": {"keep_case": False, "pretokenized": False}, "training": {}}
    content = {
        "about.json": about,
        "words.json": ["x", "y"],
        "vectors.npy": np.float32([[1, 0], [0, 1]]),
        "ngram-keys.npy": np.uint64([key]),
        "ngram-vectors.npy": np.float32([[0, 2]]),
    }
    parts = {}
    for name, value in content.items():
        file = tmp_path / name.replace(".", f".{'0' * 16}.")
        np.save(file, value) if name.endswith("npy") else file.write_text(json.dumps(value))
        parts[name] = {"file": file.name, "bytes": file.stat().st_size}
    manifest = {"kind": "word vectors", "format": 1, "parts": parts}
    (tmp_path / "framevec.json").write_text(json.dumps(manifest))
    assert WordVectors.load(tmp_path).similar("abc", 1) == [("y", 1)]


WORDS = st.text(st.characters(codec="utf-8", min_codepoint=33), min_size=1)


@given(
    words=st.lists(WORDS, min_size=3, max_size=3, unique=True),
    matrix=arrays(np.float32, (3, 2), elements=st.floats(-(2.0**40), 2.0**40, width=32)),
    suffix=st.sampled_from(["txt", "bin"]),
)
def test_exports_read_back_exactly(tmp_path_factory, words, matrix, suffix):
    path = tmp_path_factory.getbasetemp() / f"export.{suffix}"
    WordVectors(words, matrix).export(path)
    loaded = WordVectors.load(path)
    assert loaded.words == words
    assert np.array_equal(loaded.matrix, matrix)


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_and_we_read_each_other(random_vectors, tmp_path, binary):
    gensim = pytest.importorskip("gensim.models")
    path = tmp_path / ("v.bin" if binary else "v.txt")
    random_vectors.export(path)
    theirs = gensim.KeyedVectors.load_word2vec_format(path, binary=binary)
    theirs.save_word2vec_format(path, binary=binary)
    ours = WordVectors.load(path)
    assert ours.words == theirs.index_to_key == random_vectors.words
    for mine, other in [
        (ours.similar("wö3"), theirs.most_similar("wö3")),
        (ours.analogy("wö1", "wö2", "wö3"), theirs.most_similar(["wö2", "wö3"], ["wö1"])),
    ]:
        assert list(dict(mine)) == list(dict(other))
        assert dict(mine) == pytest.approx(dict(other), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", b"a 1 2\nb 3 4\n"),
        ("windows.txt", b"\xef\xbb\xbf2 2\r\na 1 2 \r\n\r\nb\t3\t4e0\r\n"),
        ("glove.txt.gz", gzip.compress(b"a 1 2\nb 3 4\n")),
        ("v.bin.gz", gzip.compress(b"2 2\na \0\0\x80?\0\0\0@b \0\0@@\0\0\x80@")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_files(write, name, content):
    vectors = WordVectors.load(write(content, name))
    assert (vectors.words, vectors.matrix.tolist()) == (["a", "b"], [[1, 2], [3, 4]])


def test_odd_words_are_kept_and_repeats_reported(write, caplog):
    vectors = WordVectors.load(write("a 1 2\n. . . 3 4\n1\xa02 5 6\na 7 8\n"))
    assert vectors.words == ["a", ". . .", "1\xa02"]
    assert "file.txt:4: 'a' comes again" in caplog.text
    with pytest.raises(DataError, match="has a space"):
        vectors.export(write(""))


@pytest.mark.parametrize(("name", "one"), [("v.txt", b"1"), ("v.bin", b"\0\0\x80?")])
def test_a_word_cut_inside_a_character_does_not_lose_the_file(write, caplog, name, one):
    words = ["서울".encode()[:-1], "서".encode(), "привет".encode()[:-1]]
    content = b"3 1\n" + b"".join(b"%s %s\n" % (word, one) for word in words)
    assert WordVectors.load(write(content, name)).words == ["서\ufffd", "서", "приве\ufffd"]
    assert "cut inside its last character (2 such in all)" in caplog.text


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_no_cut_of_an_export_passes_in_silence(royals, write, caplog, name):
    path = write("", name)
    royals.export(path)
    whole = path.read_bytes()
    for length in range(len(whole) - 1):
        caplog.clear()
        try:
            WordVectors.load(write(whole[:length], name))
        except DataError as error:
            assert name in str(error)
        else:
            assert "may be cut off" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "holds no vectors"),
        ("v.txt", b"a 1 2\nb 3\n", r"v\.txt:2: expected a word and 2 numbers"),
        ("v.txt", b"a 1 2\nb 3 4 5\n", r"v\.txt:2: expected"),
        ("v.txt", b"a 1 2\nna\xefve 3 4\n", r"v\.txt:2: .* not UTF-8"),
        ("v.txt", "a 1 2\n".encode("utf-16"), r"v\.txt:1: .* another encoding"),
        ("v.txt", b"a,1,2\n", r"v\.txt:1: expected"),
        ("v.txt", b"a 1 2\nb nan 4\n", r"v\.txt:2: .* NaN"),
        ("v.txt", b"3 2\na 1 2\n", "first line says 3"),
        ("v.bin", b"1 999999999\n", "dimensions"),
        ("v.bin", b"2 1\na 0.12345\nb 0.54321\n", "text file"),
        ("v.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText program"),
    ],
)
def test_bad_files(write, name, content, message):
    with pytest.raises(DataError, match=message):
        WordVectors.load(write(content, name))

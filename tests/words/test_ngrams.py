import gzip
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from framevec import DataError, ModelError
from framevec.words import NgramModel, Tokenizer, smoothing, train_ngrams

SMALL_ARPA = """made by another tool

\\data\\
ngram 1=4
ngram  2 = 2

\\1-grams:
-99 <s> -0.5
-0.5\t</s>
-0.6\tFLY\t-0.25
-0.7 HOME

\\2-grams:
-0.2 FLY HOME
-0.1 <s> FLY
\\end\\
"""


@pytest.fixture(scope="module")
def lines():
    """Zipf's law, so that every order has n-grams seen once, twice, three and four times."""
    rng = np.random.default_rng(0)
    words = (rng.zipf(1.4, rng.integers(1, 12)) % 900 for _ in range(3000))
    return [" ".join(f"wö{word}" for word in line) for line in words]


@pytest.fixture(scope="module")
def text(lines, tmp_path_factory):
    path = tmp_path_factory.mktemp("ngrams") / "text.txt"
    path.write_text("\n".join(lines[100:]))
    return path


def test_plain_counts_are_relative_frequencies(write):
    model = train_ngrams(write("a b\na c\na b\nb"), order=2, smoothing="counts")
    assert 10 ** model.score("A b!").log10 == pytest.approx(3 / 4 * 2 / 3 * 1)
    assert model.score("a b").perplexity == pytest.approx(2 ** (1 / 3))
    assert model.score("c a").to_json() == {
        "log10": None,
        "tokens": 3,
        "unknown": 0,
        "perplexity": None,
    }


def test_kneser_ney_is_chen_and_goodmans_formula(lines, text):
    padded = [("<s>", *line.split(), "</s>") for line in lines[100:]]
    raw = Counter(s[i : i + n] for s in padded for n in (1, 2, 3) for i in range(len(s) - n + 1))
    counts = Counter(gram[1:] for gram in raw if len(gram) > 1)
    counts.update({g: c for g, c in raw.items() if len(g) == 3 or (len(g), g[0]) == (2, "<s>")})
    vocabulary = sum(len(gram) == 1 for gram in raw)  # <unk> takes the place of <s>.

    def chance(context, word):
        lower = chance(context[1:], word) if context else 1 / vocabulary
        n = Counter(count for gram, count in counts.items() if len(gram) == len(context) + 1)
        y = n[1] / (n[1] + 2 * n[2])
        taken = [0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))]
        after = {gram[-1]: count for gram, count in counts.items() if gram[:-1] == context}
        own, spared = after.get(word, 0), sum(taken[min(count, 3)] for count in after.values())
        return (own - taken[min(own, 3)] + spared * lower) / sum(after.values()) if after else lower

    model = train_ngrams(text)
    for line in lines[:6]:
        s = ("<s>", *line.split(), "</s>")
        expected = sum(math.log10(chance(s[max(i - 2, 0) : i], s[i])) for i in range(1, len(s)))
        assert model.score(line).log10 == pytest.approx(expected, abs=1e-5)


_SENTENCE = st.lists(st.sampled_from(["a", "b", "c", "é", "<s>", "</s>", "<unk>"]), max_size=6)


@settings(max_examples=60)
@given(
    st.lists(_SENTENCE, max_size=12),
    _SENTENCE,
    st.integers(1, 6),
    st.sampled_from(["kneser-ney", "counts"]),
    st.integers(1, 2),
)
def test_probabilities_sum_to_one_in_any_context_and_survive_arpa(
    tmp_path_factory, sentences, context, order, method, min_count
):
    path = tmp_path_factory.getbasetemp() / "sentences.txt"
    path.write_text("\n".join(map(" ".join, [*sentences, ["a", "a"]])))
    rules = Tokenizer(pretokenized=True)
    model = train_ngrams(path, order=order, smoothing=method, min_count=min_count, tokenizer=rules)
    model.save(path.with_suffix(".arpa"))
    again = NgramModel.load(path.with_suffix(".arpa"))
    assert again.tokenizer == rules
    for start in map(" ".join, [context, ["unseen"], *(each[:3] for each in sentences)]):
        assert sum(model.next_words(start).values()) == pytest.approx(1, abs=1e-6)
        assert again.next_words(start) == pytest.approx(model.next_words(start), rel=1e-5)


@pytest.mark.parametrize(
    ("order", "min_count", "keep_case"), [(2, 1, True), (3, 3, False), (5, 1, False)]
)
def test_kenlm_gives_the_same_scores(lines, text, tmp_path, order, min_count, keep_case):
    kenlm = pytest.importorskip("kenlm")
    model = train_ngrams(text, order=order, min_count=min_count, tokenizer=Tokenizer(keep_case))
    model.save(tmp_path / "model.arpa")
    theirs = kenlm.Model(str(tmp_path / "model.arpa"))
    tests = [*lines[:200], "", "unseen wö1 unseen"]
    ours = [found.log10 for found in model.score_many(tests)]
    assert ours == pytest.approx([theirs.score(line) for line in tests], abs=1e-4)


def test_the_commands_build_score_and_total(cli, lines, text, write, tmp_path):
    held_out = write("\n\n".join(lines[:100]), "held.txt")
    built = cli("words", "lm", text, "-o", tmp_path / "lm", "--held-out", held_out, "--json")
    total = cli("words", "score", tmp_path / "lm", "--input", held_out, "--total", "--json")
    assert built.records == total.records and 1 < total.records[0]["perplexity"] < 100
    each = cli("words", "score", tmp_path / "lm", "--input", held_out).records
    assert sum(r["log10"] for r in each if r["text"].strip()) == pytest.approx(
        built.records[0]["log10"]
    )
    assert "Perplexity" in cli("words", "score", tmp_path / "lm", "wö1 nonesuch").out
    assert cli("words", "similar", tmp_path / "lm", "wö1").code == 2


def test_another_tools_arpa_file_is_read(write):
    model = NgramModel.load(write(gzip.compress(SMALL_ARPA.encode()), "lm.arpa.gz"))
    assert model.score("Fly home").log10 == pytest.approx(-0.1 - 0.2 - 0.5)
    assert model.score("home fly").log10 == pytest.approx(-0.5 - 0.7 - 0.6 - 0.25 - 0.5)
    assert model.score("fly away") == (-math.inf, 3, 1)


def test_one_text_is_not_scored_letter_by_letter(write):
    model = NgramModel.load(write(SMALL_ARPA, "lm.arpa"))
    assert model.total("fly home") == model.score("fly home")


def test_marks_in_capitals_are_marks(write):
    content = SMALL_ARPA.replace("1=4", "1=5").replace("-0.5\t</s>", "-2 <UNK>\n-0.5 </S>")
    model = NgramModel.load(write(content.replace("FLY HOME", "FLY <UNK>"), "lm.arpa"))
    assert model.words == ["<unk>", "<s>", "</s>", "FLY", "HOME"]
    assert model.score("fly away") == (pytest.approx(-0.1 - 0.2 - 0.5), 3, 1)
    assert model.score("away home").log10 == pytest.approx(-0.5 - 2 - 0.7 - 0.5)


def test_a_capital_unk_beside_the_mark_is_a_word(write):
    content = SMALL_ARPA.replace("1=4", "1=6").replace("-0.7 HOME", "-3 <UNK>\n-2 <unk>\n-1 HOME")
    model = NgramModel.load(write(content, "lm.arpa"))
    assert "<UNK>" in model.words
    assert model.score("away").log10 == pytest.approx(-0.5 - 2 - 0.5)


def test_a_log_probability_rounded_above_zero_is_zero(write):
    model = NgramModel.load(write(SMALL_ARPA.replace("-0.2 FLY", "2.4e-07 FLY"), "lm.arpa"))
    assert model.levels[1].logs.max() == 0
    assert model.score("fly home").log10 == pytest.approx(-0.1 - 0.5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-0.2 FLY HOME", "-0.2 FLY AWAY", r"lm.arpa:14: expected a log probability"),
        ("-0.2 FLY HOME", "0.2 FLY HOME", r"lm.arpa:14: expected"),
        ("-0.2 FLY HOME", "nan FLY HOME", r"lm.arpa:14: expected"),
        ("-0.2 FLY HOME", "-0.2 <s> FLY", r"lm.arpa:15: the n-gram is listed twice"),
        ("ngram 1=4", "ngram 1=3", r"lm.arpa:11: expected \\2-grams:"),
        ("ngram 1=4", "ngram 1=99999999999", r"lm.arpa:13: expected"),
        ("\\end\\", "", "cut off"),
        ("\\data\\", "", "not an ARPA file"),
    ],
)
def test_a_bad_arpa_file_is_refused_with_its_line(write, old, new, message):
    with pytest.raises(DataError, match=message):
        NgramModel.load(write(SMALL_ARPA.replace(old, new), "lm.arpa"))


@given(
    st.integers(0, len(SMALL_ARPA)), st.integers(0, 9), st.text("01-. \t\n\\=e<>FLY", max_size=5)
)
def test_a_changed_arpa_file_is_read_or_refused(tmp_path_factory, start, cut, inserted):
    path = tmp_path_factory.getbasetemp() / "changed.arpa"
    path.write_text(SMALL_ARPA[:start] + inserted + SMALL_ARPA[start + cut :])
    try:
        assert not math.isnan(NgramModel.load(path).score("fly home fly").log10)
    except DataError as error:
        assert "changed.arpa" in str(error)


def test_bad_requests_are_refused(text, write, tmp_path, monkeypatch):
    with pytest.raises(DataError, match="from 1 to 6"):
        train_ngrams(text, order=7)
    with pytest.raises(DataError, match="holds no words"):
        train_ngrams(write("...\n"))
    with pytest.raises(ModelError, match="Compress it afterwards"):
        train_ngrams(text).save(tmp_path / "lm.arpa.gz")
    monkeypatch.setattr(smoothing, "MAX_NGRAMS", 3000)
    with pytest.raises(DataError, match="the limit is 1,000"):
        train_ngrams(text)

import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec.data import DataError, Dataset, Dictionary, Example, Source, Span
from framevec.data.dataset import in_sequence, outermost
from framevec.formats import as_dataset, read, write
from framevec.formats.syntax.inline import unmark

SUFFIXES = [".jsonl", ".yml", ".csv", ".conll"]
PIECES = [*"[](){}\"',;:#=-|\\ \t\n\r😀é\x85\u2028\ufeff", "](a)", '{"entity": "a"}', "O", "text"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.just("to Rome"), min_size=1, max_size=6).map("".join)
NAMES = st.sampled_from(["city", "no", "1", "a/b c", "=x", "a:b", "도시", 'q"']) | TEXTS
PLAIN = Example("hello there", "greet")


@st.composite
def examples(draw):
    text = draw(TEXTS)
    spans = []
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, len(text)))
        value, role = (draw(st.none() | st.none() | NAMES) for _ in range(2))
        spans.append(Span(draw(NAMES), value, role, start=start, end=end))
    split = draw(st.sampled_from([None, "train"]))
    expect = draw(st.sampled_from([(), ("city:to", "date")]))
    intent = draw(NAMES.filter(str.strip) | st.none())
    drawn = Example(text, intent, tuple(spans), Source("drawn", 1), "en", split, expect=expect)
    return as_dataset([drawn])[0]


def content(example):
    context = example.language, example.split, example.expect
    return example.text, example.intent, Counter(example.slots), *context


def written_and_read(data, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"out{suffix}")
        return write(data, path), read(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(example=examples())
def test_an_example_reads_back_the_same_or_the_loss_is_told(suffix, example):
    written, back = written_and_read([PLAIN, example], suffix)
    assert len(back) == written.examples
    assert content(back[0]) == content(PLAIN)
    if not written.notices:
        assert content(back[1]) == content(example)
    elif len(back) == 2:
        assert back[1].text == example.text
    if suffix == ".jsonl" and example.text.strip():
        assert not written.notices


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_brackets_quotes_and_emoji_are_held(suffix):
    text, spans = unmark("""😀 "say" it's [sic] (now), {a} #1 [서울](city)에 \\""")
    example = Example(text, "yes", tuple(spans))
    written, back = written_and_read([example], f"{suffix}.gz")
    assert (written.notices, content(back[0])) == ([], content(example))


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1", "-1", "@all", "'=quoted"])
def test_a_cell_is_never_a_formula(tmp_path, text):
    write([Example(text, text)], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == f"text,intent\n'{text},'{text}\n"
    assert content(read(tmp_path / "a.csv")[0]) == content(Example(text, text))


def test_only_rasa_holds_the_dictionary():
    dictionary = Dictionary({"city": ["Rome"]}, {"zip": ["[0-9]{5}"]}, {"": {"Roma": "Rome"}})
    data = Dataset([PLAIN], dictionary=dictionary)
    assert written_and_read(data, ".yml")[1].dictionary == dictionary
    for suffix in (".jsonl", ".csv", ".conll"):
        (notice,) = written_and_read(data, suffix)[0].notices
        assert "cannot hold the lookups and regexes and synonyms" in notice.reason


@pytest.mark.parametrize(
    "marked",
    ["see [here](https://example.org)", "arr[0][1]", "a [ to [Rome](city)", "[[Rome](city)"],
)
def test_what_rasa_would_take_for_a_mark_is_left_out(marked):
    text, spans = unmark(marked)
    written, back = written_and_read([PLAIN, Example(text, "a", tuple(spans))], ".yml")
    assert (len(back), [notice.kind for notice in written.notices]) == (1, ["skipped"])


def test_rasa_gets_braces_and_backslashes_as_they_are_meant(tmp_path):
    examples = [Example(r"C:\users", "a"), Example("x", "a", (Span("s", "a}b", start=0, end=1),))]
    assert not write(examples, tmp_path / "a.yml").notices
    written = (tmp_path / "a.yml").read_text()
    assert not written.isascii()  # Or Rasa would expand the escapes before it parses the YAML.
    assert r'[x]{"entity": "s", "value": "a\u007db"}' in written
    assert [*map(content, read(tmp_path / "a.yml"))] == [*map(content, examples)]


def test_slashes_in_intents_are_made_fit_for_rasa_or_reported():
    examples = [Example("hi", intent) for intent in ("a/b/c", "a_b_c", "weather/find")]
    written, back = written_and_read(examples, ".yml")
    assert [example.intent for example in back] == ["a_b_c_", "a_b_c", "weather/find"]
    assert "written as 'a_b_c_'" in written.notices[0].reason
    assert "retrieval intent 'weather'" in written.notices[1].reason
    assert not written_and_read(back, ".yml")[0].notices


def test_entries_that_rasa_would_reject_are_reported():
    dictionary = Dictionary({"a": ["x\ny", "z"]}, {"b": [r"\p{L}"]}, types={"c": "date"})
    written, back = written_and_read(Dataset([PLAIN], dictionary=dictionary), ".yml")
    assert (back.dictionary, len(written.notices)) == (Dictionary({"a": ["z"]}), 3)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.yml"
    path.write_text("old")
    for example, message in [(Example("hi"), "no intent"), (Example("\ud83d", "a"), "half a")]:
        with pytest.raises(DataError, match=message):
            write([example], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_target_must_be_a_file_of_a_known_format(tmp_path):
    with pytest.raises(DataError, match="is a folder"):
        write([PLAIN], tmp_path, "csv")
    with pytest.raises(DataError, match="gives no format"):
        write([PLAIN], tmp_path / "a.xlsx")
    with pytest.raises(DataError, match="Did you mean 'jsonl'"):
        write([PLAIN], tmp_path / "a", "json")


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8)), max_size=8))
def test_a_span_gives_way_only_to_one_at_least_as_long(extents):
    spans = tuple(Span("a", start=start, end=start + length) for start, length in extents)
    kept = outermost(spans)
    assert in_sequence(kept)
    for span in spans:
        touching = [other for other in kept if other.start < span.end and span.start < other.end]
        assert max(other.end - other.start for other in touching) >= span.end - span.start

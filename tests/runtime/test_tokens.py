import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec import DataError
from framevec.data.text import find_units
from framevec.learn.networks.pretrained import Checkpoint
from framevec.runtime.tokenizer import Tokenizer
from framevec.runtime.units import MAX_CHARACTERS, split_units

texts = st.text() | st.text(alphabet="ab 1.\u0301\u200b北京서울ไทย😀\ud83d\n")


@pytest.fixture(scope="module", params=["english", "multilingual"])
def backend(request):
    return Checkpoint(request.param).tokenizer()


@given(texts, st.booleans())
def test_units_are_in_order_and_cover_every_letter(text, inside_words):
    units = find_units(text, inside_words)
    edges = [edge for unit in units for edge in unit]
    assert edges == sorted(edges)
    covered = {at for start, end in units for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if character.isalnum())


def test_units_of_several_scripts():
    text = "at 5pm नमस्ते 去北京 서울에 👍🏽"
    units = [text[start:end] for start, end in find_units(text)]
    assert units == ["at", "5", "pm", "नमस्ते", "去", "北", "京", "서울에", "👍🏽"]


@given(text=texts, repeats=st.integers(1, 30))
def test_windows_hold_each_unit_once_at_the_same_token(backend, text, repeats):
    def tokens(window_size):
        units = split_units(text * repeats)
        windows = Tokenizer(backend, window=window_size).windows(units)
        assert all(len(window.ids) <= window_size for window in windows)
        found = [window.ids[token] for window in windows for token in window.units[0]]
        assert len(found) == len(units.offsets)
        return found

    assert tokens(20) == tokens(100_000)


def test_a_word_without_tokens_moves_no_other_word(backend):
    units = split_units("play \ufffd music")
    [window] = Tokenizer(backend).windows(units)
    assert units.offsets[-1] == (7, 12)
    assert backend.id_to_token(window.ids[window.units[0, -1]]).endswith("music")


def test_a_typed_special_token_is_text():
    tokenizer = Tokenizer(Checkpoint("english").tokenizer())
    closing = tokenizer.windows(split_units(""))[0].ids[-1]
    assert closing not in tokenizer.ids("[SEP]")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(DataError, match="limit"):
        split_units("a" * (MAX_CHARACTERS + 1))


@given(texts | st.text(alphabet="ae \u0301\u00ad\u200e\ufb01½Ａ\u200d👩🇩\ufe0f"), st.booleans())
def test_units_lie_in_order_in_the_text_as_given(text, inside_words):
    units = split_units(text, inside_words)
    edges = [0, *(edge for unit in units.offsets for edge in unit), len(text)]
    assert edges == sorted(edges)
    assert len(units.pieces) == len(units.offsets)
    assert all(start < end for start, end in units.offsets)


@pytest.mark.parametrize(
    "text", ["to Zu\u0308rich", "\u200eto  Zür\u00adich\u200b ", "ｔｏ\u00a0Ｚüｒｉｃｈ\n"]
)
def test_texts_that_look_alike_give_the_same_pieces(text):
    assert split_units(text).pieces == [" to", " Zürich"]


@pytest.mark.parametrize("word", ["می\u200cخواهم", "👩\u200d💻"])
def test_joiners_that_carry_meaning_are_kept(word):
    assert "".join(split_units(word).pieces).strip() == word


@pytest.mark.parametrize("sign", ["😀", "🇩🇪", "👍🏽"])
def test_a_long_run_of_emoji_is_a_unit_and_a_word_each(sign):
    units = split_units(sign * 100_000)
    assert len(units.pieces) == 100_000
    assert {*units.pieces} == {" " + sign.removesuffix("🏽")}

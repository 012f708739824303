"""Names of intents and slots that look the same, or differ only in case."""

import pytest

from framevec.data import Example, Span
from framevec.formats import as_dataset

ALIKE = ["café", "cafe\u0301", "café ", "ca\u200bfé", "\uff43afé"]


def labelled(name):
    return Example("to Rome", name, (Span(name, role=name, start=3, end=7),))


def names_in(data):
    return {name for each in data for name in (each.intent, *each.slots[0].label[:2])}


def test_names_that_look_the_same_are_merged_across_files(files):
    records = {f"{n}.json": [labelled(name).to_json()] for n, name in enumerate(ALIKE[::-1])}
    data = files.read_folder(records)
    assert names_in(data) == {"café"}
    assert len(data.notices) == 3 * 4
    assert "0.json:2: the intent '\\uff43af\\xe9' is read as 'café'" in str(data.notices[0])


def test_examples_built_in_python_are_merged_too(caplog):
    data = as_dataset([labelled(name) for name in ALIKE])
    assert names_in(data) == {"café"}
    assert "example 2: the intent" in caplog.text
    assert as_dataset(data) == data


@pytest.mark.parametrize("name", ["查询\uff08余额\uff09", "two  spaces", "❤️"])
def test_a_name_that_has_one_spelling_keeps_it(name):
    data = as_dataset([labelled(name)])
    assert (names_in(data), data.notices) == ({name}, [])


def test_the_spelling_of_a_model_wins():
    assert names_in(as_dataset([labelled("café")], known=[labelled(ALIKE[1])])) == {ALIKE[1]}


def test_the_dictionary_follows_its_slot(files):
    lookups = "".join(f'- lookup: "{n}"\n  examples: |\n    - {n}x\n' for n in ("city", "city "))
    data = files.read("a.yml", f"nlu:\n{lookups}")
    assert data.dictionary.lookups == {"city": ["cityx", "city x"]}


def test_names_that_differ_in_case_stay_apart_and_their_places_are_named(files):
    data = files.read("a.csv", "text,intent\na,book\nb,Book\nc,Book\n")
    assert data.intents == ["Book", "book"]
    (notice,) = data.notices
    assert str(notice).replace(f"{files.folder}/", "") == (
        "a.csv:3: the intent 'Book' differs only in case from 'book' at a.csv:2; "
        "they are kept apart"
    )


@pytest.mark.parametrize("typed", ["new_order.", "New order", "new-order", "'new_order',"])
def test_a_name_with_other_punctuation_is_noticed(typed):
    (notice,) = as_dataset([Example("a", "new_order"), Example("b", typed)]).notices
    assert f"{typed!r} differs only in punctuation from 'new_order'" in notice.reason


def test_signs_that_carry_meaning_make_other_names():
    names = ["c", "c#", "c++", "faq_1.11", "faq_11.1", "?", "!"]
    assert not as_dataset([Example("a", name) for name in names]).notices

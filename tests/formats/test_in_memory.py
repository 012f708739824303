"""DataFrames, Arrow tables and dicts, wherever examples or texts go in."""

import subprocess
import sys
from itertools import count, islice

import pandas as pd
import pyarrow as pa
import pytest

from framevec.data import DataError, Dataset, Dictionary, Example, Span
from framevec.formats import as_dataset, read, to_dataframe
from framevec.formats.in_memory import texts_of

ROWS = [
    {"id": 1, "Utterance": "to [Rome](city)", "label": "go"},
    {"id": 2, "Utterance": "hi", "label": None},
]
COLUMNS = {name: [row[name] for row in ROWS] for name in ROWS[0]}
TABLES = [ROWS, COLUMNS, pd.DataFrame(ROWS), pd.DataFrame(ROWS).convert_dtypes(), pa.table(COLUMNS)]
FLIGHT = Example("to Rome", "go", (Span("city", start=3, end=7),))


@pytest.mark.parametrize("table", TABLES)
def test_any_table_reads_as_a_csv_does(table, shown, caplog):
    data = as_dataset(table)
    assert shown(data) == ["go: to [Rome](city)", "None: hi"]
    assert "<rows>:2: the row has no intent" in caplog.text


@pytest.mark.parametrize("table", [*TABLES, pd.Series(COLUMNS["Utterance"])])
def test_a_table_gives_its_texts_and_never_its_column_names(table):
    assert list(texts_of(table)) == COLUMNS["Utterance"]


def test_texts_are_streamed():
    assert list(islice(texts_of(map(str, count())), 2)) == ["0", "1"]
    assert [*texts_of("hi"), *texts_of([FLIGHT])] == ["hi", "to Rome"]


def test_examples_go_through_a_dataframe_and_back(shown):
    frame = to_dataframe([FLIGHT, Example("hi", "greet")])
    assert list(frame.columns) == ["text", "intent", "slots"]
    for table in (frame, pa.Table.from_pandas(frame).to_pandas()):
        assert shown(as_dataset(table)) == ["go: to [Rome](city)", "greet: hi"]


def test_tokens_with_tags_and_lists_of_intents(shown):
    tagged = pd.DataFrame({"tokens": [["to", "Rome"]], "ner_tags": [["O", "B-city"]]})
    assert shown(as_dataset(tagged)) == ["None: to [Rome](city)"]
    assert as_dataset([{"text": "hi", "intents": ["b", "a"]}]).intents == ["a+b"]


def test_label_numbers_stay_whole_beside_a_missing_one():
    assert as_dataset(pd.DataFrame({"text": ["a", "b"], "label": [1, None]})).intents == ["1"]


def test_unusual_columns_splits_and_mixed_lists(shown):
    frame = pd.DataFrame({"body": ["hi"], "kind": ["greet"]})
    assert shown(as_dataset(frame, text_column="body", intent_column="kind")) == ["greet: hi"]
    data = as_dataset({"train": [FLIGHT, *ROWS], "test": [FLIGHT]})
    assert [example.split for example in data] == ["train"] * 3 + ["test"]


@pytest.mark.parametrize(
    ("function", "data", "message"),
    [
        (as_dataset, "nlu.yml", r"framevec.read\('nlu.yml'\)"),
        (as_dataset, None, "not NoneType"),
        (as_dataset, [FLIGHT, "hi"], "<rows>:2: give an Example or a dict"),
        (as_dataset, pd.DataFrame({"a": ["x"], "b": ["y"]}), "text_column="),
        (as_dataset, {"text": ["a"], "intent": ["b", "c"]}, "differ in length"),
        (texts_of, pd.DataFrame({"a": ["x"], "b": ["y"]}), "No column is named text"),
        (texts_of, pd.DataFrame({"text": ["x", None]}), "Text 2 is None"),
    ],
)
def test_what_is_not_data_is_refused(function, data, message):
    with pytest.raises(DataError, match=message):
        list(function(data))


def test_datasets_add_up(files):
    first = read(files.put("a.csv", "text,intent\nhi,greet\n"))
    first.dictionary.lookups["city"] = ["Oslo"]
    second = Dataset([FLIGHT], "jsonl", Dictionary({"city": ["Rome", "Oslo"]}, types={"n": "date"}))
    total = sum([first, second])
    assert (total.intents, total.format) == (["go", "greet"], "csv+jsonl")
    assert total.dictionary == Dictionary({"city": ["Oslo", "Rome"]}, types={"n": "date"})
    assert (len(first), first.dictionary.lookups) == (1, {"city": ["Oslo"]})
    assert ([FLIGHT] + first + [FLIGHT]).examples == [FLIGHT, first[0], FLIGHT]  # noqa: RUF005
    with pytest.raises(DataError, match="as_dataset"):
        first + pd.DataFrame(ROWS)


def test_texts_go_in_without_the_importers_or_any_table_library():
    program = (
        "import sys; from framevec.formats.in_memory import texts_of; list(texts_of(['a']));"
        "assert not {'yaml', 'pandas', 'pyarrow', 'framevec.formats.reading'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)

"""The shapes of public data sets: Hugging Face's, fastText's, NLU++, MultiDoGO, Restaurants-8k."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from framevec.formats import read

TAGS = {"_type": "Sequence", "feature": {"_type": "ClassLabel", "names": ["O", "B-city"]}}
FEATURES = {"intent": {"_type": "ClassLabel", "names": ["greet", "go"]}, "ner_tags": TAGS}
ROW = {"tokens": ["to", "Rome"], "ner_tags": [0, 1], "intent": 1}


def table(rows, features=None):
    metadata = features and {"huggingface": json.dumps({"info": {"features": features}})}
    return pa.Table.from_pylist(rows, metadata=metadata)


def parquet(rows, features=None):
    pq.write_table(table(rows, features), sink := pa.BufferOutputStream())
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([ROW], ["go: to [Rome](city)"]),
        ([{"text": "hi", "intent": 0}, {"text": "hm", "intent": -1}], ["greet: hi", "None: hm"]),
        ([{"text": "hi", "intent": [1, 0], "audio": {"bytes": b"\0"}}], ["go+greet: hi"]),
        (
            [{"utt": "to Rome", "annot_utt": "to [city : Rome]", "intent": 1}],
            ["go: to [Rome](city)"],
        ),
        ([{"text": "to Rome", "slots": "O B-city", "intent": "go"}], ["go: to [Rome](city)"]),
    ],
)
def test_parquet_labels_get_their_names(files, shown, rows, expected):
    data = files.read("data.parquet", parquet(rows, FEATURES))
    assert (data.format, shown(data), data.notices) == ("parquet", expected, [])


def test_an_empty_cell_of_a_parquet_file(files, shown, noticed):
    rows = [{"text": None, "label": 1.0}, {"text": "hi", "label": float("nan")}]
    data = files.read("data.parquet", parquet([*rows, {"text": "yo", "label": 2.0}]))
    assert (shown(data), noticed(data)) == (["None: hi", "2: yo"], [("skipped", 1)])


def test_bad_parquet_is_named(files, monkeypatch):
    content = parquet([ROW | {"intent": 7}], FEATURES)
    assert files.error("a.parquet", content) == "a.parquet:1: the 'intent' 7 has no name."
    assert "a.parquet: cannot read it as Parquet" in files.error("a.parquet", content[:-9])
    monkeypatch.setattr("framevec.formats.document.MAX_UNPACKED_BYTES", 100_000)
    assert "unpacks to more" in files.error("a.parquet", parquet([{"text": "a" * 999}] * 999))


def test_a_data_set_saved_to_disk(files, shown):
    rows = table([ROW], FEATURES)
    with pa.ipc.new_stream(files.folder / "data-00000-of-00001.arrow", rows.schema) as writer:
        writer.write_table(rows)
    data = files.read_folder({"dataset_info.json": {"features": FEATURES}, "state.json": {"a": 1}})
    assert shown(data) == ["go: to [Rome](city)"]
    assert {notice.kind for notice in data.notices} == {"ignored"}


@pytest.mark.parametrize(
    ("name", "content", "intent"),
    [("dataset_info.json", {"features": FEATURES}, "go"), ("label.json", {"B-city": 1, "O": 0}, 1)],
)
def test_names_from_a_file_beside_the_json(files, shown, name, content, intent):
    assert "Tags that are numbers need their names" in files.error("a.jsonl", json.dumps(ROW))
    assert shown(files.read_folder({name: content})) == [f"{intent}: to [Rome](city)"]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"tags": ["O", "B-city", "I-city"], "label": "go"}, "go: to [New York](city)"),
        ({"labels": ["O", "B", "I"]}, "None: to [New York](slot)"),
        ({"Tags": ["O", "city", "city"]}, "None: to [New York](city)"),
        ({"text": "to  New York!", "labels": ["O", "B-a", "B-a"]}, "None: to  [New](a) [York](a)!"),
        ({"pos_tags": ["A", "B", "B"], "ner_tags": ["O", "O", "O"]}, "None: to New York"),
    ],
)
def test_tokens_and_tags(files, shown, row, expected):
    data = files.read_lines({"tokens": ["to", "New", "York"]} | row)
    assert (data.format, shown(data), data.notices) == ("tokens-tags", [expected], [])


@pytest.mark.parametrize(
    "content",
    [
        {"text": ["hi", "leave"], "label": ["greet", "go"]},
        {"text": {"0": "hi", "1": "leave"}, "label": {"0": "greet", "1": "go"}},
        {"data": [{"text": "hi", "label": "greet"}, {"text": "leave", "label": "go"}], "v": 1},
        {"train": [{"text": "hi", "label": "greet"}], "test": [{"text": "leave", "label": "go"}]},
        {
            "features": [{"name": "intent", "type": FEATURES["intent"]}],
            "rows": [{"row": {"text": "hi", "intent": 0}}, {"row": {"text": "leave", "intent": 1}}],
        },
    ],
)
def test_a_table_inside_a_json_object(files, shown, content):
    data = files.read("a.json", content)
    assert (data.format, shown(data)) == ("json-table", ["greet: hi", "go: leave"])
    assert data[1].split == ("test" if "test" in content else None)


def test_a_flag_for_each_class_is_not_taken_for_labels(files):
    assert "not a 0 or 1" in files.error("a.json", [{"text": "hi", "labels": [0, 1, 0]}])


def test_fasttext(files, shown, noticed):
    lines = (
        "__label__b __label__a hi there\n\n__label__a\thi\nlast __label__a\n"
        '__label__2 , so , good\n"__label__a yes, ""no"""\nbare\n'
    )
    data = files.read("cooking.txt", lines)
    assert (data.format, noticed(data)) == ("fasttext", [("warning", 7)])
    assert shown(data) == [
        *("a+b: hi there", "a: hi", "a: last", "2: so , good"),
        *('a: yes, "no"', "None: bare"),
    ]


def test_a_list_of_intents_and_slots_by_name(files, shown):
    slots = {"date": {"text": "today", "span": [4, 9], "value": {"day": 1}}}
    rows = [{"text": "pay today", "intents": ["when", "pay"], "slots": slots}, {"text": "hm"}]
    assert shown(files.read("fold0.json", rows)) == ["pay+when: pay [today](date)", "None: hm"]


def test_multidogo(files, shown, noticed):
    data = files.read(
        "dev.tsv",
        "conversationId\tutterance\tslot-labels\tintent\n"
        '1\tto new york\tO city city\tgo<div>book\n1\t"a \n rome"\tO O city\tgo\n1\tcut\n',
    )
    assert (data.format, noticed(data)) == ("multidogo", [("skipped", 5)])
    assert shown(data) == ["book+go: to [new york](city)", "go: a \n [rome](city)"]


def test_restaurants8k_and_our_json_lines_keep_what_the_bot_asked_for(files, shown):
    turn = {
        "userInput": {"text": "5 of us"},
        "context": {"requestedSlots": ["people"]},
        "labels": [{"slot": "people", "valueSpan": {"endIndex": 1}}],
    }
    data = files.read("train.json", [turn])
    assert (shown(data), data[0].expect) == (["None: [5](people) of us"], ("people",))
    again = files.read_lines(data[0].to_json(), {"text": "Rome", "expect": "city:to"})
    assert [example.expect for example in again] == [("people",), ("city:to",)]
    assert again.notices == read(files.folder / "train.json").notices == []

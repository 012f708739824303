"""Details that a format's own documentation lays down."""

import pytest

from framevec.runtime.intents import means_out_of_scope

THUMB = "👍🏽"  # One grapheme: 2 code points, 4 UTF-16 units, 8 bytes.


def clu_project(index_type, offset):
    entities = [{"category": "city", "offset": offset, "length": 4}]
    utterance = {"text": f"{THUMB} Rome or not", "intent": "go", "entities": entities}
    return {"stringIndexType": index_type, "assets": {"utterances": [utterance]}}


@pytest.mark.parametrize(
    ("index_type", "offset"),
    [
        ("TextElements_v8", 2),
        ("UnicodeCodePoint", 3),
        ("Utf32CodeUnit", 3),
        ("Utf16CodeUnit", 5),
        ("Utf8CodeUnit", 9),
    ],
)
def test_clu_counts_in_its_string_index_type(files, index_type, offset):
    assert files.read("a.json", clu_project(index_type, offset))[0].slots[0].value == "Rome"


def test_clu_refuses_an_unknown_string_index_type(files):
    assert "stringIndexType 'Words'" in files.error("a.json", clu_project("Words", 1))


def json_min(task, text, annotation, **controls):
    data = {"text": text, "topic": "input"}
    rest = {"annotator": 1, "annotation_id": annotation, "created_at": "2024", "lead_time": 1.5}
    return data | {"id": task} | controls | rest


def test_json_min_finds_the_intent_under_any_control_name(files, shown):
    rows = [
        json_min(1, "skip", 1),
        json_min(2, "hi", 2, purpose="greet"),
        json_min(3, "hi, go", 3, purpose={"choices": ["greet", "go"]}),
    ]
    data = files.read("a.json", rows)
    assert (shown(data), data.notices) == (["None: skip", "greet: hi", "go+greet: hi, go"], [])
    assert files.read("a.json", rows, intent_column="topic").intents == ["input"]


def test_json_min_reads_a_task_once_whoever_annotated_it(files, shown):
    rows = [json_min(1, "hi", 1, intent="greet"), json_min(1, "hi", 2, intent="bye")]
    data = files.read("a.json", rows)
    assert shown(data) == ["greet: hi"]
    assert ["of 2 annotations" in notice.reason for notice in data.notices] == [True]


def test_several_labels_are_one_intent_in_any_order(files):
    for key, rest in (("accept", {"answer": "accept"}), ("cats", {})):
        rows = ({"text": "a", key: labels} | rest for labels in (["x", "y"], ["y", "x"]))
        assert files.read_lines(*rows).intents == ["x+y"]


def test_prodigy_names_a_numbered_option_by_its_text(files):
    options = [{"id": 0, "text": "greet"}, {"id": "BYE", "text": "Says goodbye"}]
    task = {"text": "a", "options": options, "answer": "accept"}
    data = files.read_lines(task | {"accept": [0]}, task | {"accept": ["BYE"]})
    assert [example.intent for example in data] == ["greet", "BYE"]


def test_dialogflow_skips_ignored_intents_and_refuses_fallback_phrases(files):
    headers = {
        "go": {"priority": 500000},
        "old": {"priority": -1},
        "Huh": {"fallbackIntent": True},
        "Default Fallback Intent": {"fallbackIntent": True},
    }
    for name, header in headers.items():
        files.put(f"intents/{name}.json", {"name": name} | header)
        files.put(f"intents/{name}_usersays_en.json", [{"data": [{"text": name}]}])
    data = files.read_folder({})
    refused = {example.text: means_out_of_scope(example.intent) for example in data}
    assert refused == {"go": False, "Huh": True, "Default Fallback Intent": True}
    assert sorted(notice.kind for notice in data.notices) == ["skipped", "warning"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("1996 CD I-NP O\n", ["1996"]),
        (
            "Rome NNP I-NP B-LOC\n\n1 CD I-NP O\n\n1996 CD I-NP O\n2 CD I-NP O\n",
            ["Rome", "1", "1996 2"],
        ),
        ("1 in O\n2 1996 B-year\n\n1 yes O\n", ["in 1996", "yes"]),
    ],
)
def test_conll_tells_a_number_from_a_column_of_indexes(files, content, texts):
    assert [example.text for example in files.read("a.conll", content)] == texts

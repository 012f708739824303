"""JSON Lines: our own, MASSIVE's and those of the labelling tools."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from framevec.formats.syntax.json import JsonFile
from framevec.formats.syntax.offsets import CountedText

ROME = {"text": "to Rome", "intent": "go", "slots": [{"name": "city", "start": 3, "end": 7}]}
LINE = json.dumps(ROME)


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (f"{LINE}\n{LINE}", [1, 2]),
        (f"\ufeff\r\n{LINE}\r\n  \r\n{LINE}\r\n", [2, 4]),
        (f"{LINE}\n{LINE}".replace("text", "Text").replace("start", "START"), [1, 2]),
        (LINE.replace("3", "3.0") + "\n" + LINE.replace("7", '"7"'), [1, 2]),
        (f"{LINE}\n{LINE}".replace('"slots"', '"tags": ["new"], "slots"'), [1, 2]),
        (f"[\n{LINE},\n\n{LINE}]", [2, 4]),
        (f"[{LINE}, {LINE}]", [1, 2]),
    ],
)
def test_our_records_however_they_are_saved(files, shown, content, lines):
    data = files.read("data", content)
    assert shown(data) == ["go: to [Rome](city)"] * 2
    assert (data.format, [example.source.line for example in data]) == ("jsonl", lines)


def test_a_lone_record_knows_its_line(files):
    assert files.read("a.jsonl", f"\n\n{LINE}\n")[0].source.line == 3


def test_keys_can_be_named(files, shown):
    record = {"said": "hi", "meant": 3}
    assert shown(files.read_lines(record, text_column="said", intent_column="meant")) == ["3: hi"]
    assert "it has ['said', 'meant']" in files.error("a.jsonl", record)


def test_what_looks_wrong_is_reported_and_the_utterance_kept(files, shown, noticed):
    outside = LINE.replace("7", "8")
    repeated = '{"text": "hi", "intent": "a", "intent": "b"}'
    data = files.read("a.jsonl", f'{outside}\n{{"text": " "}}\n{repeated}')
    assert shown(data) == ["go: to Rome", "b: hi"]
    assert noticed(data) == [("warning", 1), ("skipped", 2), ("warning", 3)]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"text": "hi"', "broken JSON at column 14"),
        ("oops", "broken JSON at column 1"),
        ('{"text": 5}', "'text' should be text, not a whole number"),
        ('{"intent": "a"}', "there is no key 'text'"),
        (LINE.replace("3", "true"), "'start' should be a whole number, not true or false"),
        ('{"text": "a", "slots": {"a": "b"}}', "'slots' should be a list, not an object"),
        ('{"text": "\\ud83d"}', "\\ud83d is half of a character"),
        ('{"text": ' + "[" * 100_000, "the JSON is nested too deeply"),
        ('{"text": ' + "1" * 5000 + "}", "the JSON holds a number that is too long"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_named(files, second, message):
    assert files.error("a.txt", f"{LINE}\n{second}\n").startswith(f"a.txt:2: {message}")


def test_massive(files, shown, noticed):
    data = files.read_lines(
        {"utt": "um 5 : 30", "annot_utt": "um [time : 5 : 30]", "intent": "a", "partition": "test"},
        {
            "utt": "今天的天气",
            "annot_utt": "[date : 今天] 的天气",
            "intent": "b",
            "locale": "zh-CN",
        },
        {"utt": "one", "annot_utt": "[n : two]", "intent": "c"},
    )
    assert shown(data) == ["a: um [5 : 30](time)", "b: [今天](date)的天气", "c: one"]
    assert (data.format, data[0].split, data[1].language) == ("massive", "test", "zh-CN")
    assert noticed(data) == [("warning", 3)]


def test_label_studio(files, shown):
    result = [
        {"from_name": "mood", "value": {"choices": ["glad"]}},
        {"from_name": "intent", "value": {"choices": ["go"]}},
        {"value": {"start": 6, "end": 10, "text": "Rome", "labels": ["city"]}},
    ]
    tasks = [
        {"data": {"text": "😀 to Rome ok", "intent": "input"}, "annotations": [{"result": result}]},
        {"data": {"text": "gone"}, "annotations": [{"result": [], "was_cancelled": True}]},
        {"data": {"body": "bare"}, "annotations": [{"result": []}]},
    ]
    data = files.read("export.json", tasks)
    assert (data.format, shown(data)) == (
        "label-studio",
        ["go: 😀 to [Rome](city) ok", "None: bare"],
    )
    assert [notice.kind for notice in data.notices] == ["warning", "skipped"]


def test_label_studio_json_min(files, shown):
    label = [{"start": 3, "end": 7, "text": "Rome", "labels": ["city"]}]
    task = {"text": "to Rome", "intent": "go", "label": label, "annotation_id": 1}
    assert shown(files.read("export.json", [task])) == ["go: to [Rome](city)"]


@pytest.mark.parametrize(
    "labels",
    [
        {"cats": ["go"], "entities": [[3, 7, "city"]]},
        {"label": ["go"], "entities": [{"start_offset": 3, "end_offset": 7, "label": "city"}]},
        {"annotations": [{"label": "go"}, {"start_offset": 3, "end_offset": 7, "label": "city"}]},
        {"cats": ["go"], "label": [[3, 7, "city"]]},
    ],
)
def test_doccano(files, shown, labels):
    data = files.read_lines({"text": "to Rome"} | labels)
    assert (data.format, shown(data)) == ("doccano", ["go: to [Rome](city)"])


def test_offsets_after_an_emoji_are_doubted_unless_only_one_reading_fits(files, noticed):
    data = files.read_lines(
        {"text": "😀 Rome", "label": [[3, 7, "city"]]},
        {"text": "😀 Rome", "label": [[2, 6, "city"]]},
    )
    assert [example.slots[0].value for example in data] == ["Rome", "Rome"]
    assert noticed(data) == [("warning", 2)]


def test_prodigy_reads_only_what_was_accepted(files, shown, noticed):
    data = files.read_lines(
        {"text": "Rome", "answer": "accept", "spans": [{"start": 0, "end": 4, "label": "city"}]},
        {"text": "no", "answer": "reject", "label": "go"},
        {"text": "hi", "answer": "accept", "accept": ["greet"]},
    )
    assert (data.format, shown(data)) == ("prodigy", ["None: [Rome](city)", "greet: hi"])
    assert noticed(data) == [("skipped", 2)]


@given(st.lists(st.text("a 😀é𝔘"), min_size=3, max_size=3))
def test_utf16_offsets_cover_the_same_characters(parts):
    before, words, _ = parts
    start, length = (len(part.encode("utf-16-le")) // 2 for part in (before, words))
    assert CountedText("".join(parts)).extent(start, start + length) == (
        len(before),
        len(before + words),
    )


TRICKY = st.text('{}[],:"\\\n 0', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers() | TRICKY,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, min_size=1, max_size=4))
def test_each_object_knows_its_line(fillers):
    text = json.dumps([{"filler": filler} for filler in fillers], indent=1)
    opening = [number for number, line in enumerate(text.split("\n"), 1) if line == " {"]
    assert [record.source.line for record in JsonFile("a", text).records()] == opening

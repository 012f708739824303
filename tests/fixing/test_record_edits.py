import json

import pytest

from framevec import Span


def test_json_lines_change_only_in_the_value(project):
    text = '{"id":1.10,"Utterance":"caf\\u00e9","label" : "a","more":{"label":"a"}}\r\n\r\n'
    last = '{"Utterance":"tea","label":"a"}'
    project.write("data.jsonl", f"\ufeff{text}{last}")
    project.relabel(0, "b")
    assert project.fixed() == "\ufeff" + text.replace(': "a"', ': "b"') + last


def test_a_numbered_intent_stays_a_number(project):
    project.write("data.jsonl", '{"text": "one", "label": 1}\n')
    project.relabel(0, "2")
    assert project.fixed() == '{"text": "one", "label": 2}\n'


def test_spans_that_the_audit_did_not_see_stay_as_written(project):
    inner = '{"entity":"city","start":3,"end":7,"by":"import"}'
    outer = '{"entity":"trip","start":0,"end":7}'
    project.write("data.jsonl", f'{{"text":"to Rome","intent":"a","entities":[{outer},{inner}]}}\n')
    project.respan(0, route="to Rome")
    text = project.fixed()
    assert inner in text
    assert [span["entity"] for span in json.loads(text)["entities"]] == ["route", "city"]


def test_a_json_array_is_refused(project):
    project.write("data.json", '[\n{"text": "a", "intent": "x"},\n{"text": "b", "intent": "x"}\n]')
    project.delete(0)
    assert "one object on each line" in project.refusal()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
def test_a_table_changes_only_in_the_cell(project, separator):
    rows = [
        ["id", "text", "intent", "note"],
        ["01", '"say ""hi""\r\nagain"', '"a"', '"x\ny"'],
        ["02", '"plain"', "a"],
        ["03", '"gone\r\nnow"', "a", ""],
    ]

    def table():
        return "\ufeff" + "".join(separator.join(row) + "\r\n" for row in rows)

    project.write("data.csv", table())
    project.relabel(0, "b")
    project.relabel(1, "=SUM(A1)")
    project.delete(2)
    rows[1][2], rows[2][2] = '"b"', "'=SUM(A1)"
    del rows[3]
    assert project.fixed() == table()


def test_tsv_with_no_quoting_gets_none(project):
    project.write("data.tsv", 'text\tintent\n"Rome" please\ta\nother\ta\n')
    project.respan(0, city="Rome")
    assert project.fixed() == 'text\tintent\n"[Rome](city)" please\ta\nother\ta\n'


def test_spans_go_where_the_row_has_them(project):
    listed = '"[{""name"": ""x"", ""start"": 0, ""end"": 2}]"'
    project.write("data.csv", f"text,intent,slots\nto [Rome](x),a,\nto Oslo,a,{listed}\n")
    project.respan(0, city="Rome")
    project.respan(1)
    assert project.fixed() == 'text,intent,slots\nto [Rome](city),a,\nto Oslo,a,"[]"\n'


def test_a_column_of_tags_takes_a_new_intent_but_no_new_spans(project):
    project.write("data.csv", "text,intent,tags\nto Rome,a,O B-x\nto Oslo,a,O B-x\n")
    project.relabel(0, "b")
    project.respan(1, city="Oslo")
    (refusal,) = project.fix().refusals
    assert "data.csv:3: its spans are neither" in refusal.reason
    assert project.text == "text,intent,tags\nto Rome,b,O B-x\nto Oslo,a,O B-x\n"


def test_columns_are_chosen_as_in_the_audit(project):
    columns = {"text_column": "2", "intent_column": "1"}
    project.write("data.csv", "a,hello\na,goodbye\n", **columns)
    project.relabel(0, "b")
    assert "--text-column" in project.refusal()
    assert project.fixed(**columns) == "b,hello\na,goodbye\n"


@pytest.mark.parametrize(
    ("name", "before", "added"),
    [
        ("data.csv", "id;label;query\n1;a;hi", "\n;fly;to [Bern](city)"),
        (
            "data.jsonl",
            '{"query": "hi", "label": "a"}\n',
            '{"query": "to Bern", "label": "fly", '
            '"slots": [{"name": "city", "value": "Bern", "start": 3, "end": 7}]}\n',
        ),
    ],
)
def test_a_label_is_added_under_the_names_that_the_file_uses(project, name, before, added):
    project.write(name, before)
    project.label("to Bern", "fly", Span("city", start=3, end=7))
    assert project.fixed(into=name) == before + added


def test_a_row_after_a_byte_order_mark_that_cat_left(project):
    project.write("data.csv", "text,intent\none,a\n\ufefftwo,a\n")
    project.relabel(1, "b")
    assert project.fixed() == "text,intent\none,a\ntwo,b\n"

import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import framevec
from framevec import DataError
from framevec.formats import streams
from framevec.formats.logs.opening import open_log

cells = st.text(st.sampled_from('ab ,;\t|"\n\u2028é😀'), max_size=8)
quick = settings(max_examples=60)


def rows_of(name, content, text_column=None):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        return list(open_log(path, text_column).rows())


@quick
@given(st.lists(st.tuples(cells, cells)), st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]))
def test_any_table_reads_back_with_its_line_numbers(pairs, separator, ending):
    # In TSV, such a cell is also two unquoted rows with stray quotes, and is read as those.
    assume(separator != "\t" or not any("\t" in c and "\n" in c for pair in pairs for c in pair))
    content, expected = io.StringIO(), []
    writer = csv.writer(content, delimiter=separator, lineterminator=ending)
    writer.writerow(["id", "text", "note"])
    for number, (text, note) in enumerate(pairs):
        fields = {"id": str(number), "text": text, "note": note}
        expected.append((content.getvalue().count("\n") + 1, text, fields, None))
        writer.writerow(fields.values())
    rows = rows_of("log.csv", content.getvalue().encode("utf-8-sig"))
    assert [(row.source.line, row.text, row.fields, row.error) for row in rows] == expected


@quick
@given(st.lists(st.text('ab,"', min_size=1).map(lambda cell: f"x{cell}"), max_size=8))
def test_no_line_of_a_broken_table_is_lost(broken):
    lines = [f"{number},{cell.removeprefix('x')}" for number, cell in enumerate(broken)]
    rows = rows_of("log.csv", "\n".join(["id,text", *lines]).encode())
    spans = [(row.rest or "".join(row.fields.values())).count("\n") + 1 for row in rows]
    assert sum(spans) == len(lines)
    assert [row.source.line for row in rows] == [2 + sum(spans[:at]) for at in range(len(rows))]


@quick
@given(st.lists(st.binary(max_size=6).map(lambda line: b"x" + line.translate(None, b"\r\n"))))
def test_any_bytes_give_a_row_for_each_line(lines):
    rows = rows_of("log.txt", b"\n".join(lines))
    assert [row.text for row in rows] == [line.decode(errors="backslashreplace") for line in lines]
    assert [not row.error for row in rows] == [
        row.text.encode() == line and b"\0" not in line
        for row, line in zip(rows, lines, strict=True)
    ]


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("app.log", '{"level": 1, "message": "a"}\n\n{"message": "b"}', None),
        ("log.json", '{"text": "a"}\n{"text": "b"}\n', None),
        ("log.json", '[\n{"text": "a"},\n{"text": "b"}\n]', None),
        ("log.jsonl", '{"said": "a"}\r\n{"said": "b"}', "Said"),
        ("LOG.CSV", 'id, Text\n1, "a"\n,\nid, Text\n2, b', None),
        ("log.csv", "7,a\n8,b", "2"),
        ("log.txt", "text|intent\n[a](slot)|x\nb|y", None),
        ("log.tsv", 'text\tnote\na\t"six" inches\nb\t"', None),
        ("log.csv", "id,text\n1,a\n\ufefftext,id\nb,2", None),
        ("log.csv", "text,intent\na,x\nIntent,n,Query\ny,2,b", None),
        ("log", "a\rb\r", None),
    ],
)
def test_the_content_decides(name, content, column):
    assert [row.text for row in rows_of(name, content.encode(), column)] == ["a", "b"]


def test_a_bot_s_export_is_not_taken_for_a_log(tmp_path):
    examples = [{"text": "a", "intent": "x"}, {"text": "b", "intent": "y"}]
    export = {"rasa_nlu_data": {"common_examples": examples}}
    (path := tmp_path / "bot.json").write_text(json.dumps(export))
    assert [row.text for row in open_log(path).rows()] == [e.text for e in framevec.read(path)]


def test_a_json_array_keeps_its_other_keys():
    rows = rows_of("log.json", b'[{"text": "a", "n": 1}, {"text": "b"}]')
    assert [row.fields for row in rows] == [{"text": "a", "n": 1}, {"text": "b"}]


def test_repeated_and_empty_column_names_keep_their_cells():
    [row] = rows_of("log.csv", b"text,,text,n\na,b,c")
    assert row.fields == {"text": "a", "column_2": "b", "text_3": "c", "n": ""}


def test_a_line_past_the_limit_is_cut_and_the_next_is_whole(monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_CHARACTERS", 5)
    rows = rows_of("log.txt", b"12345\n" + b"x" * 20 + b"\nnext")
    assert [(row.source.line, bool(row.error)) for row in rows] == [
        (1, False),
        (2, True),
        (3, False),
    ]
    assert rows[2].text == "next"


def test_json_lines_with_no_text_are_not_read_as_text():
    with pytest.raises(DataError, match=r"app.log:1: there is no key 'text' among \['a'\]"):
        rows_of("app.log", b'{"a": "hi"}\n{"a": "ho"}')

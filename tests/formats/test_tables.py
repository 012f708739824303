import io

import openpyxl
import pytest

CSV = 'text,intent\n"to [Rome](city), please",go\nNA,None\n'
EXAMPLES = ["go: to [Rome](city), please", "None: NA"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        "text;intent\nto [Rome](city), please;go\nNA;None",
        "text\tintent\nto [Rome](city), please\tgo\nNA\tNone\n",
        "sep=;\nUtterances;\n;\n" + CSV.replace('",', '";').replace("t,", "t;").replace("A,", "A;"),
        "Exported today, by us\n\n" + CSV.replace("\nNA", "\n,\n\nNA"),
        CSV.replace("text,intent", " User_Utterance ,Intent Name"),
        'id, label, sentence\n1, go, "to [Rome](city), please"\n2, None, NA\n',
        CSV.replace("\n", ",,\n"),
        CSV + "text,intent\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(files, shown, content):
    data = files.read("data.csv", content)
    assert (data.format, shown(data), data[1].intent) == ("csv", EXAMPLES, "None")


def test_a_row_keeps_the_line_where_it_starts(files):
    data = files.read("data.txt", 'text,intent,lang,split\n\n"a\nb",x,de,Test\nc,y\n')
    assert [(each.text, each.source.line, each.language, each.split) for each in data] == [
        ("a\nb", 3, "de", "test"),
        ("c", 5, None, None),
    ]


def test_columns_can_be_chosen_by_name_or_number(files, shown):
    options = {"text_column": "Frage", "intent_column": "thema"}
    assert shown(files.read("a.csv", "Thema;Frage\ngo;los\n", **options)) == ["go: los"]
    options = {"text_column": "2", "intent_column": "1"}
    assert shown(files.read("a.csv", "go,los\nhi,hallo\n", **options)) == ["go: los", "hi: hallo"]
    assert shown(files.read("a.csv", "intent,text\ngo,los\n", **options)) == ["go: los"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("los,go\nhallo,hi\n", {}, "a.csv:1: no column is named text"),
        (CSV, {"text_column": "said"}, "a.csv:1: no column is named 'said'"),
        (CSV, {"intent_column": "meant"}, "a.csv:1: no column is named 'meant'"),
        (CSV + '"open,a\nb,c\n', {}, "a.csv:4: broken CSV"),
    ],
)
def test_an_unclear_table_is_refused(files, content, options, message):
    assert files.error("a.csv", content, **options).startswith(message)


def test_doubtful_rows_and_columns_are_reported(files, shown, noticed):
    data = files.read("a.csv", "query,message,intent\na,,x\nb,c,,x\n,,x\n[d](,,\n")
    assert shown(data) == ["x: a", "None: [d]("]
    assert noticed(data) == [
        ("warning", 1),
        ("skipped", 3),
        ("skipped", 4),
        ("warning", 5),
        ("warning", 5),
    ]


def test_an_unknown_intent_column_is_pointed_out(files):
    (notice,) = files.read("a.csv", "text,thema\nlos,go\n").notices
    assert "['thema']; see --intent-column" in notice.reason


def test_quotes_in_an_unquoted_tsv_are_text(files):
    assert files.read("a.tsv", 'text\tintent\n"Help" by them\tplay\n')[0].text == '"Help" by them'


def test_a_label_column_of_tags_takes_the_intent_from_the_file_name(files, shown):
    data = files.read("weather.csv", "question,label\n서울 내일 아침 날씨,S-CITY B-DATE E-DATE O\n")
    assert shown(data) == ["weather: [서울](CITY) [내일 아침](DATE) 날씨"]


def test_a_workbook_reads_like_a_table(files, shown):
    rows = [["Our bot"], [], ["INTENT", "Text"], ["go", "to [Rome](city), please", "a note"], []]
    data = files.read("book.bin", workbook(one=[*rows, ["None", "NA"], [1.0, 911], [True, "'=a"]]))
    assert (data.format, shown(data)) == ("xlsx", [*EXAMPLES, "1: 911", "TRUE: =a"])
    assert [example.source.line for example in data] == [4, 6, 7, 8]


def test_every_sheet_is_read_or_reported(files):
    rows = [["text", "intent"], ["hi", "greet"]]
    data = files.read("a.xlsx", workbook(Train=rows, Test=rows, notes=[["read me"]], hidden=rows))
    assert [example.split for example in data] == ["train", "test"]
    assert data[1].source.file.endswith("a.xlsx[Test]")
    sheets = [notice.source.file.split("[")[-1] for notice in data.notices]
    assert sheets == ["notes]", "hidden]", "Test]"]


def test_an_error_cell_is_not_an_utterance(files, noticed):
    data = files.read("a.xlsx", workbook(one=[["text", "intent"], ["#NAME?", "a"], ["hi", "a"]]))
    assert (len(data), noticed(data)) == (1, [("warning", 2), ("skipped", 2)])


def test_a_bad_workbook_is_refused(files, monkeypatch):
    content = workbook(one=[["a", "b"], ["c", "d"]])
    assert "no column is named text" in files.error("a.xlsx", content)
    assert "damaged" in files.error("a.xlsx", content[:-40])
    assert "damaged" in files.error("a.xlsx", content.replace(b"Content_Types", b"Content_Typos"))
    monkeypatch.setattr("framevec.formats.importers.workbook.MAX_CELLS", 3)
    assert "3 cells" in files.error("a.xlsx", content)


def test_stray_quotes_in_a_tsv_do_not_swallow_rows(files):
    texts = ['"big pizza', "hello", 'make it 12"', "bye"]
    data = files.read("a.tsv", "text\tintent\n" + "".join(f"{text}\ta\n" for text in texts))
    assert [example.text for example in data] == texts
    assert len(files.read("c.tsv", 'text\tintent\n"big\t\n12"\ta\n')) == 2
    assert files.read("b.tsv", 'text\tintent\n"two\nlines"\ta\n')[0].text == "two\nlines"


def test_a_csv_cell_that_seems_to_hold_rows_is_pointed_out(files, noticed):
    data = files.read("a.csv", 'text,intent\n"big pizza,a\nhello,b\n12",c\n')
    assert noticed(data) == [("warning", 2)]
    assert not files.read("b.csv", 'text,intent\n"Hi, you.\nA pizza",a\n').notices


@pytest.mark.parametrize(
    "second",
    [
        "text,intent\nbye,leave\n",
        '"text","intent"\nbye,leave\n',
        "Label,Utterance\nleave,bye\n",
        "id,intent,text\n1,leave,bye\n",
        "bye,leave\n",
    ],
)
def test_tables_joined_by_cat_read_as_one(files, shown, second):
    data = files.read("a.csv", f"\ufefftext,intent\nhi,greet\n\ufeff{second}")
    assert shown(data) == ["greet: hi", "leave: bye"]

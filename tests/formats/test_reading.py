"""Paths, folders, packing and encodings: what all formats share."""

import gc
import gzip
import io
import zipfile

import pytest

from framevec.data import DataError
from framevec.formats import read

CSV = "text,intent\nhi,greet\ncafé,order\n"
NLU = "nlu:\n- intent: greet\n  examples: |\n    - hi\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def test_paths_come_in_any_form(files):
    table, nlu = files.put("a.csv", CSV), files.put("b.yml", NLU)
    data = read(table, str(nlu))
    assert (data.format, len(data)) == ("csv+rasa-yaml", 3)
    assert read([str(table), nlu]) == data


def test_a_project_folder_needs_no_flags(files):
    data = files.read_folder(
        {
            "data/nlu.yml": NLU,
            "data/stories.yml": "stories:\n- story: a\n  steps:\n  - intent: greet\n",
            "data/stories.md": "## happy\n* greet\n  - utter_greet\n",
            "domain.yml": "intents:\n- greet\n",
            "endpoints.yml": "# none\n",
            "README.md": NLU,
            "docs/guide.md": f"Like so:\n```\n{NLU}```\n",
            "LICENSE": "MIT",
            "models/one.tar.gz": b"\xff",
            ".rasa/cache.json": "{",
        }
    )
    assert len(data) == 1
    assert [notice.kind for notice in data.notices] == ["ignored"] * 7


def test_a_model_inside_a_project_is_not_read_as_its_data(files, bot):
    nlu = files.put("nlu.yml", NLU)
    bot.save(files.folder / "bot")
    for data in read(files.folder), read(nlu, files.folder / "bot"):
        assert (len(data), data.notices) == (1, [])


def test_a_file_that_might_be_data_is_never_passed_over_quietly(files):
    data = files.read_folder({"a.csv": CSV, "b.json": {"odd": 1}, "c.txt": "hi\n", "d.yml": "a: 1"})
    assert [notice.kind for notice in data.notices] == ["skipped"] * 3
    with pytest.raises(DataError, match=r"e\.json:1: broken JSON"):
        files.read_folder({"e.json": '{"text": '})


def test_a_linked_folder_is_read_once(files):
    files.put("data/a.csv", CSV)
    (files.folder / "data/loop").symlink_to(files.folder)
    assert len(read(files.folder)) == 2


def test_plain_text_is_unlabelled_lines(files):
    data = files.read("chat.log", "[12:00] hi, you\n\nto [a](b)\n")
    assert [(each.text, each.intent, each.source.line) for each in data] == [
        ("[12:00] hi, you", None, 1),
        ("to [a](b)", None, 3),
    ]
    assert read(files.folder) == data


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", 'A title\n{"text": "a"}\n{"text": "b"}\n', "a.txt: the format is not known"),
        ("a.txt", "nul:\n  - hi\n  - ho\n", "a.txt: the format is not known"),
        ("a.txt", "<?xml version='1.0'?>\n<a/>", "a.txt: the format is not known"),
        ("a.txt", "hi\tgreet\nbye\tleave\n", "a.txt:1: no column is named text"),
        ("a.lu", "# greet\nhi\n", "a.lu: this looks like LUIS .lu data"),
        ("a.json", "hello", "a.json:1: broken JSON"),
        ("a.json", "[1, 2]", "a.json: the format"),
        ("a.csv", "\n", "There are no examples in a.csv. a.csv: the file is empty"),
        ("a.csv", "text,intent\n", "There are no examples in a.csv"),
        (
            "a.yml",
            "stories: []\n",
            "There are no examples in a.yml. a.yml: this YAML has no 'nlu:'",
        ),
    ],
)
def test_what_is_not_understood_is_refused(files, name, content, message):
    assert files.error(name, content).startswith(message)
    assert gc.isenabled()


def test_a_missing_file(tmp_path):
    with pytest.raises(DataError, match=r"gone\.csv: cannot read it: No such file"):
        read(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("encoding", "start", "cause"),
    [
        ("cp1252", "a.csv:3: byte 0xE9 at offset 24", "Windows code page"),
        ("utf-16", "a.csv:1: byte 0xFF at offset 0", "is in UTF-16"),
        ("utf-16-le", "a.csv:3: byte 0xE9", "UTF-16"),
    ],
)
def test_other_encodings_are_named(files, encoding, start, cause):
    message = files.error("a.csv", CSV.encode(encoding))
    assert message.startswith(start)
    assert cause in message


def test_utf16_that_happens_to_decode_is_refused(files):
    assert "a.yml:1: byte 0x00" in files.error("a.yml", NLU.encode("utf-16-le"))


def test_gzip_and_zip(files, shown):
    packed = gzip.compress(CSV.encode())
    assert shown(files.read("a.csv.gz", packed)) == ["greet: hi", "order: café"]
    data = files.read("a.zip", zipped({"../a.csv": CSV, "b/c.csv.gz": packed, "d.zip": zipped({})}))
    assert data[-1].source.file.endswith("a.zip/b/c.csv.gz")
    assert [notice.reason for notice in data.notices] == ["a zip inside a zip is not opened"]
    assert len(data) == 4
    assert sorted(path.name for path in files.folder.iterdir()) == ["a.csv.gz", "a.zip"]


def test_damaged_packing_is_refused(files):
    assert "gzip file is damaged" in files.error("a.gz", gzip.compress(CSV.encode())[:-9])
    assert "zip is damaged" in files.error("a.zip", zipped({"a.csv": CSV})[:-9])
    assert "unusual method" in files.error("a.zip", zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2))


def test_unpacking_is_bounded(files, monkeypatch):
    monkeypatch.setattr("framevec.formats.document.MAX_UNPACKED_BYTES", 1000)
    half = "hello\n" * 100
    both = {name: gzip.compress(half.encode()) for name in ("a.txt.gz", "b.txt.gz")}
    for content in (gzip.compress(half.encode() * 2), zipped({"a": half, "b": half}), zipped(both)):
        assert "unpacks to more than" in files.error("packed", content)


def test_a_model_that_is_saved_among_the_data_is_not_read_as_data(bot, tmp_path):
    (tmp_path / "data.csv").write_text("text,intent\nhello,greet\n")
    bot.save(tmp_path / "model")
    assert [example.text for example in read(tmp_path)] == ["hello"]

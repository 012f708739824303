import json
from dataclasses import replace
from pathlib import Path

import pytest

import framevec
from framevec import DataError, Example
from framevec.data.renaming import Renaming
from framevec.tasks.renaming import rename

NLU = """version: "3.1"
nlu:
- intent: book  # The main one.
  examples: |
    - book a trip to [Rome]{"entity": "city", "role": "to"}
    - book [it](thing)

- intent: "book+greet"
  examples: |
    - hi, book [Oslo](city)
- intent: greet
  examples: |
    - hi
- lookup: city
  examples: |
    - Lima
"""


def test_an_intent_changes_only_its_headings(project):
    project.write("nlu.yml", NLU.replace("\n", "\r\n"))
    Path("stories.yml").write_text("stories:\n- story: one\n  steps:\n  - intent: book\n")
    dry = rename("book", "yes", ".", dry_run=True)
    assert (dry.examples, dry.is_merge, dry.mentions) == (3, False, ["stories.yml"])
    assert "+- intent: yes+greet" in dry.diffs["nlu.yml"] and "intent: book" in project.text
    dry.apply()
    expected = NLU.replace("intent: book", 'intent: "yes"').replace('"book+greet"', "yes+greet")
    assert project.text == expected.replace("\n", "\r\n")


def test_a_slot_keeps_its_roles_and_takes_its_lookup_along(project):
    project.write("nlu.yml", NLU)
    Path("lookups.yml").write_text("nlu:\n- regex: city\n  examples: |\n    - \\d+\n")
    rename("city", "place", ".", slot=True)
    assert project.text == NLU.replace("city", "place")
    assert list(framevec.read(".").dictionary.regexes) == ["place"]


def test_a_merge_reaches_every_format_and_keeps_other_keys(project):
    span = {"start": 3, "end": 7, "label": "city", "by": "Ana"}
    project.write(
        "a.jsonl", json.dumps({"id": 7, "text": "to Rome", "intent": "go", "spans": [span]})
    )
    Path("b.csv").write_text('text,intent\n"to [Oslo](city)",go\nfly,fly\n')
    before = project.text
    assert rename("go", "fly", ".").is_merge
    rename("city", "town", ["a.jsonl", "b.csv"], slot=True)
    assert project.text == before.replace('"go"', '"fly"').replace("city", "town")
    assert Path("b.csv").read_text() == 'text,intent\n"to [Oslo](town)",fly\nfly,fly\n'


@pytest.mark.parametrize("name", ["nlu.yml", "data.jsonl", "data.csv"])
def test_a_slot_is_renamed_where_it_is_expected_too(project, name):
    framevec.write([Example("there", "inform", expect=("city:to", "date", "city"))], name)
    rename("city", "place", name, slot=True)
    project.label("here", "inform")
    assert project.fix(into=name).refusals == []
    assert [each.expect for each in framevec.read(name)] == [("place:to", "date", "place"), ()]


def test_nothing_is_written_unless_all_of_it_can_be(project):
    project.write("a.csv", "text,intent\none,go\n")
    Path("b.md").write_text("## intent:go\n- two\n")
    with pytest.raises(DataError, match=r"b\.md: its format is rasa-m"):
        rename("go", "fly", ".")
    Path("b.md").unlink()
    Path("b.csv").write_text("text,intent\ntwo,go\n")
    dry = rename("go", "fly", ".", dry_run=True)
    Path("b.csv").write_text("text,intent\nsix,go\n")
    with pytest.raises(DataError, match="changed since the diff"):
        dry.apply()
    assert project.text == "text,intent\none,go\n"


def test_decisions_follow_a_rename(cli, project):
    project.write("data.csv", "text,intent\none,a\ntwo,a\nsix,b\n")
    project.decisions.dismiss(project.finding(0))
    project.relabel(1, "b")
    project.relabel(2, "a")
    project.label("ten", "a")
    assert cli("rename", "a", "c", "data.csv", "--yes").code == 0
    renamed = replace(project.finding(0), example=Example("one", "c"))
    assert project.decisions.dismissed() == {renamed.id}
    assert project.fixed(into="data.csv") == "text,intent\none,c\ntwo,b\nsix,c\nten,c\n"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["boko", "x", "nlu.yml"], 2, "Did you mean 'book'"),
        (["book", " ", "nlu.yml"], 2, "blank"),
        (["book", "x"], 2, "Give the data files"),
        (["book", "greet", "nlu.yml"], 1, "merges book into greet"),
    ],
)
def test_the_command_changes_nothing_by_mistake(cli, project, arguments, code, message):
    project.write("nlu.yml", NLU)
    run = cli("rename", *arguments)
    assert (run.code, project.text) == (code, NLU)
    assert message in run.err


@pytest.mark.parametrize(
    ("name", "renamed"), [("a#c", "b#c"), ("a+b", "b"), ("a++", "a++"), ("a/x", "a/x")]
)
def test_joined_intents(name, renamed):
    assert Renaming("a", "b").intent(name) == renamed


def test_a_model_and_its_baseline_follow_the_data(cli, project, bot):
    bot.save("bot")
    project.write("test.csv", "text,intent\nwill it rain in [Oslo](city),weather\nhello,greet\n")
    Path("old.json").write_text(cli("eval", "bot", "test.csv", "--json").out)
    for change in ["weather", "forecast"], ["city", "place", "--slot"], ["greet", "thank"]:
        assert cli("rename", *change, "test.csv", "--model", "bot", "--yes").code == 0
    assert str(framevec.load("bot").parse("will it rain in Oslo").frame) == "forecast(place=Oslo)"
    [scores] = cli("eval", "bot", "test.csv", "--baseline", "old.json", "--json").records
    assert (scores["exact_match"], scores["new"], scores["regression"]) == (1, 0, False)

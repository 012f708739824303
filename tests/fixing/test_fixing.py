import gzip
import json
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framevec
from framevec import DataError, Example, Span
from framevec.data import Source
from framevec.data.text import fold
from framevec.tasks.auditing.decisions import Decisions, StaleDecision, acceptance
from framevec.tasks.auditing.findings import Finding
from framevec.tasks.auditing.fix import fix
from framevec.tasks.auditing.items import label_item

TABLE = "text,intent\none,a\ntwo,a\nthree,b\n"


def test_a_dry_run_gives_the_diff_and_changes_nothing(project):
    project.write("data.csv", TABLE)
    project.relabel(1, "b")
    fixes = project.fix(dry_run=True)
    assert fixes.diffs == {
        "data.csv": "--- data.csv\n+++ data.csv\n@@ -1,4 +1,4 @@\n"
        " text,intent\n one,a\n-two,a\n+two,b\n three,b\n"
    }
    assert (project.text, fixes.applied, len(project.decisions.accepted())) == (TABLE, [], 1)


def test_a_changed_example_is_refused_and_the_others_apply(project):
    project.write("data.csv", TABLE)
    project.relabel(0, "b")
    project.relabel(1, "b")
    project.path.write_text(TABLE.replace("one,a", "one,c"))
    (refusal,) = project.fix().refusals
    assert "data.csv:2: 'one' has changed" in refusal.reason
    assert project.text == "text,intent\none,c\ntwo,b\nthree,b\n"
    assert list(project.decisions.having("accept")) == [refusal.id]


def test_a_relabel_follows_a_moved_example_and_reaches_all_its_copies(project):
    project.write("data.csv", TABLE)
    project.relabel(0, "b")
    project.path.write_text("text,intent\nzero,a\none,a\none,a\n")
    assert project.fixed() == "text,intent\nzero,a\none,b\none,b\n"


def test_repeats_go_although_an_earlier_fix_has_moved_them(project):
    project.write("data.csv", "text,intent\none,a\none,a\ntwo,a\ntwo,a\nsix,a\ntwo,a\n")
    project.delete(1, kind="repeat")
    project.fixed()
    project.delete(3, 5, kind="repeat")
    assert project.fixed() == "text,intent\none,a\ntwo,a\nsix,a\n"


def test_a_moved_leak_is_deleted_from_the_test_rows_only(project):
    project.write("data.csv", "text,intent,split\none,a,test\none,a,train\n")
    project.delete(0)
    project.path.write_text("text,intent,split\none,a,train\n")
    assert "has gone" in project.refusal()
    project.path.write_text("text,intent,split\none,a,train\none,a,test\n")
    assert project.fixed() == "text,intent,split\none,a,train\n"


@pytest.mark.parametrize("second_file", ["data.csv", "other.csv"])
def test_accepting_both_sides_of_a_conflict_does_not_swap_them(project, second_file):
    project.write("data.csv", "text,intent\none,a\n" + "One,b\n" * (second_file == "data.csv"))
    project.relabel(0, "b")
    if second_file != "data.csv":
        project.write(second_file, "text,intent\nOne,b\n")
    conflict = project.finding(-1, "conflict", intent="a")
    project.decisions.accept(conflict)
    fixes = project.fix()
    assert (fixes.diffs, fixes.applied, len(fixes.refusals)) == ({}, [], 2)
    assert "both a() and b()" in fixes.refusals[0].reason
    project.decisions.dismiss(conflict)
    project.fixed()
    assert "one,b" in Path("data.csv").read_text()


def test_a_fix_that_leaves_fewer_labellings_is_applied(project):
    project.write("data.csv", "text,intent\none,a\none,b\none,c\n")
    project.relabel(1, "a")
    assert project.fixed() == "text,intent\none,a\none,a\none,c\n"


def test_a_label_never_repeats_or_contradicts_the_data(project):
    project.write("data.csv", TABLE)
    for text, intent in [("ONE", "a"), ("Two", "b"), ("six", "a"), ("Six", "a")]:
        project.label(text, intent)
    (refusal,) = project.fix(into="data.csv").refusals
    assert (refusal.id, project.text) == ("Two", f"{TABLE}Six,a\n")


def test_a_log_line_is_added_without_the_space_around_it(project):
    project.write("data.csv", TABLE)
    project.label("\nto Rome ", "a", Span("city", start=4, end=8))
    assert project.fixed(into="data.csv") == f"{TABLE}to [Rome](city),a\n"


def test_an_applied_item_keeps_its_edit_and_is_final(project):
    project.write("data.csv", TABLE)
    item = label_item(Example("four", "new_four"))
    project.decisions.update({item["id"]: acceptance([item], Example("four", "b"))})
    project.fixed(into="data.csv")
    record = project.decisions.all()[item["id"]]
    assert (record["decision"], record["suggestion"]["intent"]) == ("applied", "b")
    for decide in project.decisions.accept, project.decisions.dismiss:
        with pytest.raises(StaleDecision, match="already applied"):
            decide(item)
    assert project.fixed(into="data.csv") == f"{TABLE}four,b\n"


def test_an_update_is_undone_unless_it_was_changed_since(project):
    one, two = (label_item(Example(text, "a")) for text in ("one", "two"))
    project.decisions.dismiss(one)
    before = project.decisions.all()
    changes = {item["id"]: acceptance([item]) for item in (one, two)}
    replaced = project.decisions.update(changes)
    project.decisions.update(replaced, expected=changes)
    assert project.decisions.all() == before
    with pytest.raises(StaleDecision, match="changed elsewhere"):
        project.decisions.update(changes, expected=changes)
    assert project.decisions.all() == before


def test_decisions_of_release_0_4_still_match_their_items(project):
    stored = (Path(__file__).parent / "decisions-0.4.0.jsonl").read_text("utf-8")
    project.decisions.path.write_text(stored, "utf-8")
    project.write("data.csv", "text,intent\nto [Köln](city),a\ntwo,a\ntwo,a\ntwo,a\nsix,b\n")
    items = [
        project.finding(0).id,
        project.finding(1, "repeat").id,
        project.finding(4, "slot").id,
        replace(project.finding(4, "overlap"), subject="a b").id,
        label_item(Example("Héllo there"))["id"],
    ]
    assert project.decisions.all().keys() == set(items)
    assert project.decisions.dismissed() == set(items[2:4])
    project.decisions.forget()
    assert project.decisions.path.read_text("utf-8") == stored
    fixed = project.fixed(into="data.csv")
    assert fixed == "text,intent\nto [Köln](city),b\ntwo,a\nsix,b\nHéllo there,greet\n"


def test_all_repeats_of_an_example_go_although_they_share_an_id(project):
    project.write("data.csv", "text,intent\nOne,a\none,a\none,a\n")
    project.delete(1, 2, kind="repeat")
    assert project.fixed() == "text,intent\nOne,a\n"


def test_the_last_copy_stays(project):
    project.write("data.csv", "text,intent\none,a\none,a\none,b\n")
    project.delete(0, 1, kind="repeat")
    (refusal,) = project.fix().refusals
    assert "last copy" in refusal.reason
    assert project.text == "text,intent\none,a\none,b\n"
    assert [edit.seen.source.line for edit in project.decisions.edits()] == [3]


def test_the_copy_that_stays_may_be_in_another_file(project):
    project.write("first.csv", TABLE)
    original = project.examples[0]
    project.write("second.csv", TABLE)
    project.delete(0, kind="repeat", original=original)
    Path("first.csv").write_text(TABLE.replace("one,a\n", ""))
    assert "last copy" in project.refusal()
    Path("first.csv").write_text(TABLE)
    assert project.fixed() == TABLE.replace("one,a\n", "")


def test_findings_that_disagree_are_both_refused(project):
    project.write("data.csv", TABLE)
    project.decisions.accept(project.finding(0, intent="b"))
    project.decisions.accept(project.finding(0, "conflict", intent="c"))
    assert ["disagree" in refusal.reason for refusal in project.fix().refusals] == [True, True]
    assert project.text == TABLE


@pytest.mark.parametrize("what", ["file", "decision"])
def test_nothing_is_written_over_a_change_made_after_the_diff(project, what):
    project.write("data.csv", TABLE)
    project.relabel(0, "b")
    fixes = project.fix(dry_run=True)
    if what == "file":
        project.path.write_text(f"{TABLE}four,b\n")
    else:
        project.relabel(0, "c")
    before = project.text
    fixes.apply()
    assert "changed since the diff" in fixes.refusals[0].reason
    assert (project.text, len(project.decisions.accepted())) == (before, 1)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("data.csv.gz", "gzipped"),
        ("data.zip/data.csv", "inside data.zip"),
        ("nlu.md", "its format is rasa-m"),
        ("notes.txt", "can be edited"),
        ("folder", "not a file"),
        ("framevec-decisions.jsonl", "is the decisions file"),
        ("elsewhere/data.csv", "in the folder where the audit ran"),
        ("nul\0.csv", "not found"),
    ],
)
def test_only_a_data_file_that_can_be_edited_is_touched(project, name, reason):
    Path("data.csv.gz").write_bytes(gzip.compress(TABLE.encode()))
    with zipfile.ZipFile("data.zip", "w") as archive:
        archive.writestr("data.csv", TABLE)
    Path("nlu.md").write_text("## intent:a\n- one\n")
    Path("notes.txt").write_text("remember\none\n")
    Path("folder").mkdir()
    example = Example("one", "a", source=Source(name, 2))
    project.decisions.accept(Finding("leak", example, 0.7, "", "delete"))
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    (refusal,) = project.fix().refusals
    assert reason in refusal.reason
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_two_spellings_of_a_path_are_one_file(project):
    project.write("data.csv", TABLE)
    project.delete(0)
    project.write(project.path.resolve(), TABLE)
    project.delete(2)
    assert project.fixed() == "text,intent\ntwo,a\n"


@pytest.mark.parametrize("name", ["new/nlu.yml", "new.jsonl", "new.csv", "new.tsv"])
def test_labels_wait_for_a_file_and_are_added_once(project, name):
    city = Span("city", "Köln", start=3, end=7)
    project.label("to Köln", "fly", city)
    assert project.fix().waiting == ["to Köln"]
    assert project.fix(into=name).applied == ["to Köln"]
    project.decisions.forget("to Köln")
    project.label("to Köln", "fly", city)
    project.label("=1+1", "add")
    assert project.fix(into=name).refusals == []
    assert [(each.text, each.intent, each.slots) for each in framevec.read(name)] == [
        ("to Köln", "fly", (city,)),
        ("=1+1", "add", ()),
    ]


@pytest.mark.parametrize(
    "fault",
    [
        {"decision": "maybe"},
        {"text": 7},
        {"source": "data.csv"},
        {"suggestion": None},
        {"suggestion": {"action": "add"}},
        {"suggestion": {"action": "relabel", "slots": [{"name": "x", "start": 1, "end": 99}]}},
    ],
)
def test_a_malformed_decision_is_reported_with_its_line(project, fault):
    project.write("data.csv", TABLE)
    project.relabel(0, "b")
    project.decisions.path.write_text(f"\n{json.dumps(project.decisions.accepted()[0] | fault)}\n")
    with pytest.raises(DataError, match=r"^framevec-decisions\.jsonl:2: "):
        project.fix()


def test_a_bad_edit_of_a_suggestion_is_not_saved(project):
    with pytest.raises(DataError, match="The finding hi: the span"):
        project.label("hi", "greet", Span("name", start=0, end=9))
    assert project.decisions.all() == {}


TEXTS = st.text("ab #:,;'\"-=\t\né😀", min_size=1, max_size=8).filter(str.strip)
INTENTS = st.sampled_from(["a", "b", "no", "x: y", "-1"])
FATES = st.tuples(st.sampled_from(["keep", "delete", "relabel"]), INTENTS, st.booleans())


@settings(max_examples=60)
@given(
    st.sampled_from(["nlu.yml", "data.jsonl", "data.csv"]),
    st.lists(
        st.tuples(TEXTS, st.tuples(INTENTS, FATES)),
        min_size=1,
        max_size=6,
        unique_by=lambda pair: fold(pair[0]),
    ).map(dict),
)
def test_exactly_the_accepted_changes_are_made(name, plans):
    with TemporaryDirectory() as folder:
        path, decisions = Path(folder, name), Decisions(Path(folder, "decisions.jsonl"))
        kept = Example("always here", "a")
        framevec.write([kept, *(Example(text, plan[0]) for text, plan in plans.items())], path)
        expected, findings = [], []
        for example in framevec.read(path):
            fate, intent, is_marked = plans.get(example.text, ("a", ("keep", "a", False)))[1]
            new = replace(example, intent=intent, slots=(Span("s", start=0, end=1),) * is_marked)
            if fate != "keep":
                findings.append(Finding("slot", example, 1, "", fate if fate == "delete" else new))
            if fate != "delete":
                expected.append(example if fate == "keep" else new)
        decisions.update({each.id: acceptance([each.to_json()]) for each in findings})
        assert fix(decisions.path).refusals == []
        assert {each.text: each.to_json() for each in framevec.read(path)} == {
            each.text: each.to_json() for each in expected
        }

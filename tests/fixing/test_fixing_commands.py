import io
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import framevec
from framevec import Example
from framevec.tasks.auditing.findings import write_findings
from framevec.tasks.auditing.items import label_item

TABLE = "text,intent\none\x1b[2J,a\ntwo,a\nthree,a\nfour,a\n"


@pytest.fixture
def ids(project):
    """Four findings in a file. The last proposes no edit."""
    project.write("data.csv", TABLE)
    findings = [project.finding(index, intent="b") for index in range(4)]
    findings[3] = replace(findings[3], suggestion=None)
    write_findings(findings, "findings.jsonl")
    return [finding.id for finding in findings]


@pytest.fixture
def typing(monkeypatch):
    def type_in(keys, is_terminal=True):
        monkeypatch.setattr(sys, "stdin", io.StringIO(keys))
        monkeypatch.setattr(sys.stdin, "isatty", lambda: is_terminal)

    return type_in


def test_review_by_id_then_fix(cli, project, ids):
    assert cli("review", "findings.jsonl", "--accept", ids[0], "--dismiss", ids[1]).code == 0
    run = cli("fix", "--yes")
    assert run.code == 0
    assert "-one\\x1b[2J,a\n+one\\x1b[2J,b\n" in run.out
    assert project.text == TABLE.replace("J,a", "J,b")
    states = {key: record["decision"] for key, record in project.decisions.all().items()}
    assert states == {ids[0]: "applied", ids[1]: "dismiss"}
    assert "already applied" in cli("review", "findings.jsonl", "--accept", ids[0]).err
    assert cli("review", "findings.jsonl", "--forget", ids[0], "--forget", ids[1]).code == 0
    assert project.decisions.all() == {}


def test_the_walk_saves_each_answer_and_resumes(cli, project, ids, typing):
    typing("what\n\na\ns\nd\nq\n")
    assert cli("review", "findings.jsonl").code == 0
    assert [record["id"] for record in project.decisions.accepted()] == [ids[0]]
    assert project.decisions.dismissed() == {ids[2]}
    typing("s\na\n")
    run = cli("review", "findings.jsonl")
    assert [key in run.out for key in ids] == [False, True, False, True]
    assert "2 undecided" in run.err


@pytest.mark.parametrize(
    ("option", "index", "message"),
    [
        ("--dismiss", None, "Unknown id"),
        ("--accept", 3, "no edit"),
        ("--dismiss", 0, "two decisions"),
    ],
)
def test_one_bad_id_saves_nothing(cli, project, ids, option, index, message):
    bad = "nope" if index is None else ids[index]
    run = cli("review", "findings.jsonl", "--accept", ids[0], option, bad)
    assert (run.code, project.decisions.all()) == (2, {})
    assert message in run.err


@pytest.mark.parametrize(
    "fault", [{"score": "high"}, {"slots": [7]}, {"kind": "odd"}, {"neighbours": [{}]}, {"id": []}]
)
def test_a_malformed_finding_is_reported_with_its_line(cli, ids, fault):
    path = Path("findings.jsonl")
    first = path.read_text().split("\n")[0]
    path.write_text(f"{first}\n{json.dumps(json.loads(first) | fault)}\n")
    run = cli("review", path)
    assert run.code == 2
    assert "findings.jsonl:2: " in run.err


@pytest.mark.parametrize(
    ("keys", "is_terminal", "options", "code", "is_applied"),
    [
        ("y\n", True, [], 0, True),
        ("n\n", True, [], 0, False),
        ("", True, [], 0, False),
        ("y\n", False, [], 1, False),
        ("y\n", True, ["--dry-run", "--yes"], 0, False),
    ],
)
def test_fix_needs_consent(cli, project, ids, typing, keys, is_terminal, options, code, is_applied):
    project.relabel(1, "b")
    typing(keys, is_terminal)
    run = cli("fix", *options)
    assert (run.code, project.text != TABLE) == (code, is_applied)
    assert "+two,b" in run.out
    assert ("--yes" in run.err) == (not is_terminal)


def test_a_refusal_fails_the_command_and_labels_wait(cli, project, ids):
    project.relabel(1, "b")
    project.relabel(2, "b")
    project.label("five", "a")
    project.path.write_text(TABLE.replace("two", "too"))
    run = cli("fix", "--yes")
    assert run.code == 1
    assert f"refused {ids[1]}: data.csv:3" in run.err
    assert "--into FILE" in run.err
    assert "three,b" in project.text


def test_fix_says_where_decisions_come_from(cli, project):
    run = cli("fix")
    assert run.code == 2
    assert "framevec review" in run.err


@pytest.fixture
def suggestions(project):
    """A group of three lines, whose last is a stray, and a line of an existing intent."""
    project.write("data.csv", "text,intent\nhello,greet\n")
    labels = {"lost card": "new_card", "hi": "greet", "card gone": "new_card", "cart": "new_card"}
    framevec.write([Example(*pair) for pair in labels.items()], "to-label.csv")
    return "to-label.csv"


@pytest.mark.parametrize(
    ("keys", "added"),
    [
        ("n\nlost\na\nd\n", "lost card,lost\ncard gone,lost\ncart,lost\n"),
        ("n\nlost\no\nd\nr\na\nn\nhello\na\n", "lost card,lost\ncard gone,lost\nhi,hello\n"),
    ],
)
def test_the_walk_takes_a_group_under_a_chosen_name(cli, project, suggestions, typing, keys, added):
    typing(keys)
    run = cli("review", suggestions)
    assert "new_card: 3 lines" in run.out and "0 undecided" in run.err and "--into" in run.err
    assert set(project.fixed(into="data.csv").splitlines()[2:]) == set(added.splitlines())


def test_a_group_is_accepted_by_its_name_less_its_strays(cli, project, suggestions):
    stray = label_item(Example("cart"))["id"]
    run = cli("review", suggestions, "--accept", "new_card", "--as", "lost", "--dismiss", stray)
    assert "2 accepted, 1 dismissed" in run.err
    assert sorted(project.fixed(into="data.csv").split("\n")[2:-1]) == [
        "card gone,lost",
        "lost card,lost",
    ]
    assert (
        "0 accepted, 1 dismissed, 2 applied"
        in cli("review", suggestions, "--accept", "new_card").err
    )
    assert "Did you mean 'new_card'" in cli("review", suggestions, "--accept", "new_cart").err

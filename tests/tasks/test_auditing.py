from dataclasses import replace

import pytest

import framevec
from framevec import Example, Span
from framevec.data import Source
from framevec.tasks.evaluation.cross_validation import split

CITIES = ["Rome", "Oslo", "Lima", "Cairo", "Paris", "Tokyo"]


def trip(origin, goal):
    text = f"fly from {origin} to {goal}"
    spans = [
        Span("city", role="from", start=9, end=9 + len(origin)),
        Span("city", role="to", start=len(text) - len(goal), end=len(text)),
    ]
    return Example(text, "fly", spans)


@pytest.fixture(scope="module")
def data():
    examples = [trip(origin, goal) for origin in CITIES for goal in CITIES if origin != goal]
    for thing in ("jazz", "rock", "pop", "blues", "opera", "folk", "soul", "funk"):
        examples += [
            Example(f"play some {thing}", "play"),
            Example(f"put on {thing} music", "play"),
        ]
        examples += [Example(f"who invented {thing}", ["ask", "query"][len(examples) // 3 % 2])]
    start, end = trip("Lima", "Berlin").slots
    examples += [
        Example("play some salsa", "fly"),
        replace(trip("Berlin", "Rome"), slots=trip("Berlin", "Rome").slots[:1]),
        replace(
            trip("Lima", "Berlin"), slots=[replace(start, role="to"), replace(end, role="from")]
        ),
        Example("Play some jazz", "play"),
        Example("play some rock", "ask"),
        Example("play some pop", "play", split="test"),
    ]
    return [replace(each, source=Source("bot.jsonl", at)) for at, each in enumerate(examples, 1)]


@pytest.fixture(scope="module")
def findings(data):
    return framevec.audit(data, effort="quick")


def find(findings, kind, text):
    [found] = [finding for finding in findings if (finding.kind, finding.text) == (kind, text)]
    return found


def test_a_wrong_intent_comes_with_its_evidence(findings, data):
    found = find(findings, "intent", "play some salsa")
    assert found.source == Source("bot.jsonl", len(data) - 5)
    assert found.suggestion.intent == found.neighbours[0].intent == "play"
    assert "reads as play" in found.reason


@pytest.mark.parametrize("route", [("Berlin", "Rome"), ("Lima", "Berlin")])
def test_a_dropped_slot_and_swapped_roles_get_their_fix(findings, route):
    assert find(findings, "slot", trip(*route).text).suggestion.slots == trip(*route).slots


def test_repeats_conflicts_leaks_and_overlaps(findings):
    assert find(findings, "repeat", "Play some jazz").suggestion == "delete"
    assert find(findings, "conflict", "play some rock").suggestion.intent == "play"
    assert find(findings, "leak", "play some pop").neighbours[0].split is None
    assert [f.reason[:13] for f in findings if f.kind == "overlap"] == ["ask and query"]


def test_no_judge_has_seen_its_example_and_sound_ones_pass(findings):
    judged = [finding for finding in findings if finding.kind in ("intent", "slot", "edge")]
    assert all(hit.text != finding.text for finding in judged for hit in finding.neighbours)
    assert all("Berlin" in f.text for f in judged if f.text.startswith("fly"))
    assert [f.score for f in findings] == sorted((f.score for f in findings), reverse=True)


def test_strict_passes_once_all_is_dismissed_even_if_lines_move(cli, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "bot.jsonl"
    framevec.write(data[:12] + data[30:36] + data[:1], path)
    command = "audit", path, "--strict", "--json", "--text-reader", "lstm", "--effort", "quick"
    first = cli(*command, "-o", "findings.jsonl")
    assert first.code == 1
    assert first.records[0].keys() >= {"kind", "text", "score", "source", "reason", "suggestion"}
    dismissals = [word for record in first.records for word in ("--dismiss", record["id"])]
    assert cli("review", "findings.jsonl", *dismissals).code == 0
    path.write_text("\n" + path.read_text())
    again = cli(*command)
    assert (again.code, again.out) == (0, "")
    assert cli(*command, "-o", path).code == 2


def test_folds_keep_repeats_together(data):
    folds = split(data, 4)
    assert sum(map(len, folds)) == len(data)
    texts = [{each.text.lower() for each in fold} for fold in folds]
    assert sum(map(len, texts)) == len(set().union(*texts))

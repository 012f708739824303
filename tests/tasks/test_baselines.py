"""The regression gate, and the report, on outcomes that are made up for each case."""

import json
import re

import pytest

from framevec import Example, Parse, Span
from framevec.tasks.comparison import changes_since
from framevec.tasks.evaluation import report
from framevec.tasks.evaluation.evaluate import Evaluation
from framevec.tasks.evaluation.outcome import Outcome


@pytest.fixture
def scored():
    """An evaluation from rows of a text, its intent, the intent found, and its familiarity."""

    def outcome(text, expected, found, familiarity=0.9, slot=None, is_known=True):
        spans = (Span(slot, text[:1], start=0, end=1),) if slot else ()
        parse = Parse(text, found, 0.9, familiarity > 0.5, spans, familiarity=familiarity)
        near, known = [(found, ())], (is_known,) * 3
        example = Example(text, expected, spans)
        return Outcome(example, parse, True, expected == "oos", near, near, known)

    return lambda *rows: Evaluation([outcome(*row) for row in rows], threshold=0.5)


@pytest.fixture
def since(tmp_path):
    def changes(old, new, **options):
        record = old.to_json() if isinstance(old, Evaluation) else old
        (path := tmp_path / "old.json").write_text(json.dumps(record))
        return changes_since(path, new, **options)

    return changes


def test_a_refusal_is_an_error_but_leaves_the_published_measures_alone(scored, since):
    refusing = scored(("one", "a", "a", 0.1), ("two", "b", "b", 0.1))
    assert (refusing.exact_match, refusing.intent_accuracy, len(refusing.errors)) == (1, 1, 2)
    changes = since(scored(("one", "a", "a"), ("two", "b", "b")), refusing)
    assert (len(changes.broke), changes.is_regression) == (2, True)
    assert len(since(refusing, scored(("one", "a", "a"))).mended) == 1


def test_a_lost_intent_fails_however_much_is_mended(scored, since):
    others = ["x", "y", "z"]
    old = scored(("one", "a", "a"), ("two", "a", "a"), *((text, "b", "a") for text in others))
    mended = [(text, "b", "b") for text in others]
    lost = since(old, scored(("one", "a", "b"), ("two", "a", "a", 0.1), *mended), max_broken=9)
    assert (lost.lost_intents, lost.is_regression) == (["a"], True)
    assert since(old, scored(("one", "a", "b", 0.9, None, False), *mended)).lost_intents == ["a"]

    flipped = scored(("one", "a", "b"), *mended)
    verdicts = [since(old, flipped, max_broken=most).is_regression for most in (None, 0, 1)]
    assert verdicts == [False, True, False]


# As release 0.4.0 wrote it for the first evaluation below, less the fields that are not read.
OLD_BASELINE = {
    "scope": {"kept": 0.6666666666666666},
    "intents": {"a": {"support": 2}, "b": {"support": 1}},
    "slots": {"city": {"support": 1}},
    "errors": [{"key": "c913d477cf10"}],
    "passed": ["7293c6cbd2bc", "eabe41b6de1c"],
}


def test_a_baseline_of_release_0_4_still_compares(scored, since):
    rows = [("one", "a", "a", 0.9, "city"), ("two", "a", "a", 0.2), ("six", "b", "a")]
    same = since(OLD_BASELINE, scored(*rows))
    assert (same.broke, same.mended, same.new) == ([], [], 0)
    refusing = since(OLD_BASELINE, scored(("one", "a", "a", 0.4, "city"), *rows[1:]))
    assert [outcome.example.text for outcome in refusing.broke] == ["one"]


@pytest.mark.parametrize("intent", ["renamed", "b"])
@pytest.mark.parametrize("is_old", [False, True])
def test_a_baseline_compares_after_a_rename_or_a_merge(scored, since, intent, is_old):
    old = OLD_BASELINE if is_old else scored(("one", "a", "a", 0.9, "city"), ("six", "b", "a"))
    new = scored(("one", intent, "c", 0.9, "town"), ("six", "b", "b"), ("ten", "b", "b"))
    changes = since(old, new)
    assert [outcome.example.text for outcome in changes.broke + changes.mended] == ["one", "six"]
    assert changes.new == 1


def test_the_report_leads_from_the_commonest_pair_to_its_utterances(scored, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MATRIX_INTENTS", 2)
    monkeypatch.setattr(report, "SHOWN_ERRORS", 4)
    scattered = [(f"text {name}", "a", name) for name in "bcde"]
    scores = scored(*scattered, ("first", "y", "z"), ("second", "y", "z"), ("third", "y", "z"))
    report.write_report(scores, tmp_path / "report.html", name="<bot>")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<h1>Evaluation of &lt;bot&gt;</h1>" in page and page.count("this model") == 1
    assert re.search(r'y → z</summary><div id="pair-0">.*?first.*?second', page)
    assert re.findall(r"<th><span>(\w)</span>", page) == ["y", "z"]
    assert '<a href="#pair-0">3</a>' in page and "3 are left out" in page

"""Each measure on a case small enough to work out on paper."""

from dataclasses import replace
from itertools import accumulate

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from seqeval.metrics import f1_score

from framevec import Example, Span
from framevec.data import Label
from framevec.runtime.results import Parse, Request
from framevec.tasks.comparison import compare
from framevec.tasks.evaluation import metrics
from framevec.tasks.evaluation.evaluate import Evaluation, evaluate
from framevec.tasks.evaluation.outcome import Outcome

CITY = (Label("city"),)


def outcome(expected, found, confidence=1.0, spans=((), ()), near=(), known=(True,) * 3):
    example = Example("x" * 40, expected, spans[0])
    parse = Parse(example.text, found, confidence, confidence >= 0.5, spans[1], (), confidence)
    near = list(near) or [(found, ())]
    return Outcome(example, parse, True, expected == "oos", near, near[::-1], known)


def city(start, end, role=None):
    return Span("city", "x", role, start=start, end=end)


def test_parser_scores():
    scores = Evaluation(
        [
            outcome("a", "a", spans=((city(0, 2),), (city(0, 2),))),
            outcome("a", "a", spans=((city(0, 2), city(4, 6, "to")), (city(0, 2), city(4, 6)))),
            outcome("a", "b", spans=((city(0, 2),), ())),
            outcome("b", "b"),
        ],
        threshold=0.5,
    )
    assert (scores.intent_accuracy, scores.exact_match) == (3 / 4, 2 / 4)
    assert scores.slot_f1 == pytest.approx(2 * 2 / (4 + 3))
    assert scores.intents["a"] == pytest.approx((1, 2 / 3, 0.8, 3))
    assert scores.slots["city:to"] == (0, 0, 0, 1)
    assert scores.confusions == [("a", "b", 1)]


def test_a_joint_hit_needs_one_neighbour_with_both():
    spans = ((city(0, 2),), ())
    apart = outcome("a", "a", spans=spans, near=[("a", ()), ("b", CITY)], known=(True, True, False))
    second = outcome("a", "a", spans=spans, near=[("b", ()), ("a", CITY)])
    search = Evaluation([apart, second], 0.5).search
    assert search["text@1"] == {"intent": 0.5, "slots": 0, "joint": 0}
    assert search["text@5"] == search["ceiling"] == {"intent": 1, "slots": 1, "joint": 0.5}
    assert search["frame@1"] == {"intent": 0.5, "slots": 1, "joint": 0.5}


def test_votes():
    near = [(intent, ()) for intent in "baabb"]
    votes = Evaluation([outcome("a", "a", near=near)], 0.5).votes
    assert (votes[1], votes[3], votes[5]) == (0, 1, 0)
    assert metrics.vote("abba") == "a"


def test_scope_and_trade_offs():
    cases = [("a", "a", 0.9), ("a", "b", 0.45), ("oos", "a", 0.55), ("oos", "a", 0.2)]
    scores = Evaluation([outcome(*case) for case in cases], 0.5)
    assert scores.intent_accuracy == 0.5
    assert scores.scope == {"kept": 0.5, "refused": 0.5, "auroc": 0.75}
    rows = {row.threshold: row[1:] for row in scores.trade_offs}
    assert (rows[0], rows[0.5], rows[0.6]) == ((0, 0.75), (0.5, 0.25), (0.75, 0))


def test_calibration_error():
    # The top bin says 0.95 and is right half the time; the other says 0.25 and is wrong.
    error = metrics.calibration_error([0.9, 1.0, 0.25], [True, False, False])
    assert error == pytest.approx(2 / 3 * 0.45 + 1 / 3 * 0.25)


def test_auroc_counts_a_tie_as_half():
    assert metrics.auroc([2, 3], [1, 2]) == 3.5 / 4


def test_the_paired_test():
    assert metrics.mcnemar(0, 0) == metrics.mcnemar(3, 3) == 1
    assert metrics.mcnemar(1, 5) == 2 * (1 + 6) / 64
    first = Evaluation([outcome("a", "a")] * 6 + [outcome("a", "b")], 0.5)
    second = Evaluation([outcome("a", "a")] + [outcome("a", "b")] * 5 + [outcome("a", "a")], 0.5)
    assert compare(first, second)["intent_accuracy"] == (6 / 7, 2 / 7, 5, 1, 14 / 64)


pieces = st.lists(st.tuples(st.sampled_from(["O", "city", "date"]), st.integers(1, 3)), max_size=6)


@given(st.lists(st.tuples(pieces, pieces), min_size=1, max_size=5))
def test_slot_f1_agrees_with_seqeval(pairs):
    def spans(parts):
        ends = accumulate(size for _, size in parts)
        placed = zip(parts, ends, strict=True)
        return tuple(Span(n, start=end - size, end=end) for (n, size), end in placed if n != "O")

    def tags(parts):
        row = [
            n if n == "O" else f"{'I' if at else 'B'}-{n}"
            for n, size in parts
            for at in range(size)
        ]
        return row + ["O"] * (20 - len(row))

    ours = Evaluation(
        [outcome("a", "a", spans=(*map(spans, pair),)) for pair in pairs], 0.5
    ).slot_f1
    assume(ours is not None)
    expected, found = ([*map(tags, side)] for side in zip(*pairs, strict=True))
    assert ours == pytest.approx(f1_score(expected, found, zero_division=0))


def request(intent, *slots, negated=False):
    confidences = {"confidence": 0.9, "frame_confidence": 0.5}
    verdict = {"in_scope": not negated, "negated": negated}
    return Request(start=0, end=40, intent=intent, slots=slots, **confidences, **verdict)


def with_requests(expected, spans, *requests):
    single = outcome(expected, requests[0].intent, spans=(spans, requests[0].slots))
    return replace(single, parse=replace(single.parse, requests=requests))


@pytest.mark.parametrize("joined", ["a+b", "b#a"])
def test_a_joined_intent_is_right_by_its_name_or_by_its_requests(joined):
    spans = one, two = city(0, 2), city(4, 6)
    split = with_requests(joined, spans, request("a", one), request("b", two))
    scores = Evaluation([split, outcome(joined, joined, spans=(spans, spans))], 0.5)
    assert (scores.intent_accuracy, scores.exact_match, scores.slot_f1) == (1, 1, 1)
    assert (list(scores.intents), scores.errors, split.frame_confidence) == ([joined], [], 0.25)
    assert not with_requests(joined, spans, request("a", one), request("b")).exact
    other = with_requests(joined, (), request("c"), request("a"))
    assert Evaluation([other], 0.5).confusions == [(joined, "a+c", 1)]


def test_an_error_shows_every_request_and_what_is_negated():
    negated = with_requests("a+b", (), request("a"), request("b", negated=True))
    surplus = with_requests("a", (), request("a"), request("b"))
    scores = Evaluation([negated, surplus], 0.5)
    assert scores.exact_match == 1
    assert [error.answer for error in scores.errors] == ["a(); b(), negated", "a(); b()"]
    assert scores.to_json()["errors"][0]["requests"][1]["negated"]


def test_calibration_of_frames_and_over_all_traffic():
    missed = outcome("a", "a", spans=((city(0, 2),), ()))
    missed = replace(missed, parse=replace(missed.parse, frame_confidence=0.25))
    scores = Evaluation([missed, outcome("oos", "a", 0.6)], 0.5)
    assert (scores.calibration_error, scores.frame_calibration_error) == (0, 0.25)
    assert scores.traffic_calibration_error == pytest.approx(0.3)


def test_a_model_is_scored_on_its_requests_and_with_each_examples_context(bot):
    text = "book a hotel in Oslo and tell me the weather in Rome"
    cities = Span("city", start=16, end=20), Span("city", start=48, end=52)
    answers = [
        Example("Rome", None, (Span("city", role=role, start=0, end=4),), expect=expect)
        for role, expect in [("to", ("city:to", "not known")), ("from", ("city:from",))]
    ]
    scores = evaluate(bot, [Example(text, "weather+book_hotel", cities), *answers])
    assert (scores.intent_accuracy, scores.exact_match) == (1, 1)

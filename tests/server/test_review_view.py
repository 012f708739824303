import pytest
from playwright.sync_api import expect

import framevec
from framevec import Example, Frame
from framevec.server.review import suggestions_in
from framevec.tasks.auditing.decisions import Decisions


@pytest.fixture
def decisions(project):
    path = project / "framevec-decisions.jsonl"
    path.unlink(missing_ok=True)
    return Decisions(path)


@pytest.fixture
def review(server, page, decisions):
    page.goto(f"{server.url}/ui#review")
    expect_progress(page, "0 of 2")
    return page


def expect_progress(page, counts):
    expect(page.locator(".progress")).to_have_text(f"{counts} decided")


def test_keys_accept_dismiss_and_undo(review, decisions, hostile):
    review.keyboard.type("ad")
    expect_progress(review, "2 of 2")
    expect(review.locator(".reason")).to_have_text(hostile.text)
    assert len(decisions.dismissed()) == 1
    edits = [(edit.seen.source.line, str(edit.wanted.frame)) for edit in decisions.edits()]
    assert edits == [(1, "weather(city=Oslo)"), (2, "weather(city=Oslo)")]

    review.keyboard.press("u")
    expect_progress(review, "1 of 2")
    assert not decisions.dismissed()
    review.reload()
    expect(review.locator(".queue [aria-current=true] .text")).to_have_text(hostile.text)


def test_an_edit_reaches_the_data_through_fix(review, decisions, cli, tmp_path, monkeypatch):
    review.keyboard.press("e")
    expect(review.get_by_label("Intent")).to_be_focused()
    review.keyboard.type("bagg\n")
    review.get_by_role("button", name="Add a slot").press("Enter")
    review.keyboard.type("date")
    review.keyboard.press("Tab")
    review.keyboard.type("snow\n")
    expect(review.locator(".editor input:invalid")).to_have_value("snow")
    review.locator(".editor input:invalid").fill("rain")
    review.keyboard.press("Enter")
    expect_progress(review, "1 of 2")

    monkeypatch.chdir(tmp_path)
    framevec.write([Example("🌧 will it rain in Oslo", "greet")] * 2, "data.jsonl")
    assert cli("fix", "--yes", "--decisions", decisions.path).code == 0
    mended = [example.frame for example in framevec.read("data.jsonl")]
    assert mended == [Frame.parse("baggage(date=rain, city=Oslo)")] * 2


def test_selected_words_become_a_slot(review, decisions):
    review.keyboard.press("e")
    review.get_by_role("button", name="Remove").click()
    review.locator(".preview").evaluate("""(preview) => {
        const words = preview.querySelector(".utterance").firstChild;
        getSelection().setBaseAndExtent(words, words.length - 5, words, words.length);
        preview.dispatchEvent(new MouseEvent("mouseup"));
    }""")
    review.keyboard.type("city:to\n")
    expect_progress(review, "1 of 2")
    assert decisions.edits()[0].wanted.frame == Frame.parse("weather(city:to=Oslo)")


def test_suggestions_run_on_across_pages(review, decisions):
    review.get_by_role("button", name="Suggestions").click()
    expect(review.locator(".item")).to_contain_text("seen 7 times")
    review.get_by_text("fly to gate 49").click()
    review.keyboard.type("aa")
    expect_progress(review, "2 of 60")
    added = {(edit.seen, edit.wanted.text, edit.wanted.intent) for edit in decisions.edits()}
    assert added == {(None, f"fly to gate {gate}", "book_flight") for gate in (49, 50)}


def test_a_decision_that_cannot_be_saved_is_reported(review, decisions):
    decisions.path.write_text("<<<<<<< HEAD\n")
    review.keyboard.press("a")
    expect(review.get_by_role("alert")).to_contain_text("framevec-decisions.jsonl:1")
    expect_progress(review, "0 of 2")


def test_the_browser_chooses_no_source_and_no_span_outside_the_text(server, decisions):
    verdict = {"id": server.get("/ui/review/findings").json()["items"][0]["id"]}
    outside = {"intent": "greet", "slots": [{"name": "city", "start": 0, "end": 99}]}
    for extra in ({"source": {"file": "other.yml", "line": 1}}, {"labels": outside}):
        response = server.post("/ui/review", verdict | {"decision": "accept"} | extra)
        assert response.status_code == 400
    assert not decisions.all()


@pytest.mark.parametrize("name", ["labels.yml", "labels.csv", "labels.jsonl"])
def test_suggestions_may_have_any_format(tmp_path, name):
    framevec.write([Example("hi there", "greet")], tmp_path / name)
    ((item,),) = suggestions_in(framevec.read(tmp_path / name), tmp_path / name).values()
    assert item["suggestion"] == {"action": "add", "intent": "greet", "slots": []}

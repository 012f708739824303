import shlex

import pytest
from playwright.sync_api import expect

import framevec
from framevec import Example, Frame
from framevec.tasks.auditing.items import suggestions_in


@pytest.fixture
def review(server, page, decisions):
    page.goto(f"{server.url}/ui#review")
    expect_progress(page, "0 of 2")
    return page


@pytest.fixture
def suggestions(review):
    review.get_by_role("button", name="Suggestions").click()
    expect_progress(review, "0 of 65")
    return review


def accepted(decisions):
    return {edit.wanted.text: str(edit.wanted.frame) for edit in decisions.edits()}


def expect_current(page, text):
    expect(page.locator(".queue [aria-current=true] .text")).to_contain_text(text)


def edit(page):
    page.keyboard.press("e")
    expect(page.get_by_label("Intent", exact=True)).to_be_focused()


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
    edit(review)
    review.keyboard.type("bagg")
    review.keyboard.press("Tab")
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
    command = shlex.split(review.locator("footer code").inner_text())
    assert command[:5] == ["framevec", "fix", "--decisions", decisions.path.name, "--into"]
    assert cli("fix", "--yes", "--decisions", decisions.path).code == 0
    mended = [example.frame for example in framevec.read("data.jsonl")]
    assert mended == [Frame.parse("baggage(date=rain, city=Oslo)")] * 2

    review.reload()
    review.get_by_role("img", name="applied").click()
    review.keyboard.press("u")
    expect(review.get_by_role("alert")).to_contain_text("already applied")


def test_selected_words_become_a_slot(review, decisions):
    edit(review)
    review.get_by_role("button", name="Remove").click()
    review.locator(".preview").evaluate("""(preview) => {
        const words = preview.querySelector(".utterance").firstChild;
        getSelection().setBaseAndExtent(words, words.length - 5, words, words.length);
        preview.dispatchEvent(new MouseEvent("mouseup"));
    }""")
    review.keyboard.type("city:to\n")
    expect_progress(review, "1 of 2")
    assert decisions.edits()[0].wanted.frame == Frame.parse("weather(city:to=Oslo)")


def test_the_editor_keeps_what_is_typed_and_queries_what_is_doubtful(suggestions, decisions):
    page, intent = suggestions, suggestions.get_by_label("Intent", exact=True)
    page.keyboard.press("j")
    edit(page)
    page.keyboard.type("pin_change")
    expect(page.locator(".editor").get_by_role("option")).to_have_text(["new_pin_change"])
    expect(page.get_by_text("new intent")).to_be_visible()
    page.keyboard.press("Enter")
    expect_progress(page, "1 of 65")

    edit(page)
    page.keyboard.type("  \n")
    assert intent.evaluate("(input) => input.validationMessage") == "Give an intent."
    intent.fill("book_hotle")
    page.keyboard.press("Enter")
    expect(page.locator(".editor")).to_contain_text("Did you mean book_hotel? Save again")
    assert accepted(decisions) == {"reset my pin": "pin_change()"}
    page.keyboard.press("Enter")
    expect_progress(page, "2 of 65")

    # Names from the other page of the list are offered: one proposed, and one typed.
    page.reload()
    page.get_by_role("button", name="Suggestions").click()
    expect_progress(page, "2 of 65")
    edit(page)
    intent.fill("new_r")
    expect(page.locator(".editor").get_by_role("option")).to_have_text(["new_room"])
    page.get_by_role("button", name="Cancel").click()
    expect(intent).to_be_hidden()
    page.keyboard.press("End")
    expect_current(page, "a room in NYC")
    edit(page)
    intent.fill("hotle")
    expect(page.locator(".editor").get_by_role("option")).to_have_text(["book_hotle"])
    intent.fill("book_hotel")
    page.get_by_label("Slot").fill(" ")
    page.keyboard.press("Enter")
    expect(page.locator(".editor input:invalid")).to_have_count(1)
    page.get_by_label("Slot").fill("airport")
    page.get_by_role("button", name="Add a slot").click()
    page.keyboard.type("kind")
    page.get_by_label("Words").last.fill("room ")
    page.keyboard.press("Enter")
    expect_progress(page, "3 of 65")
    assert accepted(decisions)["a room in NYC"] == "book_hotel(kind=room, airport=NYC)"


def test_the_editors_keys_outlive_a_failed_save_and_a_click_outside(review, decisions):
    decisions.path.write_text("<<<<<<< HEAD\n")
    review.keyboard.press("a")
    expect(review.get_by_role("alert")).to_contain_text("framevec-decisions.jsonl:1")
    edit(review)
    review.keyboard.press("Enter")
    expect(review.locator(".editor").get_by_role("alert")).to_contain_text("decisions.jsonl:1")
    expect_progress(review, "0 of 2")
    decisions.path.unlink()
    review.keyboard.press("Enter")
    expect_progress(review, "1 of 2")

    for key, counts in [("Escape", "1 of 2"), ("Enter", "2 of 2")]:
        edit(review)
        review.locator("h1").click()
        review.keyboard.press(key)
        expect(review.locator(".editor")).to_be_hidden()
        expect_progress(review, counts)


def test_undo_restores_what_the_last_step_replaced(suggestions, decisions):
    page = suggestions
    page.keyboard.press("j")
    edit(page)
    page.keyboard.type("greet\n")
    expect_current(page, "fly to gate 1")
    edited = decisions.all()
    for keys, undone in [("kkau", "Undone: Accepted"), ("jdu", "Undone: Dismissed")]:
        page.keyboard.type(keys)
        expect(page.locator("footer")).to_contain_text(undone)
        assert decisions.all() == edited

    page.keyboard.press("k")
    expect_current(page, "fly to gate 0")
    page.get_by_role("button", name="Accept").dblclick(delay=50)
    page.keyboard.press("j")
    expect_current(page, "fly to gate 1")
    assert accepted(decisions).keys() == {"fly to gate 0", "reset my pin"}
    page.keyboard.type("ku")  # An item that is gone to on purpose is reopened.
    expect_progress(page, "1 of 65")
    assert accepted(decisions).keys() == {"fly to gate 0"}
    page.get_by_role("button", name="Dismiss").dblclick(delay=50)
    page.keyboard.press("j")
    expect_current(page, "fly to gate 2")
    assert len(decisions.dismissed()) == 1


def test_a_second_tab_does_not_overwrite_the_first(review, server, decisions):
    item = server.get("/ui/review/findings").json()["items"][0]
    labels = {"intent": "baggage", "slots": []}
    server.post("/ui/review", {"id": item["id"], "decision": "accept", "labels": labels})
    review.keyboard.press("a")
    expect(review.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(review.locator(".labelled .intent").last).to_have_text("baggage")
    assert accepted(decisions) == {item["text"]: "baggage()"}

    edit(review)
    reopening = {"id": item["id"], "decision": "reopen", "seen": decisions.all()[item["id"]]}
    assert server.post("/ui/review", reopening).ok
    with review.expect_response("**/ui/review"):
        review.evaluate("dispatchEvent(new Event('focus'))")
    review.keyboard.type("greet\n")
    expect(review.get_by_role("alert")).to_contain_text("Save again")
    assert not decisions.all()
    review.keyboard.press("Enter")
    expect(review.locator("footer")).to_contain_text("as greet")


def test_filters_and_jumps(suggestions, decisions):
    page, rows = suggestions, suggestions.locator(".queue .row")
    expect(page.locator(".item")).to_contain_text("seen 7 times")
    page.keyboard.type("g50\n")
    expect_current(page, "fly to gate 46")
    page.keyboard.type("aa")  # Across the end of a page.
    expect_progress(page, "2 of 65")
    assert accepted(decisions).keys() == {"fly to gate 46", "fly to gate 47"}
    page.keyboard.type("kkkn")
    expect_current(page, "fly to gate 48")

    page.get_by_label("State").select_option("accepted")
    expect(rows).to_have_text(["50", "51"])
    page.get_by_label("State").select_option("open")
    page.get_by_label("Proposal").select_option("new_pin_change")
    expect(rows).to_have_text(["2", "21", "40", "59"])
    page.keyboard.type("/MY pin")
    expect(rows).to_have_text(["2", "21", "40"])
    page.keyboard.type("s")
    expect(page.locator(".item")).to_contain_text("Nothing passes the filter")


def test_a_group_is_named_and_accepted_in_one_step_that_can_be_undone(review, decisions):
    page, intent = review, review.get_by_label("Intent", exact=True)
    page.get_by_role("button", name="Groups").click()
    expect(page.locator(".groups .figure")).to_have_text(["4", "1", "60"])
    expect(page.locator(".checklist li").last).to_have_text("pin a note")
    page.get_by_label("change my pin").click()
    page.get_by_label("pin a note").click(modifiers=["Shift"])
    expect(page.locator(".batch strong")).to_have_text("1 of 4 selected")
    page.get_by_role("button", name="All", exact=True).click()
    for name in ("pin_change", "greet"):
        page.get_by_label("pin a note").uncheck()
        intent.fill(name)
        intent.press("Enter")
        expect(page.locator(".checklist li")).to_have_text(["pin a note"])
        expect_current(page, f"new_pin_change → {name}")
        texts = ["reset my pin", "change my pin", "I forgot my pin"]
        assert accepted(decisions) == dict.fromkeys(texts, f"{name}()")
        if name == "pin_change":
            page.reload()
            expect_progress(page, "0 of 2")
            page.keyboard.press("u")
            expect(page.locator(".checklist li")).to_have_count(4)
            assert not decisions.all()

    expect(page.locator(".batch strong")).to_have_text("0 of 1 selected")
    page.get_by_label("pin a note").check()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".item")).to_contain_text("All of this group is decided")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".checklist li")).to_have_count(1)
    assert len(decisions.all()) == 3


def test_a_group_leaves_alone_what_is_decided_meanwhile(server, decisions):
    first, *others = (
        i["id"] for i in server.get("/ui/group?intent=new_pin_change").json()["items"]
    )
    server.post("/ui/review", {"id": first, "decision": "dismiss"})
    step = server.post("/ui/group", {"ids": [first, *others], "intent": "pin"}).json()
    assert (list(step["records"]), decisions.dismissed()) == (others, {first})
    seen = step["records"][others[0]]
    assert server.post("/ui/review", {"id": others[0], "decision": "dismiss", "seen": seen}).ok
    assert server.post("/ui/undo", {"step": step["step"]}).status_code == 409
    assert len(decisions.all()) == 4


def test_the_browser_chooses_no_source_and_no_span_outside_the_text(server, decisions):
    verdict = {"id": server.get("/ui/review/findings").json()["items"][0]["id"]}
    outside = {"intent": "greet", "slots": [{"name": "city", "start": 0, "end": 99}]}
    blank = [{"labels": {"intent": intent, "slots": []}} for intent in (None, " ")]
    for extra in ({"source": {"file": "other.yml", "line": 1}}, {"labels": outside}, *blank):
        response = server.post("/ui/review", verdict | {"decision": "accept"} | extra)
        assert response.status_code == 400
    assert not decisions.all()


@pytest.mark.parametrize("name", ["labels.yml", "labels.csv", "labels.jsonl"])
def test_suggestions_may_have_any_format(tmp_path, name):
    framevec.write([Example("hi there", "greet")], tmp_path / name)
    ((item,),) = suggestions_in(framevec.read(tmp_path / name), tmp_path / name).values()
    assert item["suggestion"] == {"action": "add", "intent": "greet", "slots": []}

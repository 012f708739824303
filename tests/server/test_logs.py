import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import framevec
from framevec import Example
from framevec.server.schemas.responses import Hits


@pytest.fixture
def indexed(bot, bot_path, hostile, serve, tmp_path):
    lines = ["fly me to Oslo", "how do I bake bread", "fly me to Oslo", hostile.text]
    (tmp_path / "a.log").write_text("\n".join(lines))
    framevec.index(bot, tmp_path / "a.log", tmp_path / "index")
    return serve(shutil.copytree(bot_path, tmp_path / "bot"), "--index", "index")


def test_search_follows_the_index_and_the_model(indexed, bot, eventually, tmp_path):
    def search(text):
        return indexed.post("/v1/search", {"text": text, "in": "logs", "k": 2})

    hits = framevec.open_index(tmp_path / "index", bot).search("a flight to Oslo", 2)
    assert search("a flight to Oslo").json()["hits"] == [hit.to_json() for hit in hits]
    sent = search("a flight to Oslo").json()
    assert Hits.model_validate(sent).model_dump(mode="json", exclude_unset=True) == sent
    (tmp_path / "b.log").write_text("will it rain")
    framevec.index(bot, tmp_path / "b.log", tmp_path / "index")
    assert search("is it raining").json()["hits"][0]["text"] == "will it rain"

    another = framevec.load(Path(__file__).parents[1] / "released/format-2/model")
    another.save(tmp_path / "bot")
    eventually(lambda: search("hello").status_code == 409)
    assert "another model" in search("hello").json()["message"]
    assert indexed.post("/v1/search", {"text": "hello"}).ok


def test_the_page_searches_and_maps_the_logs(indexed, page, hostile, eventually):
    page.goto(f"{indexed.url}/ui#search")
    page.get_by_role("button", name="Logs").click()
    page.get_by_label("Query").fill("a flight to Oslo")
    expect(page.locator(".hits .place").first).to_contain_text("a.log:1 ×2")
    expect(page.locator(".hits li", has_text="bread")).to_contain_text("out of scope")
    expect(page.locator(".hits")).to_contain_text(hostile.text)

    eventually(lambda: indexed.get("/ui/map").status_code == 200)
    drawn = indexed.get("/ui/map").json()
    lines = dict(list(zip(drawn["texts"], drawn["intents"], strict=True))[drawn["examples"] :])
    assert (len(lines), lines["fly me to Oslo"]) == (3, "book_flight")


def test_the_page_follows_a_restart_a_new_model_and_a_growing_index(
    indexed, serve, page, bot, tmp_path
):
    def come_back():  # The page would also notice by itself, within two seconds.
        page.evaluate("dispatchEvent(new Event('focus'))")

    totals = page.locator(".panel summary")
    page.goto(f"{indexed.url}/ui#map")
    page.get_by_role("button", name="book_flight").click()
    selected = page.locator(".panel strong").inner_text()
    (tmp_path / "b.log").write_text("will it rain")
    framevec.index(bot, tmp_path / "b.log", tmp_path / "index")
    come_back()
    expect(totals).to_contain_text("4 log lines")
    expect(page.locator(".panel strong")).to_have_text(selected)

    indexed.stop()
    page.get_by_role("link", name="Search").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_label("Query").fill("feed my cat")
    serve("bot", "--logs", "b.log", "--port", indexed.url.rpartition(":")[2])
    expect(page.locator(".hits")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("link", name="Map", exact=True).click()
    expect(totals).to_contain_text("1 log line")

    page.get_by_role("link", name="Search").click()
    bot.add([Example("feed my cat", "pets")])
    bot.save(tmp_path / "bot")
    expect(page.locator(".hits .intent").first).to_have_text("pets")


def test_a_phone_has_room_to_search_and_shows_a_tapped_point(indexed, phone):
    phone.goto(f"{indexed.url}/ui#search")
    assert phone.get_by_label("Query").bounding_box()["width"] > 300
    phone.get_by_role("link", name="Map").tap()
    box, tooltip = phone.locator("canvas").bounding_box(), phone.get_by_role("tooltip")
    for down in range(100, int(box["height"]), 30):
        phone.touchscreen.tap(box["width"] / 2, box["y"] + down)
        if tooltip.is_visible():
            break
    expect(tooltip).to_contain_text("travel.yml:")


def test_a_server_without_an_index_says_so(server):
    response = server.post("/v1/search", {"text": "hello", "in": "logs"})
    assert response.status_code == 400 and "--index" in response.json()["message"]

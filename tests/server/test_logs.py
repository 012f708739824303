import shutil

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

    bot.add([Example("feed my cat", "pets")])
    bot.save(tmp_path / "bot")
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


def test_a_server_without_an_index_says_so(server):
    response = server.post("/v1/search", {"text": "hello", "in": "logs"})
    assert response.status_code == 400 and "--index" in response.json()["message"]

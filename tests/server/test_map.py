import json

import numpy as np
import pytest
from playwright.sync_api import expect

from framevec import Example
from framevec.runtime.encoder import unit
from framevec.tasks.discovery import map as mapping
from framevec.tasks.discovery.tsne import lay_out


def nearest_other(places):
    distances = np.abs(places[:, None] - places)
    np.fill_diagonal(distances, np.inf)
    return distances.argmin(axis=1)


def test_clusters_stay_apart_and_newcomers_join_their_own():
    random = np.random.default_rng(0)
    clusters = np.arange(600) % 10
    centres = random.standard_normal((10, 64), np.float32)
    vectors = unit(centres[clusters] + 0.5 * random.standard_normal((600, 64), np.float32))
    layout = lay_out(vectors[:300])
    places = np.concatenate([layout.positions, layout.place(vectors[300:])])
    assert (clusters[nearest_other(places)] == clusters).all()
    np.testing.assert_allclose(layout.place(vectors[:300]), layout.positions, atol=0.01)


@pytest.mark.parametrize("count", [1, 2, 3, 5, 40])
def test_few_or_equal_vectors_have_places(count):
    vectors = unit(np.ones((count, 8), np.float32))
    layout = lay_out(vectors)
    assert np.abs([*layout.positions, *layout.place(vectors)]).max() < 1000


def test_a_sample_of_landmarks_maps_every_intent_and_line(bot, monkeypatch, caplog):
    monkeypatch.setattr(mapping, "LANDMARKS", 120)
    monkeypatch.setattr(mapping, "MAX_LOG_LINES", 70)
    logs = [Example(f"book me a flight for day {day}", "ignored") for day in range(80)]
    drawn = mapping.draw_map(bot, logs * 2)
    intents = np.array([point.intent for point in drawn.points])
    assert len(intents) == len(drawn.positions) == len(bot.examples) + 70
    assert set(intents[drawn.examples :]) == {"book_flight"}
    assert (intents[nearest_other(drawn.positions)] == intents).mean() > 0.95
    assert "70 of 80" in caplog.text


def test_the_map_does_not_replace_a_data_file(cli, bot_path, tmp_path):
    run = cli("map", bot_path, "-o", tmp_path / "data.yml")
    assert (run.code, list(tmp_path.iterdir())) == (2, [])


def lasso_everything(page):
    box = page.locator("canvas").bounding_box()
    left, top = box["x"] + 4, box["y"] + 4
    right, bottom = left + box["width"] - 8, top + box["height"] - 8
    page.keyboard.down("Shift")
    page.mouse.move(left, bottom)
    page.mouse.down()
    for corner in [(right, bottom), (right, top), (left, top)]:
        page.mouse.move(*corner)
    page.mouse.up()
    page.keyboard.up("Shift")


@pytest.fixture(params=["served", "saved"])
def shown_map(request, page, project, cli, tmp_path):
    if request.param == "served":
        page.goto(f"{request.getfixturevalue('server').url}/ui#map")
    else:
        saved = tmp_path / "map.html"
        assert cli("map", project / "bot", "--logs", project / "logs.jsonl", "-o", saved).code == 0
        page.goto(saved.as_uri())
    page.wait_for_selector("canvas")
    return page


def test_lasso_legend_zoom_and_hover(shown_map, bot, hostile):
    page, total = shown_map, len(bot.examples) + 3 + 4
    lasso_everything(page)
    page.get_by_role("button", name="All", exact=True).click()
    expect(page.locator(".panel strong")).to_have_text(f"{total} selected")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    saved = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert len(saved) == total
    oslo = {"name": "city", "value": "Oslo", "start": 10, "end": 14, "role": "to"}
    assert {"text": "fly me to Oslo", "intent": None, "slots": [oslo]} in saved
    examples = [{key: each.to_json()[key] for key in saved[0]} for each in bot.examples]
    assert all(example in saved for example in examples)

    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name=hostile.intent).click()
    expect(page.locator(".checklist .utterance").first).to_contain_text(hostile.text)

    # Sweep the pointer across the map until it meets a point.
    tooltip = page.locator("canvas").evaluate("""(canvas) => {
        const { left, top, width, height } = canvas.getBoundingClientRect();
        const tooltip = document.querySelector(".tooltip");
        for (let at = 0; tooltip.hidden && at < width * height / 20; at += 20) {
            const [clientX, clientY] = [left + at % width, top + 20 * Math.floor(at / width)];
            canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        }
        return tooltip.querySelector(".utterance").textContent;
    }""")
    assert tooltip in [record["text"] for record in saved]

    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    lasso_everything(page)
    expect(page.locator(".panel strong")).not_to_contain_text(f"{total} selected")
    page.keyboard.press("0")
    lasso_everything(page)
    expect(page.locator(".panel strong")).to_contain_text(f"{total} selected")


def test_a_selection_is_extended_named_accepted_and_undone(server, page, decisions):
    page.goto(f"{server.url}/ui#map")
    page.get_by_role("button", name="out of scope").click()
    page.locator(".panel summary").click()
    flights = page.get_by_role("button", name="book_flight")
    expect(flights.get_by_title("Log lines")).to_have_text("○ 1")
    flights.click()
    expect(page.locator(".checklist label:has(:checked)", has_text="travel.yml")).to_have_count(0)
    page.get_by_role("button", name="None").click()
    for text in ("sourdough", "fly me to Oslo"):
        page.get_by_label(text).check()
    page.get_by_label("Intent", exact=True).fill("errand")
    page.keyboard.press("Enter")
    expect(page.locator(".status")).to_contain_text("Accepted 2 texts as errand.")
    frames = {str(edit.wanted.frame) for edit in decisions.edits()}
    assert frames == {"errand()", "errand(city:to=Oslo)"}
    assert server.get("/ui/review/selections").json()["total"] == 2

    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".panel strong")).to_have_text("2 selected")
    assert not decisions.all()
    page.get_by_label("Keep the slots").uncheck()
    page.get_by_label("Intent", exact=True).fill("errand")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert {str(edit.wanted.frame) for edit in decisions.edits()} == {"errand()"}
    page.get_by_role("button", name="out of scope").click()
    expect(page.locator(".checklist")).to_be_visible()
    page.keyboard.press("Escape")  # The map was never clicked.
    expect(page.locator(".checklist")).to_be_hidden()


def test_selected_examples_move_to_another_intent(server, decisions, bot, eventually):
    drawn = eventually(lambda: (points := server.get("/ui/map").json()).get("texts") and points)
    url = f"/ui/map/{drawn['revision']}/label"
    assert server.post(url, {"rows": [len(drawn["texts"])], "intent": "x"}).status_code == 400
    assert server.post(url, {"rows": [0], "intent": "errand"}).ok
    (edit,) = decisions.edits()
    assert (edit.seen.source, edit.wanted.intent) == (bot.examples[0].source, "errand")


def test_log_lines_are_rings_however_many_there_are(server, page):
    xs, ys = (axis.ravel().tolist() for axis in np.mgrid[:100, :60])
    blank = {"texts": [""] * 6000, "intents": ["a"] * 6000, "slots": [], "sources": []}
    page.route("**/ui/map", lambda route: route.fulfill(json=dict(blank, x=xs, y=ys, examples=1)))
    page.goto(f"{server.url}/ui#map")
    page.wait_for_function("() => document.querySelector('canvas')?.width > 300")
    # The last point lies in the bottom right corner of what is painted.
    centre, rim = page.locator("canvas").evaluate("""(canvas) => {
        const { width, height } = canvas;
        const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
        const red = (x, y) => data[4 * (y * width + x)];
        const last = data.findLastIndex((value) => value < 200) >> 2;
        const [x, y] = [last % width - 1, Math.floor(last / width) - 2];
        return [red(x, y), red(x, y + 2)];
    }""")
    assert (centre, rim < 200) == (255, True)


def test_a_query_falls_among_its_intent(server, page):
    page.goto(f"{server.url}/ui")
    page.get_by_label("Utterance").fill("will it snow in Oslo tomorrow")
    with page.expect_response("**/ui/map/*") as located:
        page.get_by_role("link", name="On the map").click()
    expect(page.get_by_label("Query")).to_have_value("will it snow in Oslo tomorrow")
    place, points = located.value.json(), server.get("/ui/map").json()
    distances = np.hypot(np.subtract(points["x"], place["x"]), np.subtract(points["y"], place["y"]))
    assert points["intents"][distances.argmin()] == "weather"

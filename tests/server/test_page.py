import re

from playwright.sync_api import expect


def test_try_shows_intent_slots_and_neighbours_as_you_type(server, page):
    page.goto(f"{server.url}/ui")
    page.get_by_label("Utterance").press_sequentially("😀 fly from Dallas to Boston")
    expect(page.locator(".parse mark").last).to_have_text("Boston")
    expect(page.locator(".parse mark").last).to_have_attribute("data-label", "city:to")
    expect(page.locator(".parse .intent")).to_have_text("book_flight")
    expect(page.locator(".hits .intent").first).to_have_text("book_flight")
    expect(page.locator(".hits .place").first).to_contain_text("travel.yml:")

    page.get_by_label("Utterance").fill("explain the mitochondrial respiratory chain")
    expect(page.locator(".verdict")).to_contain_text("out of scope")


def test_try_shows_each_request_with_its_negation_and_typed_values(server, page):
    page.goto(f"{server.url}/ui")
    page.get_by_label("Utterance").fill("😀 don't cancel my booking")
    expect(page.locator(".request .badge")).to_have_text("negated")
    two = "😀 book a hotel in Oslo and then what's the weather in Lima tomorrow"
    page.get_by_label("Utterance").fill(two)
    expect(page.locator(".request .intent")).to_have_text(["book_hotel", "weather"])
    expect(page.locator(".request mark")).to_have_text(["Oslo", "Lima", "tomorrow"])
    expect(page.locator(".request").last).to_contain_text(re.compile(r"Whole frame \d+%"))
    dated = re.compile(r"date = \d{4}-\d\d-\d\d")
    expect(page.locator(".request mark").last).to_have_attribute("data-label", dated)

    page.get_by_label("Utterance").fill("Boston")
    page.get_by_label("As the answer").select_option("city:from")
    expect(page.locator(".request mark")).to_have_text(["Boston"])
    expect(page.locator(".request mark")).to_have_attribute("data-label", "city:from")


def test_markup_in_texts_and_intents_stays_text(server, page, hostile):
    page.goto(f"{server.url}/ui")
    page.get_by_label("Utterance").fill(hostile.text)
    expect(page.locator(".parse .utterance")).to_have_text(hostile.text)
    expect(page.locator(".parse .intent")).to_have_text(hostile.intent)

    page.get_by_role("link", name="Search").click()
    page.get_by_label("Query").fill(hostile.text)
    expect(page.locator(".hits .utterance").first).to_have_text(hostile.text)
    page.get_by_role("button", name="Frame").click()
    page.keyboard.type("<scr")
    expect(page.get_by_role("option")).to_have_text([hostile.intent])


def test_search_completes_a_frame(server, page):
    page.goto(f"{server.url}/ui#search")
    page.get_by_role("button", name="Frame").click()
    page.keyboard.type("book_")
    expect(page.get_by_role("option")).to_have_text(["book_flight", "book_hotel"])
    page.keyboard.press("Tab")
    page.keyboard.type("city:")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.type("=Paris")
    expect(page.get_by_label("Query")).to_have_value("book_flight(city:to=Paris")
    expect(page.locator(".hits .utterance").first).to_have_text("fly me to Paris")

    page.keyboard.type(", dates)")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'date'")


def test_completing_inside_a_frame_replaces_the_whole_name(server, page):
    page.goto(f"{server.url}/ui#search")
    page.get_by_role("button", name="Frame").click()
    query = page.get_by_label("Query")
    for frame, caret, typed in [("book_tel(city=Rome)", 5, "h"), ("book_hotel(cty=Rome)", 12, "i")]:
        query.fill(frame)
        query.evaluate("(input, at) => input.setSelectionRange(at, at)", caret)
        page.keyboard.type(typed)
        page.get_by_role("option", name=re.compile("^(book_hotel|city)$")).click()
        expect(query).to_have_value("book_hotel(city=Rome)")
    expect(page.locator(".hits")).to_be_visible()
    query.fill("weath")  # Half of a name does not leave the old hits on show.
    expect(page.locator(".hits")).to_be_hidden()


def test_a_hung_server_or_a_proxys_error_leaves_no_old_answer(server, page):
    page.goto(f"{server.url}/ui")
    page.get_by_label("Utterance").fill("hello")
    expect(page.locator(".parse")).to_be_visible()
    held = []
    page.route("**/v1/parse", lambda route: held.append(route))
    page.get_by_label("Utterance").fill("goodbye")
    expect(page.locator(".result")).to_have_text("Waiting for the server…")
    held[0].fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")
    expect(page.get_by_role("alert")).to_contain_text("a proxy replied instead (502")


def test_the_api_page_sends_its_examples(server, page):
    page.goto(f"{server.url}/docs")
    page.get_by_text("/v1/rerank").click()
    page.get_by_role("button", name="Send").click()
    expect(page.locator("pre")).to_contain_text('"frame": "book_flight(city:to=Boston)"')


def test_the_page_asks_for_the_token(locked_server, page):
    page.goto(f"{locked_server.url}/ui#review")
    token = page.get_by_label("This server needs its token")
    token.fill("wrong")
    token.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That was not the token.")
    token.fill("s3cret")
    token.press("Enter")
    expect(page.locator("main")).to_contain_text("Nothing to review")

"""Every lesson's every slide, as a clicker reaches it."""

import io
import random
from pathlib import Path
from urllib.parse import urlencode

import pytest
import zxingcpp
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from tests.support.accessibility import PHONE, THOROUGH
from tests.support.browser import press
from webapp.lessons import catalogue

WIDE, SQUARE = {"width": 1280, "height": 720}, {"width": 1024, "height": 768}
ROOM = "http://statistics.room.test"
LONG_STEP = "/tables/customers/rows?where=age<=30 or student=yes&sort=age&view=projector"
AUDIT = (Path(__file__).parents[1] / "support/slide_audit.js").read_text("utf-8")
# The loop runs in the page, which saves a round trip for each press.
WALK = f"""async (key) => {{
  const audit = {AUDIT};
  const seen = [];
  for (;;) {{
    const place = document.querySelector(".place").textContent;
    seen.push({{ place, ...(await audit(key)) }});
    if (place === (key === "PageDown" ? "Results" : "Answer")) return seen;
    await new Promise((resolve, reject) => {{
      document.addEventListener("updated", () => setTimeout(resolve), {{ once: true }});
      const trouble = () => document.querySelector(".problems")?.textContent;
      setTimeout(() => reject(`No slide came after ${{place}}: ${{trouble()}}`), 120_000);
      const press = new KeyboardEvent("keydown", {{ key, bubbles: true, cancelable: true }});
      document.body.dispatchEvent(press);
    }});
  }}
}}"""


# Long text in cells, a long bar chart, a deep tree, long code, a wide matrix and a long root.
AWKWARD = [
    ("/lessons/markov-chain", "This site’s readers", 6),
    ("/lessons/association-rules", "The Customers table", 3),
    ("/lessons/association-rules", "The Customers table", 4),
    ("/lessons/genetic-programming", "A dip between two limits", 32),
    ("/tables/customers/rows", "Young or studying", 2),
    ("/regression/zarthan", "", 3),
    ("/lessons/knn", "The same, scaled", 2),
]
PROGRAMME = """maximise 45 chairs + 80 tables + 62.5 desks
5 chairs + 20 tables + 13 desks <= 400
10 chairs + 15 tables + 11 desks <= 450
chairs + tables >= 12
desks <= 9
chairs, tables, desks >= 0"""
PAY = "31250 28400 45900.5 39800 52100 33333 29950 141000 36700 41200 38050"
WIDE_MATHEMATICS = [
    ("/lessons/linear-programming", {"programme": PROGRAMME, "step": 3}),
    ("/lessons/describe", {"values": PAY, "step": 7}),
    ("/matrix/inverse", {"a": "4.2 -1 3 .5 7;2 6.5 -3 1 2;-1 2 8 4.25 -3;3 1 -2 9 1;5 -4 1 2 11"}),
]


def cases():
    for lesson in catalogue.lessons():
        firsts = [each.examples[0] for each in lesson.listed_choices if each.examples]
        for example in lesson.examples if THOROUGH else firsts or lesson.examples[:1]:
            yield pytest.param(lesson.path, example.query, id=f"{lesson.path} {example.title}")


@pytest.fixture(scope="module")
def screen(browser, site):
    """One tab for all, so that the font and styles load once."""
    with browser.new_context(base_url=site) as context:
        context.set_default_timeout(120_000)
        yield context.new_page()


@pytest.mark.parametrize(("path", "query"), list(cases()))
def test_a_clicker_shows_all_of_every_step_forwards_and_back(screen, path, query):
    query = urlencode(query, doseq=True)
    # The server may close the idle connection just as it is used again, which browsers also retry.
    count = len(screen.request.get(f"{path}.json?{query}", max_retries=2).json()["steps"])
    places = ["Answer", *(f"Step {n} of {count}" for n in range(1, count + 1)), "Results"]
    screen.set_viewport_size(WIDE)
    screen.goto(f"{path}?{query}&view=projector")
    forwards = screen.evaluate(WALK, "PageDown")
    resized = screen.evaluate_handle("[new Promise((done) => addEventListener('resize', done))]")
    screen.set_viewport_size(SQUARE)
    resized.evaluate("async ([promise]) => void (await promise)")
    while screen.locator("#steps-on").is_visible():  # the results may now take more parts
        screen.keyboard.press("PageDown")
    back = screen.evaluate(WALK, "PageUp")
    assert [each["place"] for each in forwards + back] == places + places[::-1]
    walks = {"wide": forwards, "square": back}
    faults = [(size, e["place"], e["faults"]) for size in walks for e in walks[size] if e["faults"]]
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize(("path", "title", "step"), AWKWARD)
def test_an_awkward_step_fits_with_its_picture(screen, path, title, step):
    (lesson,) = (each for each in catalogue.lessons() if each.path == path)
    query = next(each.query for each in lesson.examples if title in each.title)
    for size in WIDE, SQUARE:
        screen.set_viewport_size(size)
        screen.goto(f"{path}?{urlencode(query, doseq=True)}&view=projector&step={step}")
        shown = screen.evaluate(AUDIT, "PageDown")
        assert shown["faults"] == []
        assert shown["pictures"]


@pytest.mark.parametrize("size", [WIDE, SQUARE])
def test_a_step_s_two_charts_are_seen_together(screen, size):
    screen.set_viewport_size(size)
    screen.goto("/lessons/nmf?view=projector&step=2")
    for chart in "features", "fit":
        expect(screen.locator(f"#chart-step-{chart} .plot")).to_be_in_viewport(ratio=1)
    expect(screen.locator("#part-count")).to_be_empty()


@pytest.mark.parametrize("size", [WIDE, SQUARE])
def test_a_clicker_shows_every_question_of_a_sheet(open_page, size):
    page = open_page(viewport=size)
    page.goto("/practice/matrices?view=projector")
    shown = page.evaluate(AUDIT, "PageDown")
    assert shown["faults"] == []
    assert shown["parts"] > page.locator(".problem").count() > 1
    expect(page.get_by_role("link", name="Back")).to_be_visible()


def test_arrows_go_through_a_long_step_and_come_back_to_its_end(open_page):
    page = open_page(viewport=SQUARE)
    page.goto(f"{LONG_STEP}&step=2")
    for key, place, part in [
        ("ArrowDown", "Step 2", 2),
        ("ArrowRight", "Results", 1),
        ("ArrowLeft", "Step 2", 2),
        ("ArrowUp", "Step 2", 1),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".place")).to_contain_text(place)
        expect(page.locator("#part-count")).to_contain_text(f"Part {part} of")


@pytest.mark.parametrize(("path", "query"), WIDE_MATHEMATICS)
def test_wide_mathematics_is_whole_and_seen_with_its_picture(screen, path, query):
    screen.set_viewport_size(SQUARE)
    screen.goto(f"{path}?{urlencode(query)}&view=projector")
    assert screen.evaluate(AUDIT, "PageDown") == {"faults": [], "parts": 1, "pictures": 1}
    expect(screen.locator(".band")).to_have_count(0)


def test_a_wide_tree_stays_on_a_small_screen(open_page):
    draws = random.Random(1)
    names = ["regularly present", "sometimes present", "rarely present"]
    rows = [",".join([*draws.choices(names, k=2), draws.choice("pf")]) for _ in range(30)]
    page = open_page(viewport=SQUARE)
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("\n".join(["lectures,seminars,outcome", *rows]))
    press(page, "Preview")
    press(page, "Store the table")
    page.goto(f"{page.url.partition('?')[0]}/tree?view=projector&step=2")
    expect(page.locator(".drawn .plot")).to_be_in_viewport(ratio=0.5)


def test_a_lost_connection_leaves_the_slide_as_it_is(open_page):
    page = open_page(viewport=SQUARE)
    page.goto("/lessons/linear-programming?view=projector&step=2")
    before = page.locator(".slide").bounding_box()
    page.context.set_offline(True)
    page.keyboard.press("PageDown")
    expect(page.locator(".problems")).to_contain_text("You are offline")
    expect(page.locator(".problems")).not_to_contain_text("out of date")
    expect(page.locator(".slide")).to_have_css("opacity", "1")
    assert page.locator(".slide").bounding_box() == before
    page.context.set_offline(False)
    expect(page.locator(".place")).to_contain_text("Step 3")


def test_going_back_reaches_a_step_s_end_though_the_slide_is_laid_out_meanwhile(open_page):
    page = open_page(viewport=SQUARE)
    page.goto(f"{LONG_STEP}&part=results")
    page.evaluate(
        "document.querySelector('#steps-back').click(), dispatchEvent(new Event('resize'))"
    )
    expect(page.locator(".place")).to_contain_text("Step 2")
    expect(page.locator("#part-count")).to_have_text("Part 2 of 2")


def test_changing_an_input_keeps_the_slide_and_the_clicker(open_page):
    page = open_page(viewport=WIDE)
    page.goto("/distributions/normal?mu=100&sigma=15&event=X>130&view=projector")
    page.keyboard.press("PageDown")
    expect(page.locator("#step-1")).to_be_visible()
    page.keyboard.press("i")
    page.locator("#field-mu").fill("117")
    page.wait_for_url("**mu=117**")
    expect(page.locator("#step-1")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator("#step-2")).to_contain_text("117")


def test_the_list_of_slides_leads_to_any_of_them(page):
    page.goto("/regression/zarthan?view=projector")
    page.get_by_role("button", name="Slides").click()
    page.locator("#to-step-30").click()
    expect(page.locator(".place")).to_have_text("Step 30 of 30")
    expect(page.locator("#slides")).to_be_hidden()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("heading", name="All results")).to_be_visible()


@pytest.mark.parametrize("size", [WIDE, PHONE])
def test_a_long_working_has_a_list_that_leads_to_each_step(page, size):
    page.set_viewport_size(size)
    page.goto("/regression/zarthan")
    steps = page.get_by_role("navigation", name="Steps")
    titles = page.locator(".steps > li > h3").all_text_contents()
    assert steps.locator("a > span").all_text_contents() == titles
    steps.locator("#to-step-22").click()
    expect(page.locator("#step-22 > h3")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]

    page.goto("/regression/zarthan?step=3")
    steps.locator("#to-step-22").click()
    expect(page.locator("#step-22 > h3")).to_be_in_viewport()
    expect(steps.locator("[aria-current]")).to_contain_text(titles[21])


def scanned(page, shrink):
    """What ZXing reads in a small, blurred photograph of the whole screen."""
    photograph = Image.open(io.BytesIO(page.screenshot())).convert("L").reduce(shrink)
    (code,) = zxingcpp.read_barcodes(photograph.filter(ImageFilter.GaussianBlur(0.7)))
    return code.text


@pytest.mark.parametrize(("count", "size"), [(3, WIDE), (60, SQUARE), (3000, WIDE)])
def test_the_code_scans_from_a_seat_however_long_the_address(open_page, site, count, size):
    # Stands in for the network: requests for the room's address go to the local server.
    def relay(route):
        url = route.request.url.replace(ROOM, site)
        route.fulfill(response=route.fetch(url=url, headers={"Host": ROOM.removeprefix("http://")}))

    draws = random.Random(count)
    values = [draws.randrange(10**6) for _ in range(count)]
    query = urlencode({"a": "1 2; 3 4"} if count == 3 else {"data": " ".join(map(str, values))})
    path = "/matrix/det" if count == 3 else "/lessons/fit-distribution"
    page = open_page(viewport=size)
    page.route(f"{ROOM}/**", relay)
    page.goto(f"{ROOM}{path}?{query}&view=projector")
    assert page.evaluate(AUDIT, "PageDown")["faults"] == []  # a long answer comes before the code
    expect(page.locator(".invitation svg")).to_be_in_viewport(ratio=1)
    link = scanned(page, shrink=3)
    page.keyboard.press("q")
    assert scanned(page, shrink=7) == link
    assert page.goto(link.replace(ROOM, site)).url == f"{site}{path}?{query}"

"""Slow typing in each kind of box: nothing moves, and nothing is refused, until the box is left."""

import pytest
from playwright.sync_api import expect

# Counts the replies that are awaited, so that a test can wait until the page has dealt with each.
COUNT_REQUESTS = """
window.awaited = 0;
const send = fetch;
window.fetch = async (...request) => {
    awaited++;
    try {
        const reply = await send(...request);
        const text = await reply.text();
        return Object.assign(reply, { text: () => text });
    } finally {
        awaited--;
    }
};"""
LAYOUT = "[...inputs.querySelectorAll(`[name]:not([type=hidden])`)].map((each) => each.name)"
PAUSE = 1000  # well over the script's own


@pytest.fixture
def page(live_page):
    live_page.add_init_script(COUNT_REQUESTS)
    live_page.clock.install()
    return live_page


def pause(page):
    page.clock.run_for(PAUSE)
    while page.evaluate("awaited"):
        page.wait_for_timeout(20)


def type_slowly(page, box, pieces):
    """Replaces the box's text, and checks the page in the pause after each piece."""
    box.click()
    layout, typed = page.evaluate(LAYOUT), ""
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("Delete")
    for piece in ("", *pieces):
        page.keyboard.type(piece)
        typed += piece
        pause(page)
        assert page.evaluate(LAYOUT) == layout, typed
        assert page.locator(".problems, .error, [aria-invalid]").count() == 0, typed
        assert box.input_value() == typed
        assert box.evaluate("box => box === document.activeElement"), typed
        assert page.locator(".answer").count()


@pytest.mark.parametrize(
    ("path", "box", "half", "rest", "answer"),
    [
        ("/matrix/det?a=1+0;0+8", "#a-1-1", ["-", "1", "/"], "4", "by 2"),
        ("/matrix/det?a=1+0;0+8", "#a-1-1", ["s", "qrt("], "9)", "by 24"),
        ("/matrix/det?a=1+0;0+8", "#field-a", ["[", "2 1;", " 1"], " 3]", "by 5"),
        ("/matrix/calculator?a=2&expr=A", "#field-expr", ["det(", "A^"], "5)", "32"),
        ("/distributions/exponential?event=X>1", "#field-rate", ["1", "e"], "-1", "0.904837"),
        ("/distributions/normal", "#field-event", ["X", " >"], " 2", "0.0227501"),
        ("/distributions/normal?event=X>1", "#field-event_a", ["-"], "2", "0.97725"),
        ("/lessons/spread?values=1+2", "#field-values", ["4, 8", ", 1/"], "(1/9)", "mean=7"),
        ("/lessons/newton-root?f=x-1", "#field-f", ["x", " -"], " 12", "12"),
        ("/regression", "#field-formula", ["sales ~", " log("], "income)", "income"),
        ("/regression", "#field-where", ["sales", " >"], " 0", "3.45261"),
        ("/regression/zarthan", "[name=sales] >> nth=0", ["324/"], "2", "3.45261"),
        ("/tables/customers", "#field-q", ["stud", "ent="], "yes", "0.5"),
        (
            "/lessons/trend?data=t,y%0A1,2%0A2,5%0A3,4",
            "#field-data",
            ["t,"],
            "y\n1,7\n2,14\n3,21",
            "7",
        ),
    ],
)
def test_a_half_typed_box_keeps_the_form_and_the_last_result(page, path, box, half, rest, answer):
    page.goto(path)
    box = page.locator(box)
    type_slowly(page, box, half)
    expect(page.locator("#result.waiting")).to_be_visible()
    page.keyboard.type(rest)
    pause(page)
    expect(page.locator("#result:not(.waiting, .stale) .answer")).to_contain_text(answer)
    expect(box).to_be_focused()


@pytest.mark.parametrize("key", ["Tab", "Enter"])
def test_a_bad_cell_is_named_once_it_is_left_and_can_be_mended(page, key):
    page.set_viewport_size({"width": 375, "height": 740})
    page.goto("/matrix/det?a=1+0;0+8")
    cell = page.locator("#a-1-1")
    type_slowly(page, cell, ["1/"])
    page.keyboard.press(key)
    expect(page.locator(".problems")).to_contain_text("Row 1, column 1")
    expect(cell).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#a-1-2" if key == "Tab" else "#a-1-1")).to_be_focused()
    cell.press("End")
    page.keyboard.type("2")
    expect(page.locator("#result:not(.stale) .answer")).to_contain_text("by 4")


def test_districts_are_typed_row_after_row_and_cleared_where_they_stand(page):
    page.goto("/regression/zarthan")
    page.get_by_label("Sales, row 16").click()
    for text in ("100", "150"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
        pause(page)
        assert page.locator(".problems").count() == 0
    for text in ("2400", "110", "160"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.type("2500")
    expect(page.locator("#step-1 h3")).to_have_text("X (17 × 3)")
    page.get_by_label("Sales, row 16").focus()
    for _ in range(3):
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.press("Delete")
        page.keyboard.press("Tab")
    expect(page.locator("#step-1 h3")).to_have_text("X (16 × 3)")
    expect(page.locator(":focus")).to_have_value("110")


def test_a_chain_is_resized_and_filled_in_with_no_error_on_the_way(page):
    page.goto("/lessons/markov-chain")
    page.locator("#field-p_rows").focus()
    page.locator("#field-p_rows").select_option("2")
    pause(page)
    expect(page.locator(".matrix-cells input")).to_have_count(4)
    cells = ["0.7", "0.3", "0.3", "0.4"]
    for place, text in enumerate(["0.8", "0.2", "0.1", "0.9"]):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
        pause(page)
        cells[place] = text
        expect(page.locator("#field-p")).to_have_value("{} {}; {} {}".format(*cells))
        assert page.locator(".problems, .error, [aria-invalid]").count() == 0
    expect(page.locator(".answer")).to_contain_text("0.562")  # the corner of P³


@pytest.mark.parametrize("keys", [["Tab", "Enter"], ["Shift+Tab"], ["Tab"] * 5])
def test_a_matrix_that_is_left_wrong_is_refused(page, keys):
    page.goto("/lessons/markov-chain")
    page.locator("#field-p_rows").focus()
    page.locator("#field-p_rows").select_option("2")
    pause(page)
    expect(page.locator(".matrix-cells input")).to_have_count(4)
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".problems")).to_contain_text("0.7")
    expect(page.locator("#error-p")).to_be_visible()

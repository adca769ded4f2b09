"""Picking a number or a matrix to check, with a mouse, a finger and the keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import PHONE

LAPTOP = {"width": 1280, "height": 720}
T_TEST = "/lessons/hypothesis-tests?mean=496&sd=9&n=25&null=500"


@pytest.fixture(params=[LAPTOP, PHONE], ids=["laptop", "phone"])
def reader(request, live_page):
    live_page.set_viewport_size(request.param)
    return live_page


def open_check(page, url):
    page.goto(url)
    page.get_by_text("Why is my answer different?").click()


def answer(page, chosen, mine, words):
    expect(page.locator("#field-check option:checked")).to_have_text(chosen)
    expect(page.locator("#field-mine")).to_be_focused()
    expect(page.locator("#field-mine")).to_be_in_viewport()
    page.keyboard.type(mine)
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_contain_text(words)
    expect(page.locator(".verdict")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_number_in_a_step_and_then_one_in_a_sentence(reader):
    open_check(reader, T_TEST)
    number = reader.locator("#step-3 mn", has_text="1.8").last
    number.click()
    answer(reader, "1.8 in step 3", "9/5", "Right")
    expect(number).to_be_in_viewport()
    sentence = reader.locator(".answer p")
    sentence.evaluate("p => p.scrollIntoView({ block: 'center' })")
    x, y = sentence.evaluate(
        """p => {
            const node = [...p.childNodes].find((each) => each.data?.includes("499.715"));
            const range = new Range();
            range.setStart(node, node.data.indexOf("499.715") + 3);
            const { x, y } = range.getBoundingClientRect();
            return [x, y + 8];
        }"""
    )
    reader.mouse.click(x, y)
    answer(reader, "confidence interval (upper)", "496 ± 3.7", "Right")


def test_a_matrix_by_one_of_its_entries(reader):
    open_check(reader, "/matrix/lu")
    reader.locator("#step-2 mtable.matrix mtd").nth(7).click()
    chosen = "matrix in step 2 (3,2)"
    answer(reader, chosen, "4 -6 0; 2 1 1; -2 7 3", "Row 3, column 3: you have 3")
    reader.locator(".answer mtable.matrix").nth(1).locator("mtd").nth(4).click()
    answer(reader, "U (2,2)", "-8", "without pivoting")


def test_a_fraction_with_a_root_is_not_one_number(live_page):
    open_check(live_page, T_TEST)
    live_page.locator("#step-3 msqrt mn", has_text="25").click()
    answer(live_page, "25 in step 3", "25", "Right")


def test_a_cell_of_a_table_by_keyboard(reader):
    open_check(reader, "/lessons/markov-chain")
    reader.locator("#table-states .scroll").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        reader.keyboard.press(key)
    answer(reader, "Next (sun) in “The chance of each state”", "70%", "Right")


def test_the_step_on_show_stays_and_a_closed_check_picks_nothing(live_page):
    live_page.goto(f"{T_TEST}&step=3")
    number = live_page.locator("#step-3 mn", has_text="1.8").last
    number.click()
    expect(live_page.locator("#field-mine")).to_be_hidden()
    live_page.get_by_text("Why is my answer different?").click()
    number.click()
    answer(live_page, "1.8 in step 3", "1.8", "Right")
    expect(live_page.locator(".steps > li")).to_have_count(1)


def test_a_page_with_no_headline_keeps_the_check_out_of_its_links(live_page):
    live_page.goto("/tables/customers/cross")
    expect(live_page.locator("#field-check")).to_have_value("")


def test_by_name_without_the_script(open_page):
    open_check(page := open_page(java_script_enabled=False), T_TEST)
    for label, mine, words in (
        ("step 3", "1.7", "Nothing in step 3"),
        ("1.8 in step 3", "1.8", "Right"),
    ):
        page.locator("#field-check").select_option(label=label)
        page.get_by_label("My answer").fill(mine)
        page.get_by_role("button", name="Check", exact=True).click()
        expect(page.locator(".verdict")).to_contain_text(words)


def test_an_entry_that_may_be_right_and_then_the_general_solution(reader):
    open_check(reader, "/matrix/solve?a=1+2+0;0+0+1&b=1;3")
    for mine, words in (("x = 7", "That may be right."), ("x = 1 - 2t, y = t, z = 3", "Right,")):
        reader.locator("#field-mine").fill(mine)
        reader.keyboard.press("Enter")
        expect(reader.locator(".verdict")).to_contain_text(words)


def test_an_unknown_name_is_settled_by_picking_a_value(reader):
    open_check(reader, T_TEST)
    reader.locator("#field-mine").fill("wobble = 1.8")
    reader.keyboard.press("Enter")
    reader.get_by_role("link", name="SE in step 3").click()
    expect(reader.locator(".verdict")).to_contain_text("Right")
    expect(reader.locator("#field-check option:checked")).to_have_text("1.8 in step 3")


def test_back_keeps_an_answer_that_is_not_checked_yet(live_page):
    open_check(live_page, T_TEST)
    box = live_page.locator("#field-mine")
    box.fill("0.5")
    box.press("Enter")
    expect(live_page.locator(".verdict")).to_be_visible()
    box.fill("0.036")
    live_page.go_back()
    expect(live_page.locator(".verdict")).to_have_count(0)
    expect(box).to_have_value("0.036")

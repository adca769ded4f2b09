"""Live updates: slow replies, focus, keys and history."""

import re

import pytest
from playwright.sync_api import expect

from webapp import create_app
from webapp.server import limits


@pytest.fixture
def page(live_page):
    return live_page


def hold_next_request(page, act):
    """Acts, and gives the request that follows, which waits until it is told to continue."""
    held = []
    # The route stays, since Playwright lets a held request go once the last route is removed.
    pages = re.compile(r"\?(?!v=)")  # not the icon, which the browser asks for when it likes
    page.route(pages, lambda route: route.continue_() if held else held.append(route))
    act()
    while not held:
        page.wait_for_timeout(20)
    return held[0]


def test_cells_typed_while_a_reply_is_on_its_way_all_count(page):
    page.goto("/matrix/det?a=1 0; 0 1")
    page.clock.install()
    first = hold_next_request(page, lambda: page.get_by_label("row 1, column 1").fill("2"))
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    page.get_by_label("row 2, column 2").fill("7")
    first.continue_()
    expect(page.locator(".answer")).to_contain_text("areas by 2")
    page.clock.resume()
    expect(page.locator(".answer")).to_contain_text("areas by 14")
    expect(page.get_by_label("row 2, column 2")).to_be_focused()


def test_a_builder_edit_survives_a_quick_press_of_calculate(page):
    page.goto("/distributions/normal?event=X>1")
    hold_next_request(page, lambda: page.locator("#field-event_a").fill("2"))
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".answer")).to_contain_text("0.0227501")


def test_my_answer_survives_a_reply(page):
    page.goto("/distributions/normal?event=X>1")
    page.get_by_text("Why is my answer different?").click()
    slow = hold_next_request(page, lambda: page.locator("#field-mu").fill("1"))
    page.get_by_label("My answer").fill("0.4")
    slow.continue_()
    expect(page.locator(".answer .formula")).to_have_text("P(X>1)=0.5")
    expect(page.get_by_label("My answer")).to_have_value("0.4")


def test_going_forward_drops_the_reply_to_going_back(page):
    page.goto("/distributions/exponential?rate=1&event=X>1")
    page.locator("#field-rate").fill("3")
    expect(page).to_have_url(re.compile("rate=3"))
    back = hold_next_request(page, page.go_back)
    with page.expect_request_finished(), page.expect_event("requestfailed") as failed:
        page.go_forward()
    assert failed.value == back.request
    expect(page.locator("#field-rate")).to_have_value("3")
    expect(page.locator(".answer")).to_contain_text("0.0497871")


def test_a_slider_that_has_moved_on_gives_up_its_slow_request(page):
    page.goto("/distributions/exponential?rate=1&event=X>1")
    slider = page.locator("[type=range][data-for=field-rate]")
    slow = hold_next_request(page, lambda: slider.press("ArrowRight"))
    with page.expect_event("requestfailed") as failed:
        slider.press("End")
    assert failed.value == slow.request
    expect(page).to_have_url(re.compile(f"rate={slider.input_value()}"))


def test_the_words_for_a_limit_are_shown_over_the_last_result(page, tmp_path):
    error, client = limits.too_slow(30), create_app(tmp_path).test_client()
    refusal = client.get("/distributions/normal", environ_base={limits.REFUSAL: error})
    page.goto("/distributions/normal")
    slow = hold_next_request(page, lambda: page.locator("#field-mu").fill("1"))
    slow.fulfill(status=refusal.status_code, content_type="text/html", body=refusal.text)
    expect(page.locator(".stale .problems")).to_contain_text(error.description)


def test_enter_keeps_stepping_forward_and_each_step_is_announced(page):
    page.goto("/matrix/det")
    page.get_by_role("link", name="One step at a time").focus()
    for number in (1, 2, 3):
        page.keyboard.press("Enter")
        expect(page.locator("#working")).to_contain_text(f"Step {number} of")
    expect(page.locator("#status")).to_contain_text("Clear column 2")


def test_a_fraction_is_announced_as_one(page):
    page.goto("/lessons/bayes")
    page.get_by_role("button", name="Calculate").press("Enter")
    expect(page.locator("#status")).to_contain_text("10 over 109")


def test_a_question_is_asked_and_its_answer_reached_by_keyboard_alone(page):
    page.goto("/distributions/normal?event=X>1")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # skips the masthead
    for _ in range(10):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "field-mu":
            break
    page.keyboard.type("1\n")
    expect(page.locator("#status")).to_contain_text("=0.5")
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("link", name="Skip to the answer")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_be_focused()


def test_arrow_keys_move_a_handle(page):
    page.goto("/distributions/binomial?n=20&p=0.3&event=X<=6")
    handle = page.locator(".handle")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        handle.press(key)
    expect(page.locator(".answer")).to_contain_text("0.886669")
    expect(handle).to_have_attribute("aria-valuenow", "8")
    expect(handle).to_be_focused()


def test_upload_controls_that_a_menu_brings_in_work(page):
    page.goto("/lessons/markov-chain")
    page.get_by_label("Make the chain from").select_option("visits")
    page.get_by_text("Paste or upload your own").click()
    page.get_by_label("Or paste cells").fill("visitor,page\n1,home\n1,cart\n1,home\n")
    page.get_by_role("button", name="Calculate").click()
    expect(page).to_have_url(re.compile("table=pasted"))

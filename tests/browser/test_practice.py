"""Answering a practice sheet on a phone."""

from playwright.sync_api import expect


def test_back_from_a_worked_solution_keeps_unchecked_answers(page):
    page.goto("/practice/normal?seed=7")
    for number in (1, 2, 3):
        page.locator(f"#field-mine{number}").press_sequentially(f"0.{number}")
    page.get_by_role("link", name="Worked solution to question 3").click()
    expect(page.locator(".answer")).to_be_visible()
    page.go_back()
    for number in (1, 2, 3):
        expect(page.locator(f"#field-mine{number}")).to_have_value(f"0.{number}")


def test_checking_keeps_the_focus_in_the_box_and_the_question_in_sight(page):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto("/practice/normal?seed=42")
    box = page.locator("#field-mine3")
    box.fill("0.2927")
    box.press("Enter")
    expect(page.locator("#question-3 .verdict")).to_be_in_viewport()
    expect(page.locator("#question-3 .problem")).to_be_in_viewport(ratio=1)
    expect(box).to_be_focused()
    assert "wrong tail" in page.locator("#" + box.get_attribute("aria-describedby")).inner_text()

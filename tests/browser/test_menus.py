import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("width", [1280, 375])
def test_switching_a_menu_retitles_the_page_and_keeps_what_was_typed(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/lessons/hypothesis-tests")
    expect(page.locator("h1")).to_have_text("One-sample t or z test")
    page.fill("#field-level", "0.9")
    page.select_option("#field-test", "two-proportions")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("h1")).to_have_text("Two-proportion z test")
    expect(page).to_have_title("Two-proportion z test · Hypothesis tests · Workings")
    expect(page.locator(".answer")).to_contain_text("90% confidence interval")


def test_a_choice_opens_from_the_index_and_leads_to_its_siblings(page):
    page.goto("/lessons")
    page.get_by_role("link", name="Roman numerals").click()
    expect(page.locator("h1")).to_have_text("Roman numerals")
    page.click(".siblings summary")
    page.get_by_role("link", name="Maximum by halving").click()
    expect(page.locator(".answer")).to_contain_text("56")


def test_pasted_data_and_their_columns_outlast_a_change_of_test(page):
    data = "a,b,c%0A1,5,2%0A4,1,3%0A2,2,9"
    page.goto(f"/lessons/hypothesis-tests?test=two-means&data={data}&columns=a&columns=c")
    page.select_option("#field-test", "paired")
    page.get_by_role("button", name="Calculate").first.click()
    expect(page.locator("h1")).to_contain_text("Paired")
    ticked = page.locator("[name=columns]:checked")
    expect(ticked).to_have_count(2)
    assert [box.get_attribute("value") for box in ticked.all()] == ["a", "c"]

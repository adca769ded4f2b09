from playwright.sync_api import expect


def test_categories_are_merged_counted_and_undone(page):
    page.goto("/tables/customers/prepare")
    page.get_by_label("Column", exact=True).select_option("income")
    page.get_by_role("button", name="Calculate").click()
    page.get_by_label("medium (6) becomes").fill("low")
    page.get_by_label("Name of the new column").fill("band")
    page.get_by_role("button", name="Add this step").click()
    expect(page.locator(".answer")).to_contain_text("after 1 step")
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Question", exact=True).fill("band=low")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".answer")).to_contain_text("0.714286")
    page.get_by_role("link", name="Prepare", exact=True).click()
    page.get_by_role("link", name="Undo step 1").click()
    expect(page.locator(".answer")).to_contain_text("as it is stored")

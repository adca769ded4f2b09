from playwright.sync_api import expect


def test_editing_the_data_changes_every_matrix(page):
    page.goto("/regression/zarthan")
    expect(page.locator(".answer")).to_contain_text("3.45261")
    expect(page.locator("#step-5")).to_contain_text("2259")
    page.get_by_label("Sales, row 1", exact=True).fill("262")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#step-5")).to_contain_text("2359")
    expect(page.locator(".answer")).not_to_contain_text("3.45261")


def test_adding_a_district(page):
    page.goto("/regression/zarthan")
    for column, text in (("Sales", "100"), ("Population", "150"), ("Income", "2400")):
        page.get_by_label(f"{column}, row 16").fill(text)
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#step-1 h3")).to_have_text("X (16 × 3)")
    expect(page.get_by_label("Sales, row 17")).to_have_value("")


def test_the_f_test_opens_shaded(page):
    page.goto("/regression/zarthan")
    page.get_by_role("link", name="F test", exact=True).click()
    expect(page.locator("#field-df2")).to_have_value("12")
    expect(page.locator(".answer")).to_contain_text("1.38137×10−18")
    expect(page.locator("#chart-tail")).to_be_visible()


def test_one_step_at_a_time(page):
    page.goto("/regression/zarthan")
    page.get_by_role("link", name="One step at a time").click()
    page.get_by_role("link", name="Next →").click()
    expect(page.locator(".steps h3")).to_have_text(["Y (15 × 1)"])


def test_arrow_keys_turn_the_steps(live_page):
    live_page.goto("/regression/zarthan?step=3")
    live_page.keyboard.press("ArrowRight")
    expect(live_page.locator(".steps h3")).to_have_text(["XᵀX (3 × 3)"])

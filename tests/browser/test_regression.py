from playwright.sync_api import expect


def test_picking_columns_writes_the_formula(page):
    page.goto("/regression")
    page.get_by_label("income", exact=True).select_option(label="its logarithm")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#field-formula")).to_have_value("sales ~ population + log(income)")
    expect(page.locator("#table-coefficients")).to_contain_text("log(income)")


def test_pasting_a_table_fits_it_at_once(page):
    page.goto("/regression")
    page.get_by_text("Paste or upload your own").click()
    page.locator("#own-data textarea").fill("size\tprice\n8.25\t5\n10\t6\n6.75\t4\n5\t3")
    page.get_by_role("button", name="Use this data").click()
    expect(page.locator(".answer")).to_contain_text("0.075")
    expect(page.locator("#field-formula")).to_have_value("size ~ price")


def test_the_line_jumps_to_the_best(page):
    page.goto("/lessons/least-squares")
    page.get_by_role("button", name="Best line").click()
    expect(page.locator(".answer")).to_contain_text("This is the least-squares line")


def test_an_end_of_the_line_moves_by_drag_and_by_keys(live_page):
    live_page.goto("/lessons/least-squares")
    left, right = (live_page.locator(".handle").nth(k).bounding_box() for k in (0, 1))
    live_page.mouse.move(right["x"] + 12, right["y"] + 12)
    live_page.mouse.down()
    live_page.mouse.move(right["x"] + 12, left["y"] + 12, steps=3)
    live_page.mouse.up()
    # Both ends now stand at 4, which misses the points by 2, 0, 1, 2, 1, 4, 3 and 6.
    expect(live_page.locator("#chart-yours figcaption")).to_contain_text("add to 71")
    live_page.get_by_label("Height at the left slider").press("ArrowRight")
    expect(live_page.locator("#field-left")).to_have_value("4.1")


def test_another_trend_brings_its_own_setting(page):
    page.goto("/lessons/trend")
    page.get_by_label("Trend", exact=True).select_option("moving-average")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#field-window")).to_have_value("3")
    expect(page.locator(".answer")).to_contain_text("198.667")


def test_another_table_drops_the_old_formula(page):
    page.goto("/regression")
    page.get_by_role("link", name="A curve").click()
    page.locator("#field-table").select_option("zarthan")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".answer")).to_contain_text("3.45261")


def test_a_picker_leaves_the_rest_of_a_typed_formula(page):
    page.goto("/regression")
    page.fill("#field-formula", "sqrt(sales) ~ sqrt(population)")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Response")).to_have_value("sqrt(sales)")
    page.get_by_label("income", exact=True).select_option(label="its logarithm")
    page.get_by_role("button", name="Calculate").click()
    wanted = "sqrt(sales) ~ sqrt(population) + log(income)"
    expect(page.locator("#field-formula")).to_have_value(wanted)

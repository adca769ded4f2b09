from playwright.sync_api import expect


def calculate(page):
    page.get_by_role("button", name="Calculate").click()


def test_editing_a_cell_rewrites_the_text_and_the_link(page):
    page.goto("/matrix/det?a=3+1;1+2")
    page.get_by_label("A, row 2, column 2").fill("0,5")
    calculate(page)
    expect(page.locator(".answer")).to_contain_text("multiplies areas by 0.5")
    expect(page.get_by_label("A as text")).to_have_value("3 1; 1 0.5")
    assert "row" not in page.url


def test_pasted_text_fills_the_grid(page):
    page.goto("/matrix/det")
    page.get_by_label("A as text").fill("1\t2,5\n3\t4\n")
    calculate(page)
    expect(page.locator(".answer")).to_contain_text("multiplies areas by 3.5")
    expect(page.get_by_label("A, row 1, column 2")).to_have_value("2.5")
    page.get_by_label("A, row 1, column 1").fill("2")
    calculate(page)
    expect(page.locator(".answer")).to_contain_text("multiplies areas by 0.5")


def test_resizing_a_keeps_its_entries_and_resizes_b(page):
    page.goto("/matrix/solve?a=2+1;1+3&b=1,2")
    page.get_by_label("Rows of A").select_option("3")
    calculate(page)
    expect(page.get_by_label("A as text")).to_have_value("2 1; 1 3; 0 0")
    expect(page.get_by_label("b, row 3, column 1")).to_have_value("0")


def test_a_bad_cell_is_named_and_kept(page):
    page.goto("/matrix/inverse")
    page.get_by_label("A, row 1, column 2").fill("1.0.0")
    calculate(page)
    expect(page.locator(".problems")).to_contain_text("Row 1, column 2")
    expect(page.get_by_label("A, row 1, column 2")).to_have_value("1.0.0")


def test_a_doubtful_cell_is_asked_about_and_kept(page):
    page.goto("/matrix/det?a=1+2;3+4")
    page.get_by_label("A, row 1, column 2").fill("1,000")
    calculate(page)
    expect(page.get_by_label("A, row 1, column 2")).to_have_value("1,000")
    page.get_by_role("link", name="Thousands: 1000").click()
    expect(page.locator(".answer")).to_contain_text("2996")


def test_typing_in_a_cell_keeps_the_focus(live_page):
    live_page.goto("/matrix/det?a=3+1;1+2")
    cell = live_page.get_by_label("A, row 1, column 1")
    cell.fill("-")
    expect(live_page.locator("#result.waiting")).to_be_visible()
    live_page.keyboard.type("4")
    expect(live_page.locator(".answer")).to_contain_text("by 9 and mirrors")
    expect(cell).to_be_focused()


def test_a_column_pasted_from_a_spreadsheet_keeps_its_decimal_commas(live_page):
    live_page.goto("/matrix/rref")
    live_page.fill("#field-a", "")
    live_page.locator("#field-a").evaluate(
        """(field) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "0,5\\r\\n1,5\\r\\n");
            clipboardData.setData("text/html", "<table><tr><td>0,5<tr><td>1,5</table>");
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
    )
    live_page.get_by_role("button", name="Calculate").click()
    expect(live_page.locator(".matrix-cells input")).to_have_count(2)
    expect(live_page.locator("#a-2-1")).to_have_value("1.5")


def test_shrinking_and_growing_again_keeps_the_entries(live_page):
    live_page.goto("/matrix/solve?a=1+2+3;4+5+6;7+8+10&b=11;12;13")
    for label, size, a, b in [
        ("Rows", "2", "1 2 3; 4 5 6", "11; 12"),
        ("Columns", "1", "1; 4", "11; 12"),
        ("Rows", "3", "1; 4; 7", "11; 12; 13"),
        ("Columns", "4", "1 2 3 0; 4 5 6 0; 7 8 10 0", "11; 12; 13"),
        ("Columns", "2", "1 2; 4 5; 7 8", "11; 12; 13"),
    ]:
        live_page.get_by_label(f"{label} of A").select_option(size)
        expect(live_page.get_by_label("A as text")).to_have_value(a)
        expect(live_page.get_by_label("b as text")).to_have_value(b)
    live_page.get_by_label("A as text").fill("9; 9; 9")
    live_page.keyboard.press("Tab")
    expect(live_page.locator("[name=a_row1]")).to_have_count(1)
    live_page.get_by_label("Columns of A").select_option("3")
    expect(live_page.get_by_label("A as text")).to_have_value("9 0 0; 9 0 0; 9 0 0")


def test_b_outlasts_a_visit_to_other_pages(page):
    page.goto("/matrix/solve?a=2+1;1+3&b=7;11")
    for name in ("LU", "Determinant", "Solve"):
        page.locator("#result").get_by_role("link", name=name, exact=True).click()
        expect(page.locator("h1")).to_contain_text(name)
        with page.expect_response(lambda reply: "/matrix/" in reply.url and reply.status == 200):
            calculate(page)
    expect(page.get_by_label("b as text")).to_have_value("7;11")

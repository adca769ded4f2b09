"""Uploading, previewing and deleting a table, with JavaScript on and off."""

from playwright.sync_api import expect

SALES = 'Spring sales\n\nday,shop,amount\n01/02/2024,North,"1,234"\n03/04/2024,South,"2,500"\n'


def upload(page, content):
    page.goto("/tables")
    file = {"name": "sales.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label("A file").set_input_files(file)
    page.get_by_role("button", name="Preview").click()


def test_upload_preview_and_delete(page, open_page):
    upload(page, SALES.encode())
    expect(page.get_by_text("starting “Spring sales”")).to_be_visible()
    page.get_by_label("Month first: 01/31/2024").check()
    page.get_by_label("Commas mark thousands").check()
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_role("cell", name="2024-01-02")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("Spring")
    page.get_by_role("button", name="Store the table").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Spring:")

    link = page.url
    assert open_page().goto(link).status == 404
    page.get_by_role("link", name="Manage").click()
    page.get_by_role("link", name="Delete this table").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("You have none yet.")).to_be_visible()
    assert page.goto(link).status == 404


def test_another_encoding_is_asked_about(page):
    upload(page, "café,prix\ncrème,3.5\n".encode("cp1252"))
    expect(page.get_by_label("Which encoding")).to_have_value("windows-1252")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("cell", name="crème")).to_be_visible()


def test_a_paste_is_posted_and_its_preview_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("\t".join(["unspeakably_long_name"] * 6) + "\n1\t2")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="1 row, 6 columns")).to_be_visible()
    assert "unspeakably" not in page.url
    assert page.locator(".sample th").first.bounding_box()["width"] > 120  # the name is unbroken
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_preview_follows_a_choice_at_once(live_page):
    upload(live_page, b"zip,n\n02134,1\n")
    live_page.get_by_label("Type").first.select_option("number")
    expect(live_page.get_by_role("cell", name="2134", exact=True)).to_be_visible()


def test_a_lesson_takes_a_paste_and_then_another_table(page):
    page.goto("/regression")
    page.get_by_text("Paste or upload your own").click()
    page.get_by_label("Or paste cells").fill("dose\tgrowth\n1\t2,1\n2\t3,9\n3\t6,2\n4\t7,8")
    page.get_by_role("button", name="Use this data").click()
    expect(page.locator("#result")).to_contain_text("growth")
    assert "table=pasted-table-1-" in page.url
    assert "6,2" not in page.url
    page.locator("#field-table").select_option("zarthan")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#result .answer")).to_contain_text("sales")


def test_calculate_uses_a_paste_that_has_not_been_sent(page):
    page.goto("/regression")
    page.get_by_text("Paste or upload your own").click()
    page.get_by_label("Or paste cells").fill("dose growth\n1 2\n2 4\n3 7\n4 8")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#result")).to_contain_text("growth")

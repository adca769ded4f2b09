from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import audit
from tests.support.browser import paste_table, press, sign_in, site_with_account
from tests.support.people import PASSWORD


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with site_with_account(tmp_path_factory.mktemp("accounts"), "root", "admin") as address:
        yield address


def test_a_guest_signs_in_shares_makes_a_token_and_signs_out(open_page):
    admin, page, reader = (open_page(java_script_enabled=False) for _ in range(3))
    admin.goto("/")
    admin.get_by_role("link", name="Account").click()
    sign_in(admin, "root")
    admin.get_by_role("link", name="All accounts").click()
    for name in ("ann", "bob"):
        admin.get_by_label("Name", exact=True).fill(name)
        admin.get_by_label("First password").fill(PASSWORD)
        press(admin, "Add the account")

    table = paste_table(page)
    page.get_by_role("link", name="Manage").click()
    page.get_by_role("link", name="Sign in").click()
    sign_in(page, "ann")
    for box in page.get_by_role("checkbox").all():
        box.check()
    press(page, "Move the ticked to my account")
    page.get_by_label("Share with").fill("bob")
    press(page, "Share")
    expect(page.get_by_text("It is now shared with bob.")).to_be_visible()

    assert reader.goto(table).status == 404
    reader.get_by_role("link", name="Sign in").click()
    sign_in(reader, "bob")
    expect(reader.get_by_role("heading", level=1)).to_contain_text("Pasted table 1")

    page.goto("/account")
    page.get_by_label("What the new token is for").fill("report")
    press(page, "Make a token")
    bearer = {"Authorization": f"Bearer {page.locator('#token').inner_text()}"}
    with urlopen(Request(f"{table}/download.csv", headers=bearer)) as reply:
        assert b"dog" in reply.read()

    page.goto(table)
    page.goto("/account")
    press(page, "Sign out")
    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("nothing at this address")


def test_the_pages_fit_a_phone_and_are_accessible(open_page):
    page = open_page(viewport={"width": 360, "height": 740})
    page.goto("/account")
    sign_in(page, "root")
    pages = ("/account/sign-in", "/account", "/admin/accounts", "/admin/accounts/root/")
    for path in (f"{paste_table(page)}/about", *pages, "/admin/tables"):
        page.goto(path)
        audit(page)

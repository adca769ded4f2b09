"""Copying and embedding, confirming changes, and losing the connection or access."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_classroom import course_site  # noqa: F401
from tests.support.accessibility import PHONE, audit
from tests.support.browser import paste_table, press, sign_in, site_with_account
from webapp.datasets.parquet.drafts import Drafts
from webapp.views.tables import upload

CLIPBOARD = ["clipboard-read", "clipboard-write"]
CELLS = "pet,kg\ncat,4\ndog,30\n"
FILE = {"name": "pets.csv", "mimeType": "text/csv", "buffer": f"{CELLS}emu,40\n".encode()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with site_with_account(tmp_path_factory.mktemp("links"), "ann", "teacher") as address:
        yield address


def copy(page, name):
    page.get_by_role("button", name=name).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def manage(page):
    page.goto("/account")
    sign_in(page, "ann")
    table = paste_table(page)
    page.get_by_role("link", name="Manage").click()
    return table


def test_pasted_data_reaches_a_friend_only_by_the_link_that_carries_it(open_page):
    page, friend = open_page(permissions=CLIPBOARD, viewport=PHONE), open_page()
    page.goto(f"{paste_table(page)}?q=pet=dog")
    answer = page.locator(".answer").inner_text()
    expect(page.locator(".share")).to_contain_text("only you, in this browser, can open this link")
    assert friend.goto(copy(page, "Copy link")).status == 404
    expect(friend.locator("main")).to_contain_text("ask them to share the table")
    page.get_by_role("link", name="make a link that carries the data").click()
    page.wait_for_load_state()
    friend.goto(copy(page, "Copy the link with its data"))
    assert friend.locator(".answer").inner_text() == answer
    friend.locator("#field-q").fill("pet=dog | pet=cat")
    expect(friend.locator(".answer")).not_to_have_text(answer, use_inner_text=True)
    audit(page)


@pytest.mark.parametrize("path", ["/regression", "/practice/normal?student=7"])
def test_copying_in_a_frame_works_or_shows_the_text(open_page, site, course_site, path):  # noqa: F811
    page = open_page(permissions=CLIPBOARD)
    paste_table(page)
    page.goto(path)
    code = copy(page, "Copy embed code")
    for allowed in (True, False):
        page.goto(course_site(code if allowed else code.replace("clipboard-write", "")))
        frame = page.frame_locator("iframe")
        if "practice" in path:  # each student opens their own sheet
            frame.locator("#field-student").fill("8")
            frame.get_by_role("button", name="Open sheet").click()
        frame.get_by_role("button", name="Copy link").click()
        if allowed:
            expect(frame.get_by_role("button", name="Copied")).to_be_visible()
            link = page.evaluate("navigator.clipboard.readText()")
            assert link.startswith(site + path.partition("?")[0])
        else:
            expect(frame.get_by_label("copy it yourself")).to_have_value(link)
            expect(frame.get_by_label("copy it yourself")).to_be_focused()


def test_changes_are_asked_about_and_acknowledged(page):
    table, news = manage(page), page.locator(".news")
    page.get_by_label("Name", exact=True).fill("Pets")
    press(page, "Rename")
    expect(news).to_contain_text("is renamed “Pets”. Its links still work.")

    page.get_by_label("A file").set_input_files(FILE)
    press(page, "Preview")
    press(page, "Discard")
    page.get_by_role("link", name="No, go back").click()
    expect(page.locator("#differences")).to_contain_text("This cannot be undone")
    press(page, "Replace the table")
    expect(news).to_contain_text("are replaced. It now has 3 rows")

    page.goto(f"{table}/about")
    press(page, "Change the columns")
    page.get_by_label("New name").last.fill("mass")
    press(page, "Change the table")
    expect(page.get_by_role("heading", level=1)).to_have_text("Rename “kg” to “mass”?")
    press(page, "Change the table")
    expect(news).to_contain_text("The columns of “Pets” are changed")

    page.goto(f"{table}/about")
    page.get_by_role("link", name="Delete this table").click()
    press(page, "Delete for good")
    expect(news).to_have_text("“Pets” is deleted.")


def test_withdrawn_access_is_explained_to_a_reader(open_page):
    owner, reader = open_page(), open_page()
    table = manage(owner)
    owner.get_by_label("Let anyone").check()
    press(owner, "Publish")
    press(owner, "Make it private")
    assert reader.goto(table).ok  # it has only been asked about
    press(owner, "Make it private")
    reader.locator("#field-q").fill("pet=dog")
    expect(reader.locator("#result .problems")).to_contain_text("deleted or made private")
    expect(reader.locator("#field-q")).to_have_value("pet=dog")


def test_an_upload_to_a_table_that_has_gone_is_explained(live_page):
    page, table = live_page, manage(live_page)
    page.get_by_label("A file").set_input_files(FILE)
    tab = page.context.new_page()
    tab.goto(f"{table}/delete")
    press(tab, "Delete for good")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#upload-status")).to_contain_text("It may have been deleted")


def test_the_link_copied_from_an_embedded_result_is_to_the_whole_page(open_page, site):
    page = open_page(permissions=CLIPBOARD)
    page.goto("/distributions/poisson?lam=3&view=embed")
    assert copy(page, "Copy link") == f"{site}/distributions/poisson?lam=3"


def test_a_live_result_catches_up_after_an_outage(live_page):
    page, trouble = live_page, live_page.locator("#result .problems")
    page.goto("/distributions/normal?mu=100&sigma=15&event=X>130")
    page.context.set_offline(True)
    page.locator("#field-mu").fill("115")
    expect(trouble).to_contain_text("You are offline")
    expect(page.get_by_role("button", name="Copy link")).to_be_hidden()  # it has the old mean
    page.context.set_offline(False)
    expect(page.locator(".answer")).to_contain_text("0.158655")

    page.route("**/*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.locator("#field-mu").fill("145")
    expect(trouble).to_contain_text("may be restarting")
    page.unroute("**/*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".answer")).to_contain_text("0.841345")
    expect(trouble).to_have_count(0)


def test_a_paste_its_choices_and_its_import_outlast_outages(live_page, monkeypatch):
    page = live_page

    def press_while_down(button):
        page.route("**/*", lambda route: route.abort("connectionrefused"))
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_text(re.compile("cannot be reached.*still here"))).to_be_visible()
        page.unroute("**/*")

    page.goto("/tables")
    page.get_by_label("Or paste cells").fill(CELLS)
    press_while_down("Preview")
    press(page, "Preview")
    page.get_by_label("New name").last.fill("mass")
    press_while_down("Store the table")

    held, start = [], Drafts.start
    monkeypatch.setattr(Drafts, "is_running", lambda *_: bool(held))
    monkeypatch.setattr(
        Drafts,
        "start",
        lambda drafts, draft, _: (
            held.append((drafts, draft)) or drafts.update(draft.token, progress=0.5)
        ),
    )
    press(page, "Store the table")
    page.context.set_offline(True)
    expect(page.get_by_text("Your upload is kept there")).to_be_visible()
    start(*held[0], upload.PATIENCE_SECONDS)
    page.context.set_offline(False)
    expect(page.locator(".news")).to_contain_text("is stored, with 2 rows")
    expect(page.locator("main")).to_contain_text("mass")

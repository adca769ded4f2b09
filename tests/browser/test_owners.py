"""Claiming, a shared computer and an ended session, with and without the script."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.support.accessibility import audit
from tests.support.browser import paste_table, press, sign_in, site_with_account
from webapp.cli import main

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("owners")


@pytest.fixture(scope="module")
def site(folder):
    with site_with_account(folder, "ann", "member") as address:
        yield address


def enter(page):
    page.goto("/account")
    sign_in(page, "ann")


def sign_out_in_another_tab(page):
    tab = page.context.new_page()
    tab.goto("/account")
    press(tab, "Sign out")
    tab.close()


def test_an_import_is_claimed_at_its_link(open_page, folder, tmp_path):
    (tmp_path / "pets.csv").write_text("pet,kg\ncat,4\ndog,30\n")
    words = ["import", str(tmp_path / "pets.csv"), "--name=pets", "--title=Our animals"]
    printed = CliRunner().invoke(main, words, env={"WORKINGS_INSTANCE": str(folder)}).output
    page = open_page(viewport=PHONE)
    page.goto(f"/tables/{printed.split()[-1].rpartition('/')[2]}")
    page.get_by_role("link", name="Sign in to claim it").click()
    sign_in(page, "ann")
    assert "Our animals" not in page.content()
    audit(page)
    press(page, "Claim this table")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Our animals")


def test_a_member_takes_one_table_and_the_next_guest_clears_the_other(open_page):
    page = open_page(viewport=PHONE)
    mine, theirs = paste_table(page), paste_table(page)
    enter(page)
    audit(page)
    page.get_by_label("Pasted table 1").check()
    press(page, "Move the ticked to my account")
    assert [page.goto(each).status for each in (mine, theirs)] == [200, 404]
    sign_out_in_another_tab(page)
    assert [page.goto(each).status for each in (mine, theirs)] == [404, 200]
    page.goto("/tables")
    page.get_by_role("link", name="Clear this browser’s tables").click()
    expect(page.get_by_role("list", name="This browser’s tables")).to_contain_text("Pasted table 2")
    audit(page)
    press(page, "Delete for good")
    assert page.goto(theirs).status == 404


def test_a_paste_and_its_corrections_outlast_the_session(page):
    enter(page)
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("pet,kg\ncat,4\ndog,30\n")
    sign_out_in_another_tab(page)
    press(page, "Preview")
    expect(page.get_by_role("heading", level=1)).to_have_text("Your session has ended")
    expect(page.get_by_label("Pasted cells")).to_have_value("pet,kg\ncat,4\ndog,30\n")
    sign_in(page, "ann")
    press(page, "Send it as ann")

    page.get_by_label("New name").last.fill("mass")
    sign_out_in_another_tab(page)
    press(page, "Store the table")
    sign_in(page, "ann")
    press(page, "Send it as ann")
    page.get_by_role("link", name="Manage").click()
    expect(page.get_by_role("term").filter(has_text="mass")).to_be_visible()
    expect(page.get_by_text("It is private: only you can read it.").first).to_be_visible()


def test_a_live_lesson_says_so_and_keeps_its_inputs(live_page):
    page = live_page
    enter(page)
    paste_table(page)
    sign_out_in_another_tab(page)
    page.locator("#field-q").fill("pet=dog")
    expect(page.locator("#result .problems")).to_contain_text("Your session has ended")
    page.get_by_role("link", name="Sign in again").click()
    sign_in(page, "ann")
    expect(page.locator("#field-q")).to_have_value("pet=dog")


def test_a_live_preview_says_so_and_keeps_its_choices(live_page):
    page = live_page
    enter(page)
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("pet,kg\ncat,4\ndog,30\n")
    press(page, "Preview")
    sign_out_in_another_tab(page)
    page.get_by_label("Type", exact=True).last.select_option("text")
    expect(page.get_by_role("heading", level=1)).to_have_text("Your session has ended")
    sign_in(page, "ann")
    press(page, "Send it as ann")
    expect(page.get_by_label("Type", exact=True).last).to_have_value("text")


def test_a_chosen_file_stays_in_its_form(open_page):
    page = open_page(viewport=PHONE)
    enter(page)
    page.goto("/tables")
    file = {"name": "pets.csv", "mimeType": "text/csv", "buffer": b"pet,kg\ncat,4\ndog,30\n"}
    page.get_by_label("A file").set_input_files(file)
    sign_out_in_another_tab(page)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#upload-status")).to_contain_text("Your session has ended")
    enter(page.context.new_page())
    press(page, "Preview")
    expect(page.get_by_role("heading", level=1)).to_have_text("Check how pets is read")
    sign_out_in_another_tab(page)
    press(page, "Store the table")
    audit(page)

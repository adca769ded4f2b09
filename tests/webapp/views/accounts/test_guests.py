"""A guest's tables stay a guest's until someone says otherwise."""

import pytest

from tests.support.people import PASSWORD, Person
from tests.support.sites import PETS

MOVE = "Move the ticked to my account"


@pytest.fixture
def browser(site):
    """It holds two tables and an unfinished upload."""
    browser = Person(site)
    browser.paths = [browser.store(title="First"), browser.store(title="Second")]
    browser.draft = browser.send(PETS, filename="Third.csv").location
    return browser


def question(browser):
    return browser.get(browser.sign_in("ann", next="/tables").location)


def test_signing_in_asks_and_moves_nothing(browser, ann):
    page = question(browser)
    assert all(title in page.text for title in ("First", "Second", "Third"))
    assert browser.click(page, MOVE).status_code == 400  # nothing is ticked in advance
    assert browser.click(page, "Leave them all").location == "/tables"
    assert not any(map(ann.reads, browser.paths))
    assert "2 tables and 1 unfinished upload that a guest left" in browser.get("/tables").text


@pytest.mark.parametrize("closes", [True, False])
def test_what_is_left_is_there_for_the_guest_and_nothing_else_is(browser, ann, closes):
    first, second = browser.paths
    browser.click(question(browser), MOVE, table=first.rpartition("/")[2], upload=[])
    later = browser.store(title="Later")
    if closes:
        assert browser.client.get_cookie("workings_guest").expires
        browser.client.delete_cookie("workings")
    else:
        browser.post("/account/sign-out")
    assert [browser.reads(path) for path in (first, second, later)] == [False, True, False]
    assert [ann.reads(path) for path in (first, second, later)] == [True, False, True]
    assert [each.get(browser.draft).status_code for each in (browser, ann)] == [200, 404]


def test_a_new_password_moves_nothing(browser, ann):
    question(browser)
    new = {"current": PASSWORD, "password": "quite another phrase", "again": "quite another phrase"}
    assert browser.post("/account/password", **new).location.startswith("/guest/tables")
    assert not any(map(browser.reads, browser.paths))


def test_deleting_at_the_question_is_confirmed(site, browser, ann):
    page = browser.click_for_all(question(browser), "Delete the ticked…")
    assert len(site.extensions["store"].entries()) == 2
    assert browser.click(page, "Delete for good").location == "/tables"
    assert site.extensions["store"].entries() == []
    assert browser.sign_in("ann", next="/tables").location == "/tables"


def test_a_guest_clears_what_was_listed_and_no_more(site, browser, tmp_path):
    other = Person(site)
    theirs, page = other.store(), browser.get("/guest/clear")
    assert "/guest/clear" in browser.get("/tables").text
    assert "Delete 2 tables and 1 unfinished upload?" in page.text
    since = browser.store(title="Since")
    browser.click(page, "Delete for good")
    assert [browser.reads(path) for path in (*browser.paths, since)] == [False, False, True]
    assert browser.get(browser.draft).status_code == 404
    browser.click(browser.get("/guest/clear"), "Delete for good")
    assert [entry.path for entry in site.extensions["store"].entries()] == [theirs]
    assert len(list(tmp_path.glob("site/tables/*.parquet"))) == 1
    assert not [each for each in tmp_path.glob("site/uploads/*") if not each.suffix]


def test_nobody_elses_table_can_be_named(site, browser, ann, bob):
    other = Person(site)
    paths = [other.store(), bob.store()]
    slugs = [path.rpartition("/")[2] for path in paths]
    assert browser.click(question(browser), MOVE, table=slugs, upload=[]).status_code == 400
    browser.post("/guest/clear", table=slugs)
    assert (other.reads(paths[0]), bob.reads(paths[1])) == (True, True)


def test_the_cookie_that_waits_cannot_name_an_owner_unsigned(site, ann):
    path, browser = ann.store(), Person(site)
    browser.client.set_cookie("workings_guest", site.extensions["store"].find().owner)
    assert not browser.reads(path)

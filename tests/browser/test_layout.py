"""Every kind of page, visited once. test_accounts.py does the same for those behind a sign-in."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import PHONE, THOROUGH, audit
from webapp.lessons import catalogue

LESSONS = list(
    {each if THOROUGH else type(each): each.path for each in catalogue.lessons()}.values()
)
OTHERS = [
    "/",
    "/distributions?kind=discrete",
    "/lessons",
    "/tables",
    "/search?q=normal",
    "/search?q=zzz",
    "/nowhere",
    "/distributions/normal?sigma=-1",
    "/distributions/normal?event=1<X<1.1&mine=0.8413",
    "/lessons/k-means?step=3",
    "/distributions/binomial?view=projector&step=2",
    "/regression/zarthan?view=projector&part=results",
    "/practice/normal?view=projector",
    "/regression?view=embed",
    "/practice",
    "/practice/entropy?mine1=1&mine2=x",
    "/practice/sheets?topics=entropy&topics=matrices&students=2",
    "/practice/answers?topics=normal&students=2",
    "/practice/key?topics=regression&students=1",
    "/account/sign-in",
]


@pytest.fixture(scope="module")
def phone(browser, site):
    """One tab for all, so that the font and styles load once."""
    with browser.new_context(base_url=site, viewport=PHONE) as context:
        yield context.new_page()


@pytest.mark.parametrize("path", LESSONS)
def test_lesson(phone, path):
    assert phone.goto(path).ok
    # What the browser sends when there is no script must ask the question that is on show.
    sent = phone.evaluate("`${new URLSearchParams(new FormData(inputs))}`")
    opening, resent = (phone.request.get(f"{path}.json?{query}").json() for query in ("", sent))
    assert resent["answer"] == opening["answer"]
    audit(phone)


@pytest.mark.parametrize("path", OTHERS)
def test_other_page(phone, path):
    assert phone.goto(path).status < 500
    audit(phone)


def test_an_upload_from_preview_to_deletion(open_page):
    page, stranger = open_page(), open_page()
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("day,pet,kg\n01/02/2024,cat,4\n03/04/2024,dog,30\n")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Month first").check()
    audit(page)
    page.get_by_role("button", name="Store the table").click()
    page.wait_for_url("**/tables/*")
    table = page.url
    for path in (f"{table}/about", f"{table}/delete", "/search?q=pasted"):
        assert page.goto(path).ok
        audit(page)
    expect(page.get_by_role("link", name="Pasted table")).to_be_visible()
    stranger.goto("/search?q=pasted")
    expect(stranger.get_by_role("link", name="Pasted table")).to_have_count(0)

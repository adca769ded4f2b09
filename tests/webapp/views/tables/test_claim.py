"""A private import gets its owner from a button, and from nothing else."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.people import Person, join, link, script
from tests.support.routes import every_request
from webapp.lessons.view import MEDIA_TYPES

CLAIM = "Claim this table"


@pytest.fixture
def path(site, workings, pets):
    return link(workings("import", pets, "--name=zoo", "--title=Secret title"))


def owner(site):
    return site.extensions["store"].find().owner


@pytest.mark.parametrize("role", [None, "member", "admin"])
@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_no_address_claims_or_shows_it(site, path, role, method):
    person, slug = join(site, "ann", role) if role else Person(site), path.rpartition("/")[2]
    routes = [
        each for verb, each in every_request(site, slug=[slug]) if verb == "GET" and slug in each
    ]
    ends = ["", *(f".{suffix}" for suffix in MEDIA_TYPES)]
    for each in [*routes, *(f"/lessons/test-total{end}?table={slug}" for end in ends)]:
        with person.client.open(each, method=method) as reply:
            if each == path:
                assert (reply.status_code, reply.cache_control.no_store) == (200, True)
                assert not [text for text in ("Secret", "kg", "4 rows") if f" {text}" in reply.text]
            elif role != "admin":
                absent = person.client.open(each.replace(slug, "absent"), method=method)
                assert (reply.status_code, reply.text) == (404, absent.text), each
    assert owner(site) is None


def test_the_button_needs_its_token_and_this_site(site, path):
    guest = Person(site)
    token = {"csrf_token": guest.token(path)}
    assert guest.client.post(f"{path}/claim").status_code == 400
    abroad = {"Sec-Fetch-Site": "cross-site"}
    assert guest.client.post(f"{path}/claim", data=token, headers=abroad).status_code == 403
    assert owner(site) is None


def test_of_those_who_press_together_one_wins(site, path):
    people = [Person(site) for _ in range(6)]
    pages = [person.get(path) for person in people]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda person, page: person.click(page, CLAIM), people, pages))
    assert sorted(reply.status_code for reply in replies) == [303] + [404] * 5
    assert [person.reads(path) for person in people] == [r.status_code == 303 for r in replies]


def test_a_double_click_does_not_lose_the_table(site, path):
    guest, twin = Person(site), Person(site)
    page = guest.get(path)
    twin.client.set_cookie("workings", guest.client.get_cookie("workings").value)
    assert [each.click(page, CLAIM).location for each in (guest, twin)] == [path, path]
    assert twin.reads(path)


def test_with_accounts_only_a_signed_in_browser_claims(site, ann, bob, path):
    guest = Person(site)
    assert "Sign in to claim it" in guest.get(path).text
    assert guest.post(f"{path}/claim").status_code == 401
    assert script(site, bob.make_token()).get(path).status_code == 404
    ann.click(ann.get(path), CLAIM)
    assert (ann.reads(path), bob.get(path).status_code) == (True, 404)


def test_a_table_whose_address_could_be_guessed_is_never_claimed(site, ann, workings, tmp_path):
    with closing(sqlite3.connect(tmp_path / "firm.db")) as database:
        database.executescript("CREATE TABLE sales (n INTEGER); INSERT INTO sales VALUES (1)")
    workings("connect", f"sqlite:///{tmp_path / 'firm.db'}", "--name=firm", "--table=sales")
    path = site.extensions["store"].find().path
    assert ann.get(path).status_code == ann.post(f"{path}/claim").status_code == 404
    assert owner(site) is None

import errno
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from webapp.lessons import short_links

ROOT = "https://stats.example"


@pytest.fixture(autouse=True)
def public_address(monkeypatch):
    monkeypatch.setenv("WORKINGS_PUBLIC_URL", ROOT)


def long_page(mu=1):
    return f"/distributions/normal?mu={mu}&sigma=15.{'0' * 60}&event=X%3E130"


def projected(client, page):
    """The path in the page's QR code, if it has one."""
    reply = client.get(f"{page}&view=projector")
    found = re.search(f'href="{ROOT}([^"]+)" aria-label="This page’s link', reply.text)
    return found and found[1]


def saved(site):
    return list(Path(site.instance_path, short_links.FOLDER).glob("*.link"))


def test_a_link_is_the_same_on_every_slide_and_outlasts_its_server(site, make_site):
    link = projected(site.test_client(), long_page())
    assert re.fullmatch(r"/s/\w{16}", link)
    restarted = make_site().test_client()
    assert restarted.get(link).location == long_page()
    under_a_path = restarted.get(link, base_url="http://localhost/tools")
    assert under_a_path.location == f"/tools{long_page()}"
    assert projected(restarted, f"{long_page()}&step=1") == link
    assert projected(make_site("another").test_client(), long_page()) != link


def test_a_short_address_and_a_page_that_is_not_projected_save_nothing(site, owner):
    assert projected(owner, "/distributions/normal?mu=3") == "/distributions/normal?mu=3"
    assert owner.get(long_page()).status_code == 200
    assert not saved(site)


def test_a_private_table_gets_no_code_and_saves_nothing(site, owner, stranger):
    slug = owner.store().rpartition("/")[2]
    for page in (f"/lessons/test-total?table={slug}&note={'x' * 99}", f"/tables/{slug}/rows?"):
        assert "this table is private" in owner.get(f"{page}&view=projector").text
        assert [projected(each, page) for each in (owner, stranger)] == [None, None]
    assert not saved(site)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_LINKS", 3), ("MAX_BYTES", 3 * len(long_page()))]
)
def test_the_links_least_lately_projected_make_room(site, owner, monkeypatch, limit, value):
    monkeypatch.setattr(short_links, limit, value)
    links = {mu: projected(owner, long_page(mu)) for mu in (1, 2, 3, 1, 4)}
    assert [owner.get(link).status_code for link in links.values()] == [302, 404, 302, 302]
    assert projected(owner, long_page(2)) == links[2]
    assert owner.get(links[2]).location == long_page(2)
    assert len(saved(site)) == 3


def test_an_old_link_expires_and_is_erased(site, owner):
    link = projected(owner, long_page())
    (file,) = saved(site)
    os.utime(file, (time.time() - short_links.LIFETIME - 1,) * 2)
    assert "has expired" in owner.get(link).text
    projected(owner, long_page(2))
    assert not file.exists()


def test_workers_that_save_at_once_keep_to_the_limit(site, monkeypatch):
    monkeypatch.setattr(short_links, "MAX_LINKS", 5)

    def save(number):
        with site.test_request_context():
            return short_links.short_path("/page", {"n": [str(number % 20)]})

    with ThreadPoolExecutor(4) as pool:
        targets = {link: f"/page?n={n % 20}" for n, link in enumerate(pool.map(save, range(60)))}
    assert len(saved(site)) == 5
    assert all(file.read_text() == targets[f"/s/{file.stem}"] for file in saved(site))


@pytest.mark.parametrize("token", ["a" * 16, "..", "lock", "é", "%00", "a" * 5000])
def test_a_made_up_link_is_not_found(client, token):
    assert client.get(f"/s/{token}").status_code == 404


def test_a_full_disk_costs_only_the_code(owner, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(short_links, "write_atomically", refuse)
    reply = owner.get(f"{long_page()}&view=projector")
    assert (reply.status_code, "could not save a short link" in reply.text) == (200, True)

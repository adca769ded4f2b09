import gzip
import re

import pytest

from webapp import create_app
from webapp.lessons import catalogue, view
from webapp.server import caching

GZIP = {"Accept-Encoding": "gzip"}


@pytest.fixture
def runs(monkeypatch):
    """The lessons that were really worked out."""
    seen, original = [], view.SolvedPage.of
    monkeypatch.setattr(view.SolvedPage, "of", lambda form: seen.append(form) or original(form))
    return seen


def test_a_repeated_url_is_worked_out_once(client, runs):
    first, second = (client.get("/distributions/t?df=71&view=embed") for _ in range(2))
    assert len(runs) == 1
    assert (first.data, sorted(first.headers)) == (second.data, sorted(second.headers))


def test_a_page_that_reads_the_database_is_never_kept(client, runs):
    for _ in range(2):
        client.get("/lessons/fit-distribution")
    assert len(runs) == 2


def test_an_etag_saves_the_transfer(client):
    tag = client.get("/distributions/t?df=72").headers["ETag"]
    assert client.get("/distributions/t?df=72", headers={"If-None-Match": tag}).status_code == 304
    assert client.get("/distributions/t?df=73", headers={"If-None-Match": tag}).status_code == 200


def test_compression_changes_nothing_else(client):
    plain, packed = client.get("/distributions/f"), client.get("/distributions/f", headers=GZIP)
    assert gzip.decompress(packed.data) == plain.data
    assert "Accept-Encoding" in plain.vary


def test_the_cache_stays_within_its_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "MAX_BYTES", 20_000)
    app = create_app(tmp_path)
    for df in range(1, 30):
        app.test_client().get(f"/distributions/t.json?df={df}")
    replies, _ = app.extensions["replies"]
    assert 0 < sum(len(entry.body) for entry in replies.values()) <= 20_000


def test_distribution_pages_with_their_styles_and_script_are_small(client):

    for lesson in catalogue.lessons():
        if lesson.section == "distributions":
            assets = set(re.findall(r'"(/static/[^"]+)"', client.get(lesson.path).text))
            sizes = [len(client.get(url, headers=GZIP).data) for url in (lesson.path, *assets)]
            assert sum(sizes) < 30_000, (lesson.slug, sizes)


@pytest.mark.parametrize(("proxies", "root"), [("", "/"), ("1", "/tools/stats/")])
def test_forwarded_headers_count_only_when_a_proxy_is_declared(
    tmp_path, monkeypatch, proxies, root
):
    monkeypatch.setenv("WORKINGS_PROXIES", proxies)
    client = create_app(tmp_path).test_client()
    page = client.get("/distributions/t", headers={"X-Forwarded-Prefix": "/tools/stats"}).text
    assert f'class="brand" href="{root}"' in page

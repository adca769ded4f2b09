import csv
import io
import re

import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa

from tests.support.sites import PETS, Guest
from webapp.datasets.parquet.duckdb_engine import open_source
from webapp.pages.tables.base import views

MARKUP = (
    '<b>name</b>,"a""; DROP TABLE t;--",=$x^2$ %(y)s\n'
    "<script>alert(1)</script>,=1+1,50% & \\input{x}\nplain,@SUM(A1),a_b\nplain,=1+1,a_b\n"
)


def addresses(path):
    pages = [f"{path}/{view}".rstrip("/") for view in views()]
    exports = [f"{path}.{suffix}" for suffix in ("json", "tex", "csv", "svg")]
    others = [f"{path}/{name}" for name in ("about", "delete", "download.csv", "download.parquet")]
    slug = path.rpartition("/")[2]
    return [*pages, *exports, *others, f"/lessons/test-total.json?table={slug}"]


def test_a_private_table_is_its_owners_alone_and_never_cached(owner, stranger):
    path = owner.store()
    assert re.fullmatch(r"/tables/pets-[0-9a-f]{24}", path)
    stranger.store()
    for mine, unknown in zip(addresses(path), addresses("/tables/pets-0"), strict=True):
        with owner.get(mine) as response:
            assert response.status_code == 200, mine
            assert "no-store" in response.headers["Cache-Control"]
        denied, absent = stranger.get(mine), stranger.get(unknown)
        assert (denied.status_code, denied.text) == (404, absent.text)
    assert path in owner.get("/tables").text
    assert path not in stranger.get("/tables").text


def test_the_explorer_counts_a_stored_table(owner):
    answer = owner.get(f"{owner.store()}.json", query_string={"q": "pet=cat | kg<10"}).json[
        "answer"
    ]
    assert (answer["rows"], answer["numerator"], answer["denominator"]) == (4, 2, 2)


@pytest.mark.parametrize(
    "content",
    ["1.5", "a\nx", "a,b\n1,\n2,\n", "t,n\n2024-01-31 10:30,1\n2024-02-01 11:00,2\n", MARKUP],
)
def test_every_page_opens_on_any_table(owner, content):
    path = owner.store(content)
    for view in (*views(), "about"):
        response = owner.get(f"{path}/{view}".rstrip("/"))
        assert response.status_code in (200, 400) if view else response.status_code == 200
        assert "<script>alert" not in response.text
        assert "<b>name" not in response.text


def test_reading_public_pages_sets_no_cookie(stranger, workings, pets):
    workings("import", pets, "--name=pets", "--public")
    for path in ("/tables", "/lessons/test-total", "/tables/pets", "/tables/pets/about"):
        response = stranger.get(path)
        assert response.status_code == 200
        assert "Set-Cookie" not in response.headers


def test_only_the_owner_changes_a_table_and_only_with_a_token(owner, stranger, workings, pets):
    path, theirs = owner.store(), stranger.token(f"{stranger.store()}/about")
    workings("import", pets, "--name=pets", "--public")
    for action in ("rename", "replace", "delete"):
        for guest, target, status in (
            (owner, path, 400),
            (stranger, path, 404),
            (stranger, "/tables/pets", 404),
        ):
            sent = guest.send("a\n1", f"{target}/{action}", title="x", csrf_token=theirs)
            assert sent.status_code == status
    assert owner.get(f"{path}.json").json["answer"]["rows"] == 4


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "null"}])
def test_another_site_cannot_upload_or_replace_the_cookie(owner, headers):
    response = owner.client.post("/uploads", data={"paste": "1 2"}, headers=headers)
    assert response.status_code == 403
    assert "Set-Cookie" not in response.headers


def test_a_preview_is_private_too(owner, stranger):
    draft = owner.send(PETS).location
    stranger.send(PETS)
    assert stranger.get(draft).status_code == stranger.client.post(draft).status_code == 404
    assert owner.client.post(draft, data={"do": "discard"}).status_code == 400


def test_rename_replace_and_delete(owner, tmp_path):
    path = owner.store()
    token = owner.token(f"{path}/about")
    assert owner.client.post(f"{path}/rename", data={"csrf_token": token}).status_code == 400
    owner.client.post(f"{path}/rename", data={"csrf_token": token, "title": "Zoo <1>"})
    draft = owner.send("pet\nemu\n", f"{path}/replace", csrf_token=token).location
    assert owner.get(f"{path}.json").json["answer"]["rows"] == 4
    replaced = owner.press(draft, "store")
    assert replaced.request.path == path
    assert "Zoo &lt;1&gt;" in replaced.text
    assert owner.get(f"{path}/rows.json").json["answer"]["data"] == [["emu"]]
    assert len(list(tmp_path.glob("site/tables/*"))) == 1
    owner.client.post(f"{path}/delete", data={"csrf_token": token})
    assert owner.get(path).status_code == 404
    assert not list(tmp_path.glob("site/tables/*"))


def test_downloads_hold_the_rows_and_no_formula(owner):
    rows = list(csv.reader(io.StringIO(owner.get(f"{owner.store(MARKUP)}/download.csv").text)))
    assert (rows[0][2], rows[1][1], rows[2][1]) == ("'=$x^2$ %(y)s", "'=1+1", "'@SUM(A1)")
    with owner.get(f"{owner.store()}/download.parquet") as response:
        assert pq.read_table(io.BytesIO(response.data))["kg"].to_pylist() == [4, 30.5, None, 3.5]


def test_a_query_can_reach_only_its_own_file(site, owner, tmp_path):
    owner.store(), owner.store()
    store = site.extensions["store"]
    mine, other = store.entries()
    columns = store.find().reading.columns
    for statement in (
        f"SELECT * FROM '{store.path(other)}'",
        f"SELECT * FROM read_text('{tmp_path / 'site' / 'secret_key'}')",
        f"COPY data TO '{tmp_path / 'out.csv'}'",
        "SET enable_external_access = true",
    ):
        with open_source(store.path(mine), columns) as source:
            assert source.count() == 4
            with pytest.raises(sa.exc.DBAPIError, match=r"Permission|locked"):
                source.connection.exec_driver_sql(statement)


def test_a_table_replaced_in_mid_request_is_asked_for_again(site, owner, monkeypatch):
    path, store = owner.store(), site.extensions["store"]
    record = store.find()
    store.delete(record.slug)
    monkeypatch.setattr(store, "find", lambda *_: record)
    response = owner.get(f"{path}.json?q=pet=cat")
    assert (response.status_code, response.location) == (307, f"{path}.json?q=pet=cat")


@pytest.mark.parametrize(
    ("settings", "others_too", "message"),
    [
        ({"upload_mb": 1}, None, "up to 1 MB"),
        ({"guest_tables": 1}, False, "may keep 1 table"),
        ({"guest_mb": 2}, False, "may keep 2 MB"),
        ({"all_guests_mb": 2}, True, "2 MB that this site keeps"),
    ],
)
def test_quotas_are_enforced(make_site, tmp_path, settings, others_too, message):
    site = make_site(**settings)
    first, second, content = Guest(site), Guest(site), "1\n" * 600_000
    first.send(content)
    refused = first.send(content)
    assert refused.status_code == 400
    assert message in refused.text
    assert len(list(tmp_path.glob("site/uploads/*"))) == (others_too is not None)
    assert second.send(content).status_code == (303 if others_too is False else 400)

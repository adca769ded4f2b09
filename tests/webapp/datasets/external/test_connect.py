"""`workings connect`, and who may then read the tables."""

import sys

import pytest
import sqlalchemy as sa

from tests.support.databases import Site, fresh_name
from tests.support.people import (
    Person,
    join,
)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


@pytest.fixture
def shop(database_of):
    return database_of("sqlite")


@pytest.fixture
def name(shop):
    return shop.create({"a": sa.Integer, "b": sa.Integer}, [(1, 2), (2, 3), (4, 9)])


def test_a_table_is_for_admins_until_shared_or_published(site, shop, name):
    path = f"/tables/{name}"
    assert "admins only" in site.run("connect", shop.text, "--name", "shop", "--table", name)
    guest = Person(site.app)
    assert not guest.reads(path)
    ann, bob, admin = join(site.app, "ann"), join(site.app, "bob"), join(site.app, "root", "admin")
    assert [each.reads(path) for each in (ann, admin, ann)] == [False, True, False]
    assert ann.get(f"/regression?table={name}").status_code == 404
    admin.post(f"{path}/share", names="ann")
    assert [each.reads(path) for each in (ann, bob, guest)] == [True, False, False]
    assert "no-store" in ann.get(path).headers["Cache-Control"]
    site.run("connect", "--name", "shop", "--table", name)
    assert [each.reads(path) for each in (ann, bob)] == [True, False]
    admin.post(f"{path}/publish")
    assert guest.reads(path)

    site.run("disconnect", "shop")
    assert not admin.reads(path)
    site.run("connect", shop.text, "--name", "shop", "--table", name, "--owner", "bob")
    assert [each.reads(path) for each in (ann, bob, guest)] == [False, True, False]
    for refused in (bob.get(f"{path}/download.csv"), bob.post(f"{path}/replace")):
        assert (refused.status_code, "stays in its own" in refused.text) == (404, True)
    assert bob.post(f"{path}/delete").status_code == 303
    assert not bob.reads(path)
    assert shop.execute(f"SELECT count(*) FROM {name}") == [(3,)]


def test_only_named_tables_are_exposed(site, shop, name):
    assert name in site.run("connect", "-", "--name", "shop", typed=f"{shop.text}\n")
    assert site.get(f"/tables/{name}").status_code == 404
    site.run("connect", "--name", "shop", "--table", f"{name}=sales", "--public", "--title", "Sold")
    assert site.counts("sales", "a>1") == (2, 3)
    assert "Sold" in site.get("/tables").text
    assert "/tables/sales" in site.run("connect")


def test_mistakes_are_explained_and_change_nothing(site, shop, name, database_of, monkeypatch):
    def refusal(*arguments):
        return site.run("connect", *arguments, fails=True)

    start = (shop.text, "--name", "shop", "--table", name)
    assert "Did you mean" in refusal(*start, "--table", f"{name}x")
    assert "in use" in refusal(*start, "--table", f"{name}=customers")
    assert "No account" in refusal(*start, "--owner", "nobody")
    assert "--name" in refusal(shop.text)
    assert "Give its URL" in refusal("--name", "shop")
    assert "cannot be read" in refusal("nonsense", "--name", "shop")
    assert "must start with" in refusal("oracle://host/db", "--name", "shop")
    assert "no file" in refusal(f"sqlite:///{site.folder}/absent.db", "--name", "shop")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pymysql", None)
        assert "workings[mariadb]" in refusal("mysql://127.0.0.1/db", "--name", "shop")
    assert "No database is connected" in site.run("connect")
    assert "No table" in site.run("tables")

    site.run("connect", *start)
    duck = database_of("duckdb")
    duck.create({"a": sa.Integer}, [])
    assert "--replace" in refusal(duck.text, "--name", "shop")
    assert "in use" in refusal(shop.text, "--name", "other", "--table", name)


def test_a_backup_keeps_the_table_but_not_the_url(site, shop, name, tmp_path):
    site.publish(shop, name)
    assert "connect" in site.run("backup", tmp_path / "copy.zip")
    site.run("restore", tmp_path / "copy.zip", "--replace")
    site.run("prune", "--days", 0, "--delete")
    assert site.counts(name, "a>1") == (2, 3)
    moved = Site(tmp_path / "moved")
    moved.run("restore", tmp_path / "copy.zip")
    assert "connect it again" in moved.get(f"/tables/{name}").text
    moved.run("connect", shop.text, "--name", name)
    assert moved.counts(name, "a>1") == (2, 3)


def test_a_lesson_fetches_a_bounded_number_of_cells(site, shop, name, monkeypatch):
    monkeypatch.setattr("webapp.datasets.external.table.MAX_CELLS", 5)
    query = {"table": site.publish(shop, name), "formula": "b ~ a"}
    assert "Filter the rows" in site.get("/regression.json", **query).json["errors"]["where"]
    assert site.json("/regression", **query, where="a<3")["answer"]["coefficients"] == [1, 1]


def test_other_schemas_and_postgresql_types(site, database_of):
    server, schema = database_of("postgresql"), fresh_name()
    server.execute(
        f"CREATE SCHEMA {schema}",
        f"SET search_path = {schema}",
        "CREATE TYPE mood AS ENUM ('sad', 'glad')",
        "CREATE DOMAIN age AS integer",
        'CREATE TABLE "Mixed Up" (m mood, y age, c char(4), p money, j jsonb, a real, "A" real)',
        """INSERT INTO "Mixed Up" VALUES ('sad', 3, 'ab', 1.5, '{}', 1, 2)""",
        """INSERT INTO "Mixed Up" VALUES ('glad', 4, 'ab', 2, '{}', 2, 5)""",
    )
    options = ["--schema", schema, "--table", "Mixed Up", "--public"]
    assert "“j” is left out" in site.run("connect", server.text, "--name", "pg", *options)
    assert site.counts("mixed-up", "m in (sad, other), y=3, c=ab, p=1.5, a=1, A=2") == (1, 2)
    fit = site.json("/regression", table="mixed-up", formula="A ~ a")["answer"]
    assert fit["coefficients"] == [-1, 3]

"""The site's own database on PostgreSQL."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.script import ScriptDirectory
from click.testing import CliRunner

from tests.support.database_servers import PASSWORD, USER, execute
from tests.support.databases import Outside, Site, fresh_name
from tests.support.paths import FIRST_RELEASE
from tests.support.people import (
    Person,
    join,
    script,
)
from webapp.cli import main
from webapp.db import migrations
from webapp.db.database import FILENAME, SETTING, sqlite_engine
from webapp.db.schema import migrate


@pytest.fixture
def own(database_of, monkeypatch):
    """An empty database, which the setting names."""
    server, name = database_of("postgresql"), fresh_name()
    execute(server.url, f"CREATE DATABASE {name}")
    own = Outside("postgresql", server.url.set(database=name))
    monkeypatch.setenv(SETTING, own.text.replace("+psycopg", ""))
    return own


def migrated_sqlite(folder):
    migrate(engine := sqlite_engine(folder / FILENAME), folder)
    return engine


def shape(engine):
    inspector = sa.inspect(engine)
    return {
        table: [(c["name"], c["nullable"]) for c in inspector.get_columns(table)]
        for table in inspector.get_table_names()
    }


def test_migrations_give_the_same_schema_once(own, tmp_path):
    Site(tmp_path / "site")
    Site(tmp_path / "site")
    head = ScriptDirectory(Path(migrations.__file__).parent).get_current_head()
    assert own.execute("SELECT version_num FROM alembic_version") == [(head,)]
    assert shape(own.engine) == shape(migrated_sqlite(tmp_path))
    assert not (tmp_path / "site" / FILENAME).exists()


def test_tables_accounts_and_shares(own, tmp_path):
    site = Site(tmp_path / "site")
    assert site.counts("customers", "buys_computer=yes | student=yes") == (6, 7)
    assert site.ask("customers", "information", target="buys_computer")["columns"][0] == "age"
    guest, bob = Person(site.app), join(site.app, "bob")
    ann = join(site.app, "ann")
    path, private = ann.store(), guest.store()
    ann.post(f"{path}/share", names="bob")
    assert script(site.app, bob.make_token()).reads(path)
    assert [bob.reads(private), guest.reads(private), guest.reads(path)] == [False, True, False]
    assert {ann.get("/tables").status_code, guest.get("/tables").status_code} == {200}
    assert guest.sign_in("bob", "wrong").status_code != 303
    assert guest.get("/tables/a%00b").status_code in (400, 404)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(lambda _: site.get("/tables").status_code, range(20))) == {200}


def test_a_site_moves_to_postgresql_and_back_by_backup(own, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv(SETTING)
        shutil.copytree(FIRST_RELEASE, tmp_path / "old")
        old = Site(tmp_path / "old")
        path = join(old.app, "ann").store()
        old.run("backup", tmp_path / "sqlite.zip")
        entries = old.app.extensions["store"].entries()
    own.execute("CREATE TABLE not_ours (a integer)", "INSERT INTO not_ours VALUES (1)")
    Site(tmp_path / "new").run("restore", tmp_path / "sqlite.zip")
    Site(tmp_path / "new").run("backup", tmp_path / "postgresql.zip")
    moved = Site(tmp_path / "new")
    monkeypatch.delenv(SETTING)
    Site(tmp_path / "back").run("restore", tmp_path / "postgresql.zip")
    for site in (moved, Site(tmp_path / "back")):
        assert site.app.extensions["store"].entries() == entries
        ann = Person(site.app)
        ann.sign_in("ann")
        assert ann.get(f"{path}.json?q=pet=cat").json["answer"]["numerator"] == 2
        assert site.ask("customers", q="student=yes")["rows"] == 14
    assert own.execute("SELECT a FROM not_ours") == [(1,)]


def test_a_lost_server_is_told_without_credentials(own, database_of, tmp_path, caplog):
    site = Site(tmp_path / "site")
    name = own.url.database
    ended = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
    execute(database_of("postgresql").url, ended, f"DROP DATABASE {name}")
    response = site.get("/tables/customers")
    assert (response.status_code, "cannot be reached" in response.text) == (503, True)
    assert site.get("/distributions/normal").status_code == 200
    said = site.run("tables", fails=True)
    assert SETTING in said
    assert not [each for each in (PASSWORD, USER) if each in said + response.text + caplog.text]


def test_a_mistyped_folder_or_database_starts_no_site(own, tmp_path, monkeypatch):
    def run(folder, *arguments):
        environment = {"WORKINGS_INSTANCE": str(tmp_path / folder)}
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment).output

    assert "no site" in run("site", "backup", tmp_path / "copy.zip")
    assert (shape(own.engine), list(tmp_path.iterdir())) == ({}, [])
    join(Site(tmp_path / "site").app, "ann").store()
    for command in (["backup", tmp_path / "copy.zip"], ["user", "add", "bob"]):
        assert "not its folder" in run("typo", *command)
    assert not (tmp_path / "typo").exists()
    run("site", "backup", tmp_path / "copy.zip")
    assert "Restored the site, with 1 table" in run(
        "new", "restore", tmp_path / "copy.zip", "--replace"
    )
    monkeypatch.delenv(SETTING)
    assert "missing or empty" in run("site", "prune", "--delete")


def test_an_earlier_schema_is_backed_up_as_it_is(own, tmp_path):
    (tmp_path / "site" / "tables").mkdir(parents=True)
    migrate(own.engine, tmp_path / "site", "0005")
    environment = {"WORKINGS_INSTANCE": str(tmp_path / "site")}
    for command in (["tables"], ["backup", str(tmp_path / "copy.zip")]):
        assert CliRunner().invoke(main, command, env=environment).exit_code == 0
    assert own.execute("SELECT version_num FROM alembic_version") == [("0005",)]
    CliRunner().invoke(main, ["restore", str(tmp_path / "copy.zip")], env=environment)
    assert shape(own.engine) == shape(migrated_sqlite(tmp_path))

"""Which commands start a site, its secret, and what deleting leaves."""

import random
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from tests.support.backups import members, rewrite, sql, state
from tests.support.paths import FIRST_RELEASE, ROOT
from tests.support.sites import Guest
from webapp import create_app
from webapp.db.data_folder import SiteError, find_instance
from webapp.db.models.tables import TABLES, utc_now
from webapp.db.secure_delete import erase_traces

NOT_STARTING = [
    "backup",
    "tables",
    "delete a",
    "prune",
    "prune --delete",
    "connect",
    "connect --name a",
    "disconnect a",
    "secret --new",
    "user list",
    "user unlock",
    "user disable a",
    "user delete a",
    "user role a admin",
]


@pytest.mark.parametrize("command", NOT_STARTING)
def test_a_mistyped_folder_is_named_and_nothing_is_made(workings, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path / "a" / "typo", tmp_path):
        monkeypatch.setenv("WORKINGS_INSTANCE", str(folder))
        assert f"no site in {folder}" in workings(*command.split(), fails=True)
        assert not list(tmp_path.iterdir())


def test_a_file_is_no_data_folder(workings, pets, monkeypatch):
    for folder in (pets, pets / "within"):
        monkeypatch.setenv("WORKINGS_INSTANCE", str(folder))
        assert "WORKINGS_INSTANCE" in workings("import", pets, "--name=a", fails=True)


def test_a_site_with_a_corrupt_page_does_not_start(site, make_site, tmp_path):
    file = tmp_path / "site" / "workings.db"
    ((page,),) = sql(file, "SELECT rootpage FROM sqlite_master WHERE name = 'customers'")
    with file.open("r+b") as database:
        database.seek(4096 * (page - 1))
        database.write(bytes(4096))
    with pytest.raises(SiteError, match=r"workings\.db, is damaged.*workings restore"):
        make_site()


@pytest.mark.parametrize("remains", [None, b"", b"\n", bytes(64), b"\xff\xfe"])
def test_a_lost_secret_is_not_replaced(owner, workings, make_site, tmp_path, remains):
    path, key, copy = owner.store(), tmp_path / "site" / "secret_key", tmp_path / "copy.zip"
    workings("backup", copy)
    key.unlink() if remains is None else key.write_bytes(remains)
    with pytest.raises(SiteError, match=r"(?s)their 1 table.*secret --from.*secret --new"):
        make_site()
    assert "secret --new" in workings("backup", tmp_path / "other.zip", fails=True)
    assert "secret_key" in workings("backup", copy, "--replace", "--skip-damaged", fails=True)
    assert "has none" in workings("backup", tmp_path / "other.zip", "--skip-damaged")
    assert "secret --new" in workings("prune", "--delete")
    assert state(key.parent).get("secret_key") == remains
    workings("secret", "--from", copy)
    again = Guest(make_site())
    again.client.set_cookie("workings", owner.client.get_cookie("workings").value)
    assert again.get(path).status_code == 200


def test_a_new_secret_is_made_only_knowingly(site, owner, workings, make_site):
    owner.store()
    assert "their 1 table" in workings("secret", "--new", fails=True)
    assert make_site().secret_key == site.secret_key
    workings("secret", "--new", "--replace")
    assert make_site().secret_key != site.secret_key


@pytest.mark.parametrize("content", [None, b""])
def test_a_backup_without_its_secret_never_takes_the_site_s(
    site, owner, workings, make_site, tmp_path, content
):
    owner.store()
    workings("backup", copy := tmp_path / "copy.zip")
    rewrite(copy, {"secret_key": content, "manifest.json": None})
    assert "secret_key is" in workings("restore", copy, "--replace", fails=True)
    assert "keeps its own" in workings("restore", copy, "--replace", "--skip-damaged")
    assert make_site().secret_key == site.secret_key


def test_an_earlier_release_s_folder_is_told_of_its_first_secret(make_site, tmp_path, caplog):
    shutil.copytree(FIRST_RELEASE, tmp_path / "old")
    make_site("old")
    assert "their 1 table" in caplog.text


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_what_a_release_deleted_is_erased(workings, make_site, tmp_path, journal):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "site")
    with closing(sqlite3.connect(folder / "workings.db")) as database:
        database.executescript(
            f"PRAGMA secure_delete = OFF; PRAGMA journal_mode = {journal};"
            f"UPDATE stored_tables SET title = '{'Sackings' * 999}' WHERE slug = 'walks';"
            "DELETE FROM stored_tables WHERE slug = 'walks'"
        )
    assert b"Sackings" in b"".join(state(folder).values())
    workings("backup", tmp_path / "copy.zip")
    assert b"Sackings" not in b"".join(members(tmp_path / "copy.zip").values())
    make_site()
    assert b"Sackings" not in b"".join(state(folder).values())
    assert sql(folder / "workings.db", "PRAGMA journal_mode") == [("delete",)]


def test_a_deleted_title_is_erased_by_a_command(workings, pets, tmp_path):
    workings("import", pets, "--name=a", "--title=Sackings")
    workings("delete", "a")
    assert b"Sackings" not in b"".join(state(tmp_path / "site").values())
    assert sql(tmp_path / "site" / "workings.db", "PRAGMA user_version") == [(1,)]


def test_rows_that_sqlite_has_moved_leave_no_trace(site, tmp_path):
    engine, draw, live, dead = site.extensions["database"], random.Random(0), [], []
    fixed = {
        "public": False,
        "file": "",
        "size": 0,
        "rows": 0,
        "stored": utc_now(),
        "used": utc_now(),
    }
    with engine.begin() as database:
        for _ in range(4000):
            live.append(slug := f"{draw.getrandbits(64):016x}")
            row = {"slug": slug, "title": slug, "description": "x" * draw.randrange(1500)}
            database.execute(TABLES.insert(), fixed | row)
            if draw.random() < 0.6:
                dead.append(live.pop(draw.randrange(len(live))))
                database.execute(TABLES.delete().where(TABLES.c.slug == dead[-1]))
    file = tmp_path / "site" / "workings.db"
    assert sql(file, "PRAGMA user_version") == [(0,)]
    erase_traces(engine)
    content = file.read_bytes()
    assert [slug for slug in dead if slug.encode() in content] == []


def test_the_secret_is_made_once_and_kept_private(tmp_path):
    first, again, other = (create_app(tmp_path / name).secret_key for name in "aab")
    assert first == again != other
    assert stat.S_IMODE((tmp_path / "a" / "secret_key").stat().st_mode) == 0o600


def test_the_data_folder_rule(monkeypatch, tmp_path):
    monkeypatch.setenv("WORKINGS_INSTANCE", str(tmp_path))
    assert find_instance() == tmp_path.resolve()
    monkeypatch.delenv("WORKINGS_INSTANCE")
    assert find_instance() == ROOT / "instance"

"""Backups and restores: damage, mistakes and kills."""

import errno
import hashlib
import json
import os
import random
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from tests.support.backups import members, rewrite, sql, state
from tests.support.paths import FIRST_RELEASE
from tests.support.sites import Guest
from webapp.cli import main
from webapp.db.backup import archive, work_folders


def altered(database, *statements):
    with closing(sqlite3.connect(":memory:")) as copy:
        if database:
            copy.deserialize(database)
        copy.executescript(";".join(statements))
        return copy.serialize()


def file_of(folder, slug):
    ((file,),) = sql(folder / "workings.db", f"SELECT file FROM stored_tables WHERE slug='{slug}'")
    return folder / "tables" / file


@pytest.fixture
def folder(workings, pets, tmp_path):
    """A site with the tables cats and dogs."""
    for name in ("cats", "dogs"):
        workings("import", pets, f"--name={name}", "--public")
    return tmp_path / "site"


@pytest.fixture
def copy(folder, workings, tmp_path):
    workings("backup", tmp_path / "copy.zip")
    return tmp_path / "copy.zip"


def cut(path):
    path.write_bytes(path.read_bytes()[:100])


def zero_a_page(path):
    content = path.read_bytes()
    path.write_bytes(content[:4] + bytes(60) + content[64:])


def lose_a_row(path):
    pq.write_table(pq.read_table(path)[1:], path)


def lose_a_column(path):
    pq.write_table(pq.read_table(path).drop(["kg"]), path)


each_harm = pytest.mark.parametrize(
    "harm", [cut, zero_a_page, lose_a_row, lose_a_column, Path.unlink]
)


@each_harm
def test_a_damaged_table_is_named_and_the_rest_saved_knowingly(folder, copy, workings, harm):
    good, rest = copy.read_bytes(), copy.with_name("rest.zip")
    harm(file_of(folder, "cats"))
    for options in ([], ["--skip-damaged"]):
        said = workings("backup", copy, "--replace", *options, fails=True)
        assert ("cats" in said, "dogs" in said, copy.read_bytes()) == (True, False, good)
    assert "cats" in workings("backup", rest, "--skip-damaged")
    assert "Left out when" in workings("restore", rest, "--replace")
    assert "cats" not in workings("tables")
    workings("restore", copy, "--replace")
    assert pq.read_table(file_of(folder, "cats")).num_rows == 4


@each_harm
@pytest.mark.parametrize("checksums", [True, False])
def test_a_damaged_table_is_not_restored(folder, copy, workings, monkeypatch, harm, checksums):
    file, before = file_of(folder, "cats"), state(folder)
    harm(spoilt := Path(shutil.copy(file, copy.parent)))
    changes = {f"tables/{file.name}": spoilt.read_bytes() if spoilt.exists() else None}
    rewrite(copy, changes if checksums else changes | {archive.MANIFEST: None})
    assert "table cats" in workings("restore", copy, "--replace", fails=True)
    assert state(folder) == before
    assert "own copy" in workings("restore", copy, "--replace", "--skip-damaged")
    assert file.read_bytes() == before[f"tables/{file.name}"]
    monkeypatch.setenv("WORKINGS_INSTANCE", str(copy.parent / "new" / "deeper"))
    workings("restore", copy, fails=True)
    assert not (copy.parent / "new").exists()
    assert "with 1 table" in workings("restore", copy, "--skip-damaged")


def test_a_changed_value_is_caught_both_ways(folder, copy, workings):
    file = file_of(folder, "cats")
    pq.write_table(pq.read_table(file).take([0, 0, 2, 3]), file)
    assert "table cats" in workings("backup", copy, "--replace", fails=True)
    content = members(copy)
    assert json.loads(content.pop(archive.MANIFEST))["sha256"] == {
        name: hashlib.sha256(each).hexdigest() for name, each in content.items()
    }
    rewrite(copy, {f"tables/{file.name}": file.read_bytes()})
    assert "checksum" in workings("restore", copy, "--replace", fails=True)


BAD_DATABASES = {
    "is empty": lambda _: b"",
    "is missing": lambda _: None,
    "not a database": lambda _: b"words " * 1000,
    "is damaged": lambda whole: whole[: len(whole) // 2],
    "not that of": lambda _: altered(b"", "CREATE TABLE invoices (a)"),
    "lists no table": lambda whole: altered(whole, "DELETE FROM stored_tables"),
    "lacks accounts": lambda whole: altered(whole, "DROP TABLE accounts"),
    "which version": lambda whole: altered(whole, "DELETE FROM alembic_version"),
    "later version": lambda whole: altered(whole, "UPDATE alembic_version SET version_num='9999'"),
}


@pytest.mark.parametrize("cause", BAD_DATABASES)
def test_a_backup_with_a_bad_database_deletes_nothing(folder, copy, workings, cause):
    before, database = state(folder), BAD_DATABASES[cause](members(copy)["workings.db"])
    rewrite(copy, {"workings.db": database, archive.MANIFEST: None})
    assert cause in workings("restore", copy, "--replace", "--skip-damaged", fails=True)
    assert state(folder) == before


def test_a_backup_changed_anywhere_is_refused_or_restores_the_same(folder, copy, workings):
    whole, tables, draw = copy.read_bytes(), state(folder / "tables"), random.Random(1)
    listing = workings("tables")
    directory = [len(whole) - draw.randrange(1, 450) for _ in range(50)]
    for place in directory + [draw.randrange(len(whole)) for _ in range(10)] + [*range(0, 44, 4)]:
        copy.write_bytes(whole[:place] + bytes([draw.randrange(256)]) + whole[place + 1 :])
        CliRunner().invoke(main, ["restore", str(copy), "--replace"], catch_exceptions=False)
        assert (workings("tables"), state(folder / "tables")) == (listing, tables)
    copy.write_bytes(whole[:-30])
    assert "cut short" in workings("restore", copy, "--replace", fails=True)


def test_an_empty_site_neither_replaces_a_backup_nor_is_restored_over_data(
    folder, copy, workings, make_site, monkeypatch
):
    good, empty = copy.read_bytes(), copy.with_name("empty.zip")
    with monkeypatch.context() as patch:
        patch.setenv("WORKINGS_INSTANCE", make_site("typo").instance_path)
        assert "another site" in workings("backup", copy, "--replace", fails=True)
        workings("backup", empty)
    assert "only empty" in workings("restore", empty, "--replace", fails=True)
    workings("delete", "cats")
    workings("delete", "dogs")
    assert "kept as" in workings("backup", copy, "--replace")
    assert [each.read_bytes() for each in copy.parent.glob("copy-before-*")] == [good]


def test_a_restore_says_what_it_would_delete(folder, copy, workings, pets):
    workings("import", pets, "--name=emus", "--public")
    workings("import", pets, "--name=cats", "--public", "--replace")
    said = workings("restore", copy, fails=True)
    assert ("table emus" in said, "rows of table cats" in said, "dogs" in said) == (1, 1, 0)


@pytest.mark.parametrize("harm", [cut, Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_lost_database_stops_all_but_a_restore(folder, copy, workings, pets, harm):
    tables, good = state(folder / "tables"), copy.read_bytes()
    harm(folder / "workings.db")
    commands = [["prune", "--delete"], ["backup", copy, "--replace"], ["import", pets, "--name=x"]]
    for command in commands:
        assert "workings restore" in workings(*command, fails=True)
    assert (state(folder / "tables"), copy.read_bytes()) == (tables, good)
    workings("restore", copy, "--replace")
    assert "cats" in workings("tables")


def test_a_backup_needs_a_sensible_place(folder, workings, tmp_path):
    before = state(folder)
    assert "no folder" in workings("backup", tmp_path / "none" / "a.zip", fails=True)
    assert "no folder" in workings("backup", f"{tmp_path}/none/", fails=True)
    assert "own data" in workings("backup", folder / "workings.db", "--replace", fails=True)
    assert "directory" in workings("restore", tmp_path, fails=True)
    assert state(folder) == before


def test_a_disk_without_links_is_backed_up(folder, workings, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=OSError(errno.EPERM, "No links")))
    assert "with 2 tables" in workings("backup", tmp_path)


def test_a_full_disk_changes_nothing(folder, copy, workings, monkeypatch):
    workings("delete", "cats")
    before, full = state(copy.parent), Mock(side_effect=OSError(errno.ENOSPC, "No space"))
    monkeypatch.setattr(zipfile.ZipFile, "write", full)
    monkeypatch.setattr(work_folders, "closing", full)  # as the database is about to be changed
    for command in ("backup", "restore"):
        assert "disk is full" in workings(command, copy, "--replace", fails=True)
        assert state(copy.parent) == before


def killed_at(step, *arguments):
    """Runs a command that dies before its nth change to a folder. Says whether it got that far."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        return status == 9
    steps = iter(range(step))

    def doomed(function):
        return lambda *a, **k: os._exit(9) if next(steps, None) is None else function(*a, **k)

    try:
        for name in ("replace", "unlink", "mkdir", "rmdir", "link", "fsync"):
            setattr(os, name, doomed(getattr(os, name)))
        os._exit(CliRunner().invoke(main, list(map(str, arguments))).exit_code)
    finally:
        os._exit(1)


forking = pytest.mark.skipif(not hasattr(os, "fork"), reason="It forks for each kill.")


@forking
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_kill_at_any_step_leaves_the_old_or_the_new(folder, copy, workings, pets, command):
    def site():
        listing, files = workings("tables").splitlines(), state(folder)
        del files["workings.db"]
        return [line for line in listing if "restore" not in line[:20]], files

    new = site()
    workings("delete", "cats")
    workings("import", pets, "--name=emus", "--public")
    workings("secret", "--new", "--replace")
    old, start = site(), shutil.copytree(folder, folder.with_name("start"))
    step, outcomes, whole = 0, [], copy.read_bytes()
    while killed_at(step := step + 1, command, copy, "--replace"):
        outcomes.append([old, new].index(site()))
        assert not list(copy.parent.glob("*.part"))
        with archive.open_archive(copy) as backup:
            assert [backup.fault(file) for file in backup.contents.files] == ["", ""]
        shutil.rmtree(folder)
        shutil.copytree(start, folder)
        copy.write_bytes(whole)
    assert len(outcomes) > 8
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == ({0, 1} if command == "restore" else {0})


def test_the_release_s_working_folders_go_and_a_host_s_stay(folder, workings, owner):
    def leave(prefix):
        left = Path(tempfile.mkdtemp(dir=folder, prefix=prefix))
        return shutil.copytree(folder / "tables", left / "tables").parent

    left, own = leave("backup-"), leave("backup-").rename(folder / "backup-20240301")
    workings("prune")
    assert (left.exists(), own.exists()) == (False, True)
    left = leave("restore-")
    owner.store()
    assert not left.exists()


def test_an_earlier_release_is_backed_up_unchanged_and_restored(
    workings, make_site, tmp_path, monkeypatch
):
    before = state(shutil.copytree(FIRST_RELEASE, tmp_path / "site"))
    assert "no secret_key" in workings("backup", tmp_path / "copy.zip")
    assert "walks" in workings("tables")
    for command in (["prune"], ["user", "list"], ["connect"]):
        workings(*command)
    assert state(tmp_path / "site") == before
    # As the release wrote it: the folder's own files, and no manifest.
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as old:
        for name, content in (before | {"secret_key": b"5" * 64}).items():
            old.writestr(name, content)
    for name in ("copy", "old"):
        monkeypatch.setenv("WORKINGS_INSTANCE", str(tmp_path / name))
        workings("restore", tmp_path / f"{name}.zip")
        assert Guest(make_site(name)).get("/tables/walks.json").json["answer"]["rows"] == 5
    assert make_site("old").secret_key == "5" * 64


def test_replace_writes_over_a_damaged_backup_but_no_other_file(copy, workings, tmp_path):
    sheet, other = tmp_path / "marks.csv", tmp_path / "other.zip"
    sheet.write_text("a,b\n1,2\n")
    with zipfile.ZipFile(other, "w") as out:
        out.writestr("manifest.json", "{}")
    for path in (sheet, other):
        before = path.read_bytes()
        assert "not a backup" in workings("backup", path, "--replace", fails=True)
        assert path.read_bytes() == before
    for size in (0, 100, 5000):
        copy.write_bytes(copy.read_bytes()[:size])
        workings("backup", copy, "--replace")
        assert "workings.db" in members(copy)


def test_a_backup_zipped_again_inside_a_folder_is_explained(copy, workings):
    held = members(copy)
    rewrite(copy, dict.fromkeys(held) | {f"copy/{name}": data for name, data in held.items()})
    assert "inside the folder copy/" in workings("restore", copy, fails=True)


def test_a_restore_lists_who_regains_access(folder, workings, tmp_path):
    database, copy = folder / "workings.db", tmp_path / "copy.zip"
    for name in ("ann", "bob", "cy"):
        values = f"'member-{name}', '{name}', 'teacher', 'x', 0"
        sql(
            database,
            f"INSERT INTO accounts (id,name,role,password_hash,disabled) VALUES ({values})",
        )
    sql(database, "INSERT INTO shares (slug, account) VALUES ('dogs', 'member-bob')")
    workings("backup", copy)
    assert "access" not in workings("restore", copy, fails=True)
    sql(database, "UPDATE accounts SET disabled=1, role='member' WHERE name='ann'")
    sql(database, "UPDATE accounts SET role='admin', password_hash='y' WHERE name='bob'")
    sql(database, "DELETE FROM accounts WHERE name='cy'")
    sql(database, "DELETE FROM shares")
    sql(database, "UPDATE stored_tables SET public=0 WHERE slug='cats'")
    for said in (workings("restore", copy, fails=True), workings("restore", copy, "--replace")):
        assert [line.strip() for line in said.splitlines() if line.startswith("  ")] == [
            "account ann is enabled again",
            "account ann is raised from member to teacher",
            "account bob has its earlier password again",
            "account cy comes back, as teacher",
            "table cats (“cats”) is public again",
            "table dogs (“dogs”) is shared again with bob",
        ]

import os
import shutil
import subprocess
import sys
import zipfile
from datetime import date

import pytest

from tests.support.paths import FIRST_RELEASE
from tests.support.people import link
from tests.support.sites import Guest


def test_an_import_prints_the_public_address(workings, pets, monkeypatch):
    monkeypatch.setenv("WORKINGS_PUBLIC_URL", "https://stats.example/")
    output = workings("import", pets, "--name=pets", "--public")
    assert output.split()[-1] == "https://stats.example/tables/pets"


def test_a_private_import_is_claimed_by_the_first_browser(workings, pets, owner, stranger):
    path = link(workings("import", pets, "--name=pets"))
    assert stranger.get("/tables/pets").status_code == 404
    owner.claim(path)
    assert [guest.get(path).status_code for guest in (owner, stranger)] == [200, 404]
    pets.write_text("pet\nemu\n")
    assert "--replace" in workings("import", pets, "--name=pets", fails=True)
    assert link(workings("import", pets, "--name=pets", "--replace")) == path
    assert owner.get(f"{path}.json").json["answer"]["rows"] == 1
    assert stranger.get(path).status_code == 404


def test_replacing_never_publishes_by_accident(workings, pets):
    workings("import", pets, "--name=open", "--public")
    assert "--public" in workings("import", pets, "--name=open", "--replace", fails=True)
    workings("import", pets, "--name=shut")
    assert "private" in workings("import", pets, "--name=shut", "--replace", "--public", fails=True)


@pytest.mark.parametrize("name", ["customers", "a/b", "a.json", ""])
def test_a_name_must_fit_an_address(workings, pets, name):
    assert "--name" in workings("import", pets, f"--name={name}", fails=True)


def test_an_ambiguous_file_names_the_options_that_settle_it(workings, pets):
    pets.write_text('day,amount\n01/02/2024,"1,234"\n')
    output = workings("import", pets, "--name=x", fails=True)
    assert "--dates day-first" in output
    assert "--decimal comma" in output
    assert "No table" in workings("tables")
    output = workings("import", pets, "--name=x", "--dates=day-first", "--type", "amount=text")
    assert "day: date" in output


@pytest.mark.parametrize(
    "moment", ["os.fsync", "sqlalchemy.engine.default.DefaultDialect.do_commit"]
)
def test_a_killed_import_leaves_the_old_table_whole(workings, pets, owner, tmp_path, moment):
    workings("import", pets, "--name=pets", "--public")
    pets.write_text("pet\nemu\n")
    script = f"""
import os, sqlalchemy, webapp.cli, webapp.datasets.parquet.store as store
replace = store.Store.replace
def doomed(*arguments):
    {moment} = lambda *_: os._exit(9)
    replace(*arguments)
store.Store.replace = doomed
webapp.cli.main()"""
    command = [sys.executable, "-c", script, "import", pets, "--name=pets", "--public", "--replace"]
    assert subprocess.run(command, capture_output=True).returncode == 9
    assert owner.get("/tables/pets.json").json["answer"]["rows"] == 4
    workings("prune", "--delete")
    assert len(list(tmp_path.glob("site/tables/*"))) == 1


def test_prune_lists_first_and_takes_only_guests_unused_tables(site, workings, pets, owner):
    store = site.extensions["store"]
    idle, revisited = owner.store(), owner.store()
    workings("import", pets, "--name=pets", "--public")
    for entry in store.entries():
        store.update(entry.slug, used=date(2020, 1, 1))
    owner.get(revisited)
    assert idle.rpartition("/")[2] in workings("prune")
    assert len(store.entries()) == 3
    workings("prune", "--delete")
    assert {entry.path for entry in store.entries()} == {revisited, "/tables/pets"}
    workings("delete", "pets")
    assert owner.get("/tables/pets").status_code == 404


def test_a_backup_restores_elsewhere_with_its_owners(
    make_site, workings, owner, tmp_path, monkeypatch
):
    path = owner.store()
    owner.send("unfinished\n1\n")
    workings("backup", tmp_path / "copy.zip")
    assert "--replace" in workings("backup", tmp_path / "copy.zip", fails=True)
    monkeypatch.setenv("WORKINGS_INSTANCE", str(tmp_path / "elsewhere"))
    workings("restore", tmp_path / "copy.zip")
    moved = Guest(make_site("elsewhere"))
    assert moved.get(path).status_code == 404
    moved.client.set_cookie("workings", owner.client.get_cookie("workings").value)
    assert moved.get(f"{path}.json").json["answer"]["rows"] == 4
    assert "Unfinished" not in moved.get("/tables").text


def test_a_running_site_is_restored_only_when_told_and_from_a_whole_backup(
    workings, owner, tmp_path, pets
):
    earlier, copy, cut = owner.store(), tmp_path / "copy.zip", tmp_path / "cut.zip"
    workings("backup", copy)
    later = owner.store()
    with zipfile.ZipFile(copy) as whole, zipfile.ZipFile(cut, "w") as part:
        for name in whole.namelist()[:-1]:
            part.writestr(name, whole.read(name))
    assert "--replace" in workings("restore", copy, fails=True)
    for bad in (cut, pets):
        assert "not a whole backup" in workings("restore", bad, "--replace", fails=True)
    assert owner.get(later).status_code == 200
    workings("restore", copy, "--replace")
    assert (owner.get(earlier).status_code, owner.get(later).status_code) == (200, 404)
    assert len(list(tmp_path.glob("site/tables/*"))) == 1


def test_a_data_folder_of_the_first_release_still_opens(make_site, tmp_path):
    """Never regenerate this folder. When the format changes, add another beside it."""
    shutil.copytree(FIRST_RELEASE, tmp_path / "old")
    guest = Guest(make_site("old"))
    answer = guest.get("/tables/walks.json?q=sky=sun | km>4, day>=2024-03-02").json["answer"]
    assert (answer["rows"], answer["numerator"], answer["denominator"]) == (5, 1, 2)
    assert "sun, cloud, rain" in guest.get("/tables/walks/about").text
    private = "/tables/diary-0123456789abcdef01234567"
    assert guest.get(private).status_code == 404
    with guest.client.session_transaction() as session:
        session["guest"] = "0" * 32
    assert guest.get(f"{private}/rows.json").json["answer"]["data"] == [
        ["2024-03-01 08:30:00", "02134", 1],
        ["2024-03-02 09:00:00", "café", None],
    ]


def test_an_import_does_not_wait_for_what_only_pages_need(pets, tmp_path):
    script = """
import sys, webapp.cli
webapp.cli.main(standalone_mode=False)
print({"scipy", "matplotlib", "duckdb", "lark"} & sys.modules.keys())"""
    command = [sys.executable, "-c", script, "import", pets, "--name=pets"]
    environment = os.environ | {"WORKINGS_INSTANCE": str(tmp_path / "site")}
    assert subprocess.check_output(command, env=environment).split()[-1] == b"set()"

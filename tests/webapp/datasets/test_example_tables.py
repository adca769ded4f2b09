"""The tables that ship with the site, and a site's own tables of the same names."""

import shutil

import pytest
from markupsafe import escape

from tests.support.backups import sql
from tests.support.commands import run_command
from tests.support.paths import FIRST_RELEASE
from tests.support.sites import Guest
from webapp import create_app
from webapp.datasets.examples import BY_SHORT_NAME, EXAMPLES
from webapp.lessons import catalogue
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import views

SHARED_NAMES = [name for name, table in BY_SHORT_NAME.items() if not table.reserved]


def rows_at(client, name):
    response = client.get(f"/tables/{name}/rows.json")
    return response.json["answer"]["rows"] if response.status_code == 200 else response.status_code


@pytest.mark.parametrize("name", [*SHARED_NAMES, "zarthan"])
def test_every_tab_opens_and_gives_the_credit(client, name):
    for view in views():
        page = client.get(f"/tables/{name}/{view}".rstrip("/"))
        assert page.status_code == 200, view
        assert escape(BY_SHORT_NAME[name].credit) in page.text


def test_they_are_listed_and_found(client):
    assert all(f'"/tables/{name}"' in client.get("/tables").text for name in EXAMPLES)
    assert "/tables/example.old-faithful" in client.get("/search?q=old+faithful").text


@pytest.mark.parametrize("name", ["penguins", "example.penguins"])
def test_a_lesson_shows_which_is_chosen_and_whose_it_is(client, name):
    page = client.get("/regression", query_string={"table": name, "formula": "body_mass_g ~ sex"})
    assert f'<option value="{name}" selected>Penguins' in page.text
    assert "Palmer Station" in page.text


def test_a_penguin_of_unknown_sex_is_left_out(ask):
    answer = ask("/tables/penguins", q="sex=male")["answer"]
    assert (answer["numerator"], answer["denominator"]) == (168, 333)


def test_titanic_is_counted_by_its_people_unless_told_otherwise(ask):
    assert {ask(f"/tables/titanic/{v}".rstrip("/"))["answer"]["cases"] for v in views()} == {2201}
    assert ask("/tables/titanic", q="survived=Yes")["answer"]["numerator"] == 711
    plain = ask("/tables/titanic", q="survived=Yes", count="(each row is a case)")
    assert plain["answer"]["numerator"] == 16


def test_so_it_is_in_a_lesson(ask):
    def test(**query):
        asked = {"test": "independence", "column": "class", "group": "survived", **query}
        return ask("/lessons/hypothesis-tests", table="titanic", **asked)["answer"]["statistic"]

    assert test() == pytest.approx(190.4011, abs=1e-4)  # R's chisq.test
    assert test(count="(each row is a case)") == 0
    assert ask("/lessons/describe", table="titanic", column="people")["answer"]["n"] == 32
    fit = ask(
        "/regression",
        table="titanic",
        derive="lived = if(survived = Yes, 1, 0)",
        formula="lived ~ 1",
    )
    assert fit["answer"]["coefficients"] == [pytest.approx(711 / 2201)]


def test_a_lesson_s_example_never_names_a_table_that_a_site_could_have():
    assert Example("", {"table": "penguins"}).query == {"table": "example.penguins"}
    for lesson in catalogue.lessons_and_choices():
        for example in lesson.examples:
            assert example.query.get("table", "") in ("", *EXAMPLES)


def old_folder(folder, public):
    """The first release's, whose table of 5 rows has the name of an example."""
    shutil.copytree(FIRST_RELEASE, folder)
    change = f"slug = 'penguins', name = 'penguins', title = 'Our colony', public = {public}"
    sql(folder / "workings.db", f"UPDATE stored_tables SET {change} WHERE slug = 'walks'")
    return folder


@pytest.mark.parametrize("public", [0, 1])
def test_a_table_from_before_the_upgrade_keeps_its_address_and_readers(tmp_path, public):
    client = create_app(old_folder(tmp_path / "old", public)).test_client()
    assert rows_at(client, "penguins") == (5 if public else 404)
    assert rows_at(client, "example.penguins") == 344
    in_lesson = client.get("/regression.json?table=penguins&formula=km~1")
    assert in_lesson.status_code == (200 if public else 404)
    for lesson in catalogue.lessons():
        for place, example in enumerate(lesson.examples):
            if "penguins" in example.query.get("table", ""):
                page = client.get(lesson.path, query_string=example.query if place else {})
                assert (page.status_code, "Palmer Station" in page.text) == (200, True)
                assert ("Our colony" in page.text) == bool(public)


def test_so_does_one_restored_from_a_backup(make_site, tmp_path):
    run_command("backup", tmp_path / "copy.zip", instance=old_folder(tmp_path / "old", 0))
    run_command("restore", tmp_path / "copy.zip")
    assert rows_at(Guest(make_site()), "penguins") == 404


def test_a_table_that_is_imported_or_connected_later_takes_the_name(site, pets, tmp_path):
    guest = Guest(site)
    assert (rows_at(guest, "penguins"), rows_at(guest, "titanic")) == (344, 32)
    run_command("import", pets, "--name", "titanic", "--public")
    sql(tmp_path / "zoo.db", "CREATE TABLE penguins AS SELECT 1 AS tag")
    run_command("connect", f"sqlite:///{tmp_path}/zoo.db", "--name", "zoo", "--table", "penguins")
    assert (rows_at(guest, "penguins"), rows_at(guest, "titanic")) == (404, 4)
    run_command("disconnect", "zoo")
    assert rows_at(guest, "penguins") == 344

"""What is logged of a fault says where it was, and nothing that a visitor sent."""

import pytest
import requests
import sqlalchemy as sa

from tests.support import awkward_site
from tests.support.server import serving
from tests.support.sites import PETS, Guest
from webapp import create_app
from webapp.datasets.parquet import store
from webapp.db import database
from webapp.lessons import view

DATA = "salary-of-ann"


@pytest.fixture
def site(tmp_path):
    return create_app(tmp_path)


def test_a_fault_is_logged_without_its_url_or_message(site, monkeypatch, caplog):
    table = Guest(site)
    path = table.store()

    def misread(form):
        try:
            return float(DATA)
        except ValueError as error:
            raise KeyError(DATA) from error

    monkeypatch.setattr(view.SolvedPage, "of", misread)
    assert table.get(path, query_string={"q": f"pet={DATA}"}).status_code == 500
    for clue in ("GET /tables/<slug> failed", "in misread", "ValueError", "KeyError"):
        assert clue in caplog.text
    assert DATA not in caplog.text
    assert path not in caplog.text


def test_a_database_error_is_logged_without_its_parameters(site, monkeypatch, caplog):
    def ask(form):
        database.connection().execute(sa.text("SELECT json_extract('{}', :path)"), {"path": DATA})

    monkeypatch.setattr(view.SolvedPage, "of", ask)
    assert site.test_client().get("/distributions/t").status_code == 500
    assert "sqlite3.OperationalError: SQLITE_ERROR" in caplog.text
    assert DATA not in caplog.text


def test_a_failed_import_is_logged_without_its_cells(site, monkeypatch, caplog):
    monkeypatch.setattr(store, "as_description", lambda reading: int(DATA))
    guest = Guest(site)
    guest.press(guest.send(PETS).location, "store")
    assert "An import failed" in caplog.text
    assert DATA not in caplog.text


def test_the_server_keeps_messages_out_of_what_flask_cannot_catch(tmp_path):
    with serving(tmp_path, program=awkward_site.PROGRAM) as server:
        assert requests.get(f"{server.address}/test/faults", {"text": DATA}).status_code == 503
    log = server.log.read_text()
    for clue in ("UserWarning at", "A thread failed", "A reply was cut short"):
        assert clue in log
    assert DATA not in log

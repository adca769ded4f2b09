import os

import pytest
from hypothesis import settings

from webapp import create_app

pytest_plugins = ["tests.support.sites", "tests.support.people", "tests.support.databases"]

os.environ.pop("WORKINGS_DATABASE_URL", None)  # no test may write to a real site
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    app = create_app(tmp_path_factory.mktemp("instance"))
    app.testing = True
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def ask(client):
    """The JSON result of a page for a query."""

    def ask(path, **query):
        response = client.get(f"{path}.json", query_string=query)
        assert response.status_code == 200, response.text
        return response.json

    return ask


@pytest.fixture
def refused(client):
    """The errors of a query that must get status 400, as a page and as JSON."""

    def refused(path, **query):
        assert client.get(path, query_string=query).status_code == 400
        response = client.get(f"{path}.json", query_string=query)
        assert response.status_code == 400
        return response.json["errors"]

    return refused


@pytest.fixture
def choices(client):
    """The JSON result under each answer to the question that a query must raise, by label."""

    def choices(path, **query):
        page = client.get(path, query_string=query)
        assert (page.status_code, 'class="readings"' in page.text) == (400, True), page.text[-3000:]
        offered, *_ = client.get(f"{path}.json", query_string=query).json["choices"].values()
        return {each["label"]: client.get(each["url"]).json for each in offered}

    return choices

"""Fixtures for a small site of its own, and a guest who uploads to it."""

import io
import re

import pytest

from mathcore.worked import Notice
from webapp import create_app
from webapp.accounts import passwords
from webapp.lessons import catalogue
from webapp.lessons.blocks import Prose
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import Group, TextField
from webapp.lessons.fields.table import TableField
from webapp.lessons.lesson import Example, Lesson
from webapp.views.tables import upload

catalogue.load("webapp.pages")  # tests are parametrised by lesson before any app is made

PETS = "pet,size,kg\ncat,small,4\ndog,large,30.5\ndog,small,\ncat,small,3.5\n"


class Total(Lesson):
    """The least lesson that takes a table."""

    slug = title = summary = intro = "test-total"
    topic = Topic.DESCRIBING
    examples = (Example("Three numbers", {"data": "1 2 3"}),)
    groups = (Group("", [TableField(), TextField("note", "Note", optional=True)]),)

    def solve(self, inputs):
        yield from map(Notice, inputs["table"].notices())
        return inputs["table"]

    def answer(self, table):
        return {name: table.numbers(name) for name in table.names("number")}

    def show(self, table, inputs, query):
        yield Prose("Rows: $rows", rows=table.rows)


class Guest:
    """One browser, with its own cookies."""

    def __init__(self, app):
        self.client = app.test_client()
        self.get = self.client.get

    def send(self, content, path="/uploads", filename="pets.csv", **form):
        data = content if isinstance(content, bytes) else content.encode()
        return self.client.post(path, data={"file": (io.BytesIO(data), filename), **form})

    def token(self, path):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.get(path).text)[1]

    def press(self, draft, do, **form):
        form |= {"do": do, "csrf_token": self.token(draft)}
        return self.client.post(draft, data=form, follow_redirects=True)

    def claim(self, path):
        return self.client.post(f"{path}/claim", data={"csrf_token": self.token(path)})

    def store(self, content=PETS, **form):
        """The path of a new table."""
        response = self.press(self.send(content).location, "store", **form)
        assert response.request.path.startswith("/tables/"), response.text
        return response.request.path


@pytest.fixture
def make_site(tmp_path, monkeypatch):
    # The home page shows the normal distribution.
    kept = (
        each for each in catalogue.lessons() if each.section == "tables" or each.slug == "normal"
    )
    lessons = (*kept, Total())
    monkeypatch.setattr(catalogue, "lessons", lambda: lessons)
    monkeypatch.setattr(passwords, "METHOD", "scrypt:256:8:1")  # a quick one
    monkeypatch.setattr(upload, "PATIENCE_SECONDS", 60)
    monkeypatch.setenv("WORKINGS_INSTANCE", str(tmp_path / "site"))

    def make_site(folder="site", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"WORKINGS_{name.upper()}", str(value))
        app = create_app(tmp_path / folder)
        app.testing = True
        return app

    return make_site


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def owner(site):
    return Guest(site)


@pytest.fixture
def stranger(site):
    return Guest(site)


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    return tmp_path / "pets.csv"

"""Adding a lesson is adding a file."""

import importlib
import sys

import pytest

from webapp import create_app, pages
from webapp.lessons import catalogue

DOUBLING = """
from webapp.lessons.blocks import Prose
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import Group, NumberField
from webapp.lessons.lesson import Example, Lesson


class Doubling(Lesson):
    slug = "doubling"
    title = "Doubling"
    summary = intro = "Twice a number."
    topic = Topic.MODELS
    synonyms = "duplation"
    courses = {Course.LINEAR_ALGEBRA: 1}
    checkable = {"values": "double"}
    examples = (Example("Four", {"x": "4"}),)
    groups = (Group("", [NumberField("x", "x")]),)

    def solve(self, inputs):
        yield from ()
        return 2 * inputs["x"]

    def answer(self, result):
        return {"values": result}

    def show(self, result, inputs, query):
        yield Prose("It is $y.", y=result)
"""
CHOICE = DOUBLING.replace("Doubling(Lesson):", "Doubling(Choice):").replace(
    'slug = "doubling"', 'menu, value, label = ClassicAlgorithms, "doubling", "Twice"'
)
CHOICE = f"""
from webapp.lessons.menu import Choice
from webapp.pages.classics.algorithms import ClassicAlgorithms
{CHOICE}"""


@pytest.fixture
def site_with(tmp_path, monkeypatch):
    """Starts the site with one more file, in a new package of `webapp.pages`."""

    def start(source):
        (package := tmp_path / "more" / "added").mkdir(parents=True)
        (package / "__init__.py").touch()
        (package / "lesson.py").write_text(source)
        monkeypatch.setattr(pages, "__path__", [*pages.__path__, str(package.parent)])
        monkeypatch.setattr(catalogue, "discover", catalogue.discover.__wrapped__)
        monkeypatch.setattr(catalogue, "_lessons", ())
        importlib.invalidate_caches()
        return create_app(tmp_path / "site").test_client()

    yield start
    for name in ("webapp.pages.added", "webapp.pages.added.lesson"):
        sys.modules.pop(name, None)


def test_a_new_file_is_served_listed_found_and_taught(site_with):
    client, link = site_with(DOUBLING), 'href="/lessons/doubling"'
    reply = client.get("/lessons/doubling.json?x=3&mine=6").json
    assert (reply["answer"]["values"], reply["verdict"]["correct"]) == (6, True)
    assert "doubling" in [each["slug"] for each in client.get("/lessons.json").json]
    assert link in client.get("/models").text.partition("Forecasts and other models")[2]
    assert 'aria-current="true">Regression<' in client.get("/lessons/doubling").text
    assert link in client.get("/search?q=duplation").text
    course = client.get("/").text.partition("<h3>Linear algebra</h3>")[2]
    assert course.partition("<a ")[2].startswith(link)


def test_a_new_file_adds_a_choice_to_a_menu(site_with):
    client, url = site_with(CHOICE), "/lessons/classic-algorithms?algorithm=doubling"
    assert '<option value="doubling">Twice' in client.get("/lessons/classic-algorithms").text
    assert "It is 6." in client.get(f"{url}&x=3").text
    for path in ("/algorithms", "/lessons", "/search?q=duplation", "/"):
        assert f'href="{url}&amp;x=4"' in client.get(path).text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"doubling"', '"knn"', "NearestNeighbours.* share the slug knn"),
        ("summary = intro", "intro", "added.lesson.Doubling lacks: summary"),
        ("topic = Topic.MODELS", "", "Doubling lacks: topic"),
        ("topic = Topic.MODELS", "section = 'sums'", "section of .*Doubling must be one of"),
        ("def show", "def shows", "Doubling .* 'show'|Doubling with abstract method show"),
    ],
)
def test_a_lesson_that_is_declared_wrongly_stops_the_start(site_with, old, new, message):
    with pytest.raises((catalogue.LessonError, TypeError), match=message):
        site_with(DOUBLING.replace(old, new))

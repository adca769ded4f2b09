"""What the search knows of a page, all of it taken from the page itself."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from webapp.lessons import catalogue
from webapp.lessons.fields import ChoiceField, fields_of
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.menu import Choice, Menu
from webapp.lessons.preview import preview
from webapp.lessons.submission import as_query
from webapp.render.links import Link


@dataclass(frozen=True)
class Entry:
    """Something to find that is not a lesson."""

    path: str
    title: str
    summary: str
    synonyms: str = ""
    intro: str = ""

    @property
    def name(self) -> str:
        return self.title

    @property
    def card_link(self) -> Link:
        return Link(self.title, self.path)


Findable: TypeAlias = Lesson[Any] | Entry


class Document(NamedTuple):
    page: Findable
    titles: list[str]
    synonyms: list[str]
    cases: list[Example]
    steps: list[str]  # their titles, and the names of the answers

    @classmethod
    def of(cls, page: Findable) -> "Document":
        synonyms = page.synonyms.split(",")
        if isinstance(page, Entry):
            return cls(page, [page.title], synonyms, [], [])
        # "Customers: decision tree" is called "decision tree".
        subject = page.title.rpartition(": ")[2] if page.section == "tables" else page.title
        parts = re.split(": | and ", subject)
        answers = [
            each if isinstance(each, str) else each.label for each in page.checkable.values()
        ]
        if isinstance(page, Menu):  # "Weibull" in the menu of tables answers to "Weibull table"
            synonyms += [f"{case.title} {subject.split()[-1]}" for case in _cases(page)]
        name = subject if page.name == page.title else page.name
        titles = [subject, name, page.slug.replace("-", " ")]
        return cls(page, titles, synonyms + parts, _cases(page), _steps(page) + answers)


def _steps(lesson: Lesson[Any]) -> list[str]:
    """Start-up solves each page for its picture anyway. To solve every choice too would slow it."""
    if isinstance(lesson, Menu):
        return []
    if isinstance(lesson, Choice):
        menu = catalogue.lesson_at(lesson.path)
        return preview(menu).step_titles if menu.card_query == lesson.card_query else []
    return preview(lesson).step_titles


def _cases(lesson: Lesson[Any]) -> list[Example]:
    """The ways to open a lesson that have a name: its examples, and the options of its form."""
    if isinstance(lesson, Menu):
        listed, menu = {each.slug for each in lesson.listed_choices}, lesson.field
        unlisted = (
            item for item in menu.choices.items() if f"{lesson.slug}-{item[0]}" not in listed
        )
        return [Example(label, {menu.name: value}) for value, label in unlisted]
    query = lesson.examples[0].query
    # The options of a table's page are its columns, which say nothing of the page.
    fields = fields_of(lesson.form(as_query(query))) if lesson.section == "lessons" else ()
    menus = (each for each in fields if type(each) is ChoiceField and not each.reshapes)
    options = ((each.name, *item) for each in menus for item in each.choices.items())
    return [*lesson.examples, *(Example(text, {**query, key: x}) for key, x, text in options)]

"""Every lesson of the site, found by walking a package, and the lists that they fall in."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.discovery import subclasses
from webapp.lessons.lesson import Lesson
from webapp.lessons.menu import Choice, Menu

_lessons: tuple[Lesson[Any], ...] = ()


class LessonError(Exception):
    """A lesson is declared wrongly, so the site does not start."""


@dataclass(frozen=True)
class Section:
    slug: str
    title: str
    intro: str

    @property
    def lessons(self) -> list[Lesson[Any]]:
        return [lesson for lesson in lessons() if lesson.section == self.slug]

    @property
    def path(self) -> str:
        """Where navigation leads: the section's index, or its page if it has only one."""
        return self.lessons[0].path if len(self.lessons) == 1 else f"/{self.slug}"


_SECTIONS = {
    "distributions": (
        "Distributions",
        "Densities, tail areas, quantiles and samples, with the event shaded and worked out.",
    ),
    "matrix": (
        "Matrices",
        "Elimination and five decompositions, with each operation shown and the result checked.",
    ),
    "regression": (
        "Regression",
        "Least squares in matrix form, from the raw numbers to the tests and a prediction.",
    ),
    "tables": (
        "Tables",
        "Probability and information as counts of rows, with the SQL that does the counting.",
    ),
    "lessons": ("Lessons", "One method to a page, on an example or on your own numbers."),
}


def load(package: str) -> None:
    """Makes the lessons of a package the site's."""
    global _lessons
    _lessons = discover(package)


def lessons() -> tuple[Lesson[Any], ...]:
    assert _lessons, "Call catalogue.load first, as create_app does."
    return _lessons


def lessons_and_choices() -> list[Lesson[Any]]:
    """All that a search can find or a course can stop at."""
    return [each for lesson in lessons() for each in (lesson, *lesson.listed_choices)]


def lesson_at(path: str) -> Lesson[Any]:
    return next(lesson for lesson in lessons() if lesson.path == path)


def sections() -> list[Section]:
    used = {lesson.section for lesson in lessons()}
    return [Section(slug, *words) for slug, words in _SECTIONS.items() if slug in used]


def by_heading(listed: Iterable[Lesson[Any]]) -> dict[str, list[Lesson[Any]]]:
    """Lessons under their topics or kinds. The heading is empty if they have neither."""
    headings: dict[str, list[Lesson[Any]]] = {}
    for lesson in listed:
        heading = lesson.topic or lesson.tags.get("kind", "").capitalize()
        headings.setdefault(heading, []).append(lesson)
    return headings


def course_lessons(course: Course) -> list[Lesson[Any]]:
    stops = (lesson for lesson in lessons_and_choices() if course in lesson.courses)
    return sorted(stops, key=lambda lesson: lesson.courses[course])


@cache
def discover(package: str) -> tuple[Lesson[Any], ...]:
    """The lessons below a package, checked and in order."""
    classes = subclasses(package, Lesson)
    # A class that others extend only holds what they share, unless it has a title of its own.
    bases = {base for each in classes for base in each.mro()[1:] if "title" not in vars(base)}
    found: dict[str, Lesson[Any]] = {}
    for lesson in (lesson for each in classes if each not in bases for lesson in each.instances()):
        _check(lesson)
        if (other := found.setdefault(lesson.slug, lesson)) is not lesson:
            raise LessonError(f"{_name(lesson)} and {_name(other)} share the slug {lesson.slug}.")
    ordered = sorted(found.values(), key=_place)
    choices = [each for each in ordered if isinstance(each, Choice)]
    for menu in (each for each in ordered if isinstance(each, Menu)):
        menu.offer([each for each in choices if each.menu is type(menu)])
        if not (menu.examples and menu.field.default in menu.field.choices):
            raise LessonError(f"{_name(menu)} needs a choice as its default, and an example.")
    return tuple(each for each in ordered if each not in choices)


def _check(lesson: Lesson[Any]) -> None:
    required = ["slug", "title", "summary"]
    if isinstance(lesson, Choice):
        required += ["label"]
    else:
        required += ["intro", "field" if isinstance(lesson, Menu) else "examples"]
        required += ["topic"] * (lesson.section == "lessons")
    if missing := [name for name in required if not getattr(lesson, name, None)]:
        raise LessonError(f"{_name(lesson)} lacks: {', '.join(missing)}.")
    if lesson.section not in _SECTIONS:
        raise LessonError(f"The section of {_name(lesson)} must be one of: {', '.join(_SECTIONS)}.")


def _name(lesson: Lesson[Any]) -> str:
    return f"{type(lesson).__module__}.{type(lesson).__name__}"


def _place(lesson: Lesson[Any]) -> tuple[int, int, int, str]:
    section = list(_SECTIONS).index(lesson.section)
    return section, [None, *Topic].index(lesson.topic), lesson.position, lesson.name

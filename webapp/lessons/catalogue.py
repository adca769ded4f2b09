"""Every lesson of the site, found by walking a package, and the lists that they fall in."""

from functools import cache
from typing import Any

from webapp.lessons.curriculum import Course, Subject, Topic
from webapp.lessons.discovery import subclasses
from webapp.lessons.lesson import Lesson
from webapp.lessons.menu import Choice, Menu

_lessons: tuple[Lesson[Any], ...] = ()
_SECTIONS = "distributions", "matrix", "regression", "tables", "lessons"
_SUBJECT_AT = {subject.path: subject for subject in Subject}


class LessonError(Exception):
    """A lesson is declared wrongly, so the site does not start."""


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


def subject_of(lesson: Lesson[Any]) -> Subject:
    """The subject whose path the lesson lies under, or else that of its topic."""
    subject = _SUBJECT_AT.get(f"/{lesson.section}") or (lesson.topic and lesson.topic.subject)
    assert subject, "`discover` demands a topic."
    return subject


def subject_at(path: str) -> Subject | None:
    """The subject that an address belongs to."""
    under = _SUBJECT_AT.get("/" + path.split("/")[1])
    return under or next((subject_of(each) for each in lessons() if each.path == path), None)


def by_heading(subject: Subject) -> dict[str, list[Lesson[Any]]]:
    """A subject's lessons under their topics or kinds. Those with neither have no heading.

    A lesson whose path and topic differ in subject, such as a table's decision tree, is in both.
    """
    headings: dict[str, list[Lesson[Any]]] = {}
    for lesson in sorted(lessons(), key=lambda each: _rank(_topic_in(subject, each))):
        if topic := _topic_in(subject, lesson):
            headings.setdefault(topic.heading, []).append(lesson)
        elif subject.path == f"/{lesson.section}":
            headings.setdefault(lesson.tags.get("kind", "").capitalize(), []).append(lesson)
    return headings


def subject_lessons(subject: Subject) -> list[Lesson[Any]]:
    return [lesson for listed in by_heading(subject).values() for lesson in listed]


def _topic_in(subject: Subject, lesson: Lesson[Any]) -> Topic | None:
    return lesson.topic if lesson.topic and lesson.topic.subject is subject else None


def _rank(topic: Topic | None) -> int:
    return [None, *Topic].index(topic)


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
    if lesson.section not in _SECTIONS:
        raise LessonError(f"The section of {_name(lesson)} must be one of: {', '.join(_SECTIONS)}.")
    required = ["slug", "title", "summary"]
    if isinstance(lesson, Choice):
        required += ["label"]
    else:
        required += ["intro", "field" if isinstance(lesson, Menu) else "examples"]
        required += ["topic"] * (f"/{lesson.section}" not in _SUBJECT_AT)
    if missing := [name for name in required if not getattr(lesson, name, None)]:
        raise LessonError(f"{_name(lesson)} lacks: {', '.join(missing)}.")


def _name(lesson: Lesson[Any]) -> str:
    return f"{type(lesson).__module__}.{type(lesson).__name__}"


def _place(lesson: Lesson[Any]) -> tuple[int, int, int, str]:
    if isinstance(lesson, Choice):
        return 0, 0, lesson.position, lesson.name
    subject = subject_of(lesson)
    topic = _rank(_topic_in(subject, lesson))
    return list(Subject).index(subject), topic, lesson.position, lesson.name

"""Every lesson of the site, found by looking in `webapp.pages`, and the sections they fall in."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cache
from typing import Any

from webapp import pages
from webapp.lesson import Lesson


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


_SECTIONS = (
    Section(
        "distributions",
        "Distributions",
        "Densities, tail areas, quantiles and samples, with the event shaded and worked out.",
    ),
    Section(
        "matrix",
        "Matrices",
        "Elimination and five decompositions, with each operation shown and the result checked.",
    ),
    Section(
        "regression",
        "Regression",
        "Least squares in matrix form, from the raw numbers to the tests and a prediction.",
    ),
    Section(
        "tables",
        "Tables",
        "Probability and information as counts of rows, with the SQL that does the counting.",
    ),
    Section("lessons", "Lessons", "One method to a page, on an example or on your own numbers."),
)


@cache
def lessons() -> tuple[Lesson[Any], ...]:
    """What each module of `webapp.pages` lists in its `LESSONS`."""
    names = (module.name for module in pkgutil.iter_modules(pages.__path__, f"{pages.__name__}."))
    return tuple(lesson for name in names for lesson in importlib.import_module(name).LESSONS)


@cache
def sections() -> tuple[Section, ...]:
    return tuple(section for section in _SECTIONS if section.lessons)

"""Every lesson of the site, found by looking in `webapp.pages`, and the sections they fall in."""

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from webapp import pages
from webapp.lessons.lesson import Lesson


@dataclass(frozen=True)
class Section:
    slug: str
    title: str
    intro: str
    # Headings for its lessons, with their slugs. Lessons that are not named go by their kind.
    topics: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def lessons(self) -> list[Lesson[Any]]:
        return [lesson for lesson in lessons() if lesson.section == self.slug]

    @property
    def shelves(self) -> dict[str, list[Lesson[Any]]]:
        """The lessons under their headings, which are empty where there is nothing to divide."""
        left = {lesson.slug: lesson for lesson in self.lessons}
        shelves = {
            title: [left.pop(slug) for slug in slugs.split() if slug in left]
            for title, slugs in self.topics.items()
        }
        for lesson in left.values():
            title = lesson.tags.get("kind", "more" if self.topics else "")
            shelves.setdefault(title.capitalize(), []).append(lesson)
        return shelves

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
    Section(
        "lessons",
        "Lessons",
        "One method to a page, on an example or on your own numbers.",
        {
            "Probability and inference": "bayes sampling-distribution hypothesis-tests "
            "fit-distribution match-quantiles statistical-tables",
            "Models and prediction": "least-squares trend structural-model markov-chain "
            "slope-one genetic-programming",
            "Data mining": "spread distances knn k-means association-rules nmf",
            "Optimisation and algorithms": "newton-root minimise conjugate-gradient "
            "linear-programming annealing magic-squares classic-algorithms",
        },
    ),
)


@cache
def lessons() -> tuple[Lesson[Any], ...]:
    """What each module of `webapp.pages` lists in its `LESSONS`."""
    names = (module.name for module in pkgutil.walk_packages(pages.__path__, f"{pages.__name__}."))
    modules = map(importlib.import_module, names)
    return tuple(lesson for module in modules for lesson in getattr(module, "LESSONS", ()))


@cache
def sections() -> tuple[Section, ...]:
    return tuple(section for section in _SECTIONS if section.lessons)

"""The page of a family, made from its description in `mathcore`."""

import math
from collections.abc import Iterable
from typing import Self

from mathcore.distributions import Distribution, families
from webapp.lessons.curriculum import Course
from webapp.lessons.fields.distribution import Parameters
from webapp.lessons.lesson import Example
from webapp.pages.distributions.page import DistributionPage

SUPPORTS = "unbounded", "bounded below", "bounded at both ends"  # by the number of ends


class FamilyPage(DistributionPage):
    position = 10

    def __init__(self, family: type[Distribution]) -> None:
        self.family = family
        self.parameters = Parameters.of(family)
        self.slug = family.slug
        self.title = f"{family.title} distribution"
        self.intro = family.story
        self.summary = family.story.partition(". ")[0].rstrip(".") + "."
        self.examples = [
            Example(title, {**query, "draws": "1000", "seed": "1"})
            for title, query in family.examples.items()
        ]
        self.synonyms = family.synonyms
        self.courses = {Course[name.upper()]: place for name, place in family.courses.items()}
        kind = "discrete" if family.discrete else "continuous"
        self.tags = {"kind": kind, "support": SUPPORTS[sum(map(math.isfinite, family().support))]}

    @classmethod
    def instances(cls) -> Iterable[Self]:
        return map(cls, families())

    @property
    def name(self) -> str:
        return self.family.title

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


def _calls(family: type[Distribution]) -> list[str]:
    """The names of its functions in R, such as pnorm and qnorm."""
    name = family.in_r.partition("(")[0]
    return [prefix + name for prefix in "dpq" if name]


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
        asked = (
            f"{family.slug} {each}" for each in ("distribution", "expected value", "quartiles")
        )
        self.synonyms = ", ".join([family.synonyms, *asked, *_calls(family)])
        self.courses = {Course[name.upper()]: place for name, place in family.courses.items()}
        kind = "discrete" if family.discrete else "continuous"
        self.tags = {"kind": kind, "support": SUPPORTS[sum(map(math.isfinite, family().support))]}

    @classmethod
    def instances(cls) -> Iterable[Self]:
        return map(cls, families())

    @property
    def name(self) -> str:
        return self.family.title

"""The page of a family, made from its description in `mathcore`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from mathcore.distributions import Distribution, families
from mathcore.worked import Calculation
from webapp.lessons.blocks import Prose
from webapp.lessons.curriculum import Course
from webapp.lessons.fields import Field, Inputs, Query
from webapp.lessons.fields.distribution import Parameters
from webapp.lessons.lesson import Example
from webapp.pages.distributions.page import DistributionPage

SUPPORTS = "unbounded", "bounded below", "bounded at both ends"  # by the number of ends


class FamilyPage(DistributionPage):
    position = 10

    def __init__(self, family: type[Distribution]) -> None:
        self.family = family
        self.parameters = Parameters(family)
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

    def parameter_fields(self, query: Query) -> Sequence[Field]:
        return self.parameters.fields(query)

    def build(self, inputs: Inputs) -> Calculation[Distribution]:
        return self.parameters.build(inputs)

    def given(self, inputs: Inputs) -> Mapping[str, Any]:
        return self.parameters.given(inputs)

    def described(self, distribution: Distribution, inputs: Inputs) -> Prose:
        return self.parameters.described(distribution, inputs)

    def act(self, action: str, query: Query) -> Query:
        return self.parameters.switched(action, query) or super().act(action, query)

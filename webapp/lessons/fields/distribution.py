"""A family's parameter fields, in whichever conventions the URL uses."""

from dataclasses import dataclass
from typing import Any

from mathcore import InputError, distributions
from mathcore.distributions import Distribution
from mathcore.events.summary import build_distribution
from mathcore.formatting.numbers import input_text
from mathcore.params import Param
from mathcore.worked import Calculation, answer_of
from webapp.lessons.blocks import Prose
from webapp.lessons.fields.base import Field, Inputs, Query
from webapp.lessons.fields.choice import ChoiceField
from webapp.lessons.fields.number import NumberField


@dataclass(frozen=True)
class Parameters:
    """`prefix` starts each field's name, so that one form can hold two distributions."""

    family: type[Distribution]
    prefix: str = ""

    def in_use(self, ways: list[Param], query: Query) -> list[Param]:
        """The ways that the URL fills in. More than one is for the family to refuse."""
        named = [way for way in ways if self.prefix + way.name in query]
        return [way for way in named if any(query[self.prefix + way.name])] or named[:1] or ways[:1]

    def fields(self, query: Query) -> list[Field]:
        fields: list[Field] = []
        for ways in self.family.conventions():
            for way in self.in_use(ways, query):
                switches = {
                    self.prefix + other.name: f"Use {_lower(other.label)}"
                    for other in ways
                    if other is not way
                }
                fields.append(NumberField.of(way, self.prefix, actions=switches))
        return fields + [ChoiceField.of(option, self.prefix) for option in self.family.options]

    def given(self, inputs: Inputs) -> dict[str, Any]:
        """The family's keyword arguments."""
        names = [way.name for ways in self.family.conventions() for way in ways]
        names += [option.name for option in self.family.options]
        return {name: inputs[self.prefix + name] for name in names if self.prefix + name in inputs}

    def build(self, inputs: Inputs) -> Calculation[Distribution]:
        try:
            return (yield from build_distribution(self.family, self.given(inputs)))
        except InputError as error:
            raise InputError(self.prefix + error.field, error.message) from None

    def read(self, query: Query) -> Distribution:
        return answer_of(self.build({each.name: each.read(query) for each in self.fields(query)}))

    def switched(self, field_name: str, query: Query) -> Query | None:
        """The same distribution, given by `field_name`; None if that is not one of these fields."""
        for ways in self.family.conventions():
            names = [self.prefix + way.name for way in ways]
            if field_name in names:
                value = self.read(query).value_of(field_name.removeprefix(self.prefix))
                kept = {key: texts for key, texts in query.items() if key not in names}
                return {field_name: [input_text(value)], **kept}
        return None

    def described(self, distribution: Distribution, inputs: Inputs) -> Prose:
        """A sentence that names the convention of every number."""
        given = self.given(inputs)
        ways = [way for each in self.family.conventions() for way in each if way.name in given]
        numbers = ", ".join(f"{_lower(way.label)} ${way.name}" for way in ways)
        words = "".join(
            f" {option.label}: {_lower(option.choices[given[option.name]])}."
            for option in self.family.options
        )
        return Prose(f"{distribution.title} distribution with {numbers}.{words}", **given)


FAMILIES = {family.slug: family.title for family in distributions.families()}


@dataclass(frozen=True)
class FamilyChoice:
    """A menu of families, followed by the parameters of the one chosen."""

    label: str = "Family"
    default: str = "normal"
    prefix: str = ""

    @property
    def menu(self) -> ChoiceField:
        name = f"{self.prefix}family"
        return ChoiceField(name, self.label, FAMILIES, reshapes=True, default=self.default)

    def parameters(self, slug: str) -> Parameters | None:
        return Parameters(distributions.get(slug), self.prefix) if slug in FAMILIES else None

    def parameter_fields(self, query: Query) -> list[Field]:
        chosen = self.parameters(self.menu.text(query))
        return chosen.fields(query) if chosen else []

    def build(self, inputs: Inputs) -> Calculation[Distribution]:
        return Parameters(distributions.get(inputs[self.menu.name]), self.prefix).build(inputs)

    def switched(self, field_name: str, query: Query) -> Query | None:
        chosen = self.parameters(self.menu.text(query))
        return chosen.switched(field_name, query) if chosen else None


def _lower(label: str) -> str:
    return label[0].lower() + label[1:]

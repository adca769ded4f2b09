"""A family's parameter fields, in whichever conventions the URL uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from mathcore import InputError, distributions
from mathcore.distributions import Distribution
from mathcore.events.summary import build_distribution
from mathcore.formatting.numbers import input_text
from mathcore.params import Option, Param
from mathcore.worked import Calculation, answer_of
from webapp.lessons.blocks import Prose
from webapp.lessons.fields.base import Field, Inputs, Query
from webapp.lessons.fields.choice import ChoiceField
from webapp.lessons.fields.number import NumberField


@dataclass(frozen=True)
class Parameters:
    """The fields that `make` a distribution.

    `prefix` starts each field's name, so that one form can hold two distributions.
    """

    make: Callable[..., Calculation[Distribution]]
    conventions: Sequence[Sequence[Param]]
    options: Sequence[Option] = ()
    prefix: str = ""

    @classmethod
    def of(cls, family: type[Distribution], prefix: str = "") -> "Parameters":
        return cls(
            partial(build_distribution, family), family.conventions(), family.options, prefix
        )

    def fields(self, query: Query) -> list[Field]:
        fields: list[Field] = []
        for conventions in self.conventions:
            ways = {self.prefix + way.name: way for way in conventions}
            named = [name for name in ways if name in query]
            # More than one that is filled in is for the family to refuse.
            for name in [each for each in named if any(query[each])] or (named or [*ways])[:1]:
                switches = {key: f"Use {_lower(ways[key].label)}" for key in ways if key != name}
                fields.append(NumberField.of(ways[name], self.prefix, actions=switches))
        return fields + [ChoiceField.of(option, self.prefix) for option in self.options]

    def given(self, inputs: Inputs) -> dict[str, Any]:
        """The keyword arguments of `make`."""
        names = [way.name for way in chain(*self.conventions)] + [o.name for o in self.options]
        return {name: inputs[self.prefix + name] for name in names if self.prefix + name in inputs}

    def build(self, inputs: Inputs) -> Calculation[Distribution]:
        try:
            return (yield from self.make(**self.given(inputs)))
        except InputError as error:
            raise InputError(self.prefix + error.field, error.message) from None

    def read(self, query: Query) -> Distribution:
        return answer_of(self.build({each.name: each.read(query) for each in self.fields(query)}))

    def switched(self, field_name: str, query: Query) -> Query | None:
        """The same distribution, given by `field_name`; None if that is not one of these fields."""
        for ways in self.conventions:
            names = [self.prefix + way.name for way in ways]
            if field_name in names:
                value = self.read(query).value_of(field_name.removeprefix(self.prefix))
                kept = {key: texts for key, texts in query.items() if key not in names}
                return {field_name: [input_text(value)], **kept}
        return None

    def described(self, distribution: Distribution, inputs: Inputs) -> Prose:
        """A sentence that names the convention of every number."""
        given = self.given(inputs)
        ways = [way for way in chain(*self.conventions) if way.name in given]
        numbers = ", ".join(f"{_lower(way.label)} ${way.name}" for way in ways)
        words = "".join(f" {o.label}: {_lower(o.choices[given[o.name]])}." for o in self.options)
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

    def _parameters(self, query: Query) -> Parameters | None:
        slug = self.menu.text(query)
        return Parameters.of(distributions.get(slug), self.prefix) if slug in FAMILIES else None

    def parameter_fields(self, query: Query) -> list[Field]:
        chosen = self._parameters(query)
        return chosen.fields(query) if chosen else []

    def build(self, inputs: Inputs) -> Calculation[Distribution]:
        return Parameters.of(distributions.get(inputs[self.menu.name]), self.prefix).build(inputs)

    def switched(self, field_name: str, query: Query) -> Query | None:
        chosen = self._parameters(query)
        return chosen.switched(field_name, query) if chosen else None


def _lower(label: str) -> str:
    return label[0].lower() + label[1:]

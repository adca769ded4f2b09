"""The `$name` slots of sentences and formulas, and when a value needs brackets in one."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from string import Template
from typing import Any, NamedTuple

from mathcore.formatting.neighbours import told_apart
from mathcore.formatting.numbers import Number, round_number
from mathcore.steps import Formula, Value

_Writer = Callable[[Any], str]
_Renderer = Callable[[Value, int], str]
_AFTER_OPERATOR = re.compile(r"(?:[-+]|\\cdot|\\times|\\pm)\s*$")
_AFTER_TIGHT = re.compile(r"(?:/|\\ln)\s*$")
_BEFORE_POWER = re.compile(r"\s*[\^!]")


class Slot(NamedTuple):
    name: str
    after_operator: bool
    before_power: bool
    after_tight: bool  # a slash or a logarithm, which would take only the 2 of 2 × 10⁻⁵

    def fill(self, values: Mapping[str, Value], digits: int) -> Value:
        """The slot's value, in brackets where 5 − −3 or −3² would mislead."""
        value = values[self.name]
        is_tight = self.before_power or self.after_tight
        if (self.after_operator or is_tight) and isinstance(value, Number):
            number = round_number(value, digits)
            if number.negative or (is_tight and (number.denominator or number.exponent)):
                return Formula(r"\left($value\right)", value=value)
        return value


@lru_cache(maxsize=4096)
def split(template: str) -> tuple[str | Slot, ...]:
    parts: list[str | Slot] = []
    position = 0
    for match in Template.pattern.finditer(template):
        before, position = template[position : match.start()], match.end()
        name = match["named"] or match["braced"]
        operator, power = _AFTER_OPERATOR.search(before), _BEFORE_POWER.match(template, position)
        tight = _AFTER_TIGHT.search(before)
        parts += [before, Slot(name, bool(operator), bool(power), bool(tight)) if name else "$"]
    return (*parts, template[position:])


def fill_sentence(
    template: str, values: Mapping[str, Value], digits: int, literal: _Writer, render: _Renderer
) -> str:
    shown = told_apart(values, digits)
    return "".join(
        render(shown[part.name], digits) if isinstance(part, Slot) else literal(part)
        for part in split(template)
    )

"""The `$name` slots of sentences and formulas, and when a value needs brackets in one."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from string import Template
from typing import NamedTuple

from mathcore.linalg import Matrix
from mathcore.worked import Formula, Value
from webapp.render.numbers import Number, shown

MAX_MATRIX_SIDE = 16
_AFTER_OPERATOR = re.compile(r"(?:[-+]|\\cdot|\\times|\\pm)\s*$")
_BEFORE_POWER = re.compile(r"\s*[\^!]")


class Slot(NamedTuple):
    name: str
    after_operator: bool
    before_power: bool

    def fill(self, values: Mapping[str, Value], digits: int) -> Value:
        """The slot's value, in brackets where 5 − −3 or −3² would mislead."""
        value = values[self.name]
        if (self.after_operator or self.before_power) and isinstance(value, Number):
            number = shown(value, digits)
            if number.negative or (self.before_power and (number.denominator or number.exponent)):
                return Formula(r"\left($value\right)", value=value)
        return value


@lru_cache(maxsize=4096)
def split(template: str) -> tuple[str | Slot, ...]:
    parts: list[str | Slot] = []
    position = 0
    for match in Template.pattern.finditer(template):
        before, position = template[position : match.start()], match.end()
        name = match["named"] or match["braced"]
        slot = Slot(
            name,
            bool(_AFTER_OPERATOR.search(before)),
            bool(_BEFORE_POWER.match(template, position)),
        )
        parts += [before, slot if name else "$"]
    return (*parts, template[position:])


def sentence(
    template: str,
    values: Mapping[str, Value],
    literal: Callable[[str], str],
    render: Callable[[Value], str],
) -> str:
    return "".join(
        render(values[part.name]) if isinstance(part, Slot) else literal(part)
        for part in split(template)
    )


def visible_cells(matrix: Matrix) -> list[list[Value]]:
    """A matrix's entries; of a large one, its corners with dots between."""
    rows, columns = (
        [*range(4), None, *range(size - 3, size)] if size > MAX_MATRIX_SIDE else list(range(size))
        for size in matrix.shape
    )

    def cell(row: int | None, column: int | None) -> Value:
        if row is None:
            return Formula(r"\ddots" if column is None else r"\vdots")
        return Formula(r"\cdots") if column is None else matrix[row, column]

    return [[cell(row, column) for column in columns] for row in rows]

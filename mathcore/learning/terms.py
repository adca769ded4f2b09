"""Sums shown term by term, in exact fractions where the list is short and was given so."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.learning.points import checked
from mathcore.numerics.floats import square_root
from mathcore.worked import Formula, Table, Value

Real: TypeAlias = float | Fraction
Vector: TypeAlias = NDArray[Any]  # of floats, or of Fractions
Numbers: TypeAlias = Sequence[Real] | Vector

LISTED = 30
_MOST_EXACT = 60
_MOST_WRITTEN = 8


def vector(numbers: Numbers, field: str) -> Vector:
    floats = checked(numbers, field, 1)  # type: ignore[arg-type]
    if len(floats) <= _MOST_EXACT and all(type(each) is Fraction for each in numbers):
        return np.array(numbers, dtype=object)
    return floats


def root(number: Real) -> float:
    return square_root(number) if type(number) is Fraction else math.sqrt(number)


def written(terms: Vector) -> Formula:
    """The first terms of a sum, with their signs."""
    rest = [Formula("+ $t" if t >= 0 else "- $t", t=abs(t)) for t in terms[1:_MOST_WRITTEN]]
    return Formula.join(
        "", [terms[0], *rest, *[Formula(r"+ \cdots")] * (len(terms) > _MOST_WRITTEN)]
    )


def term_table(count: int, *columns: tuple[str, Sequence[Value] | Vector, Value]) -> Table:
    """From each column's LaTeX heading, its first terms, and its total over all `count` terms."""
    headings, terms, totals = zip(*columns, strict=True)
    rows: list[list[Value]] = [[n, *row] for n, row in enumerate(zip(*terms, strict=True), 1)]
    rows += [["⋮"] * (len(columns) + 1)] * (count > len(rows))
    return Table([Formula("i"), *map(Formula, headings)], rows, ["Sum", *totals])

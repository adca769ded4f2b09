"""Sums shown term by term, in exact fractions where the list is short and was given so."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from numpy.typing import NDArray

from mathcore.learning.points import as_points
from mathcore.numerics.arrays import Data, as_array
from mathcore.numerics.floats import square_root
from mathcore.worked import Formula, Table, Value

Real: TypeAlias = float | Fraction
Vector: TypeAlias = NDArray[Any]  # of floats, or of Fractions

LISTED = 30
_MOST_EXACT = 60
_MOST_WRITTEN = 8


def as_vector(numbers: Data, field: str) -> Vector:
    given = as_array(numbers, field, exact=True)
    floats = as_points(given, field, 1)
    is_exact = len(given) <= _MOST_EXACT and all(type(each) is Fraction for each in given)
    return given if is_exact else floats


def root(number: Real) -> float:
    return square_root(number) if type(number) is Fraction else math.sqrt(number)


def first_terms(terms: Vector) -> Formula:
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

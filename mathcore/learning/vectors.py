"""Lists of numbers, exact if short and given as fractions, and their sums shown term by term."""

from collections.abc import Sequence
from fractions import Fraction

from mathcore.algebra.sums import signed_sum
from mathcore.learning.points import as_points
from mathcore.numerics.arrays import Array, Data, as_array
from mathcore.numerics.floats import Real
from mathcore.worked import Formula, Table, Value

LISTED = 30
MOST_EXACT = 60  # numbers


def as_vector(numbers: Data, field: str) -> Array:
    given = as_array(numbers, field, exact=True)
    floats = as_points(given, field, 1)
    is_exact = len(given) <= MOST_EXACT and all(type(each) is Fraction for each in given)
    return given if is_exact else floats


def first_terms(terms: Sequence[Real] | Array) -> Formula:
    return signed_sum(terms, tidy=False, most=8)


def term_table(*columns: tuple[str, Sequence[Value] | Array, Value]) -> Table:
    """From each column's LaTeX heading, terms and total. Only the first need have every term."""
    headings, terms, totals = zip(*columns, strict=True)
    rows = list(zip(range(1, LISTED + 1), *terms, strict=False))
    rows += [("⋮",) * (len(columns) + 1)] * (len(terms[0]) > LISTED)
    return Table([Formula("i"), *map(Formula, headings)], rows, ["Sum", *totals])

"""A matrix as the text of a field, as a table to download, and as a link to its page."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from mathcore.formatting.matrices import MAX_MATRIX_SIDE
from mathcore.formatting.numbers import exact_text
from mathcore.linalg import Matrix
from mathcore.worked import Step, Table, Value
from webapp.render.links import Link

_MOST_LINKED_ENTRIES = 400
_LONGEST_LINK = 4000
_LONGEST_FRACTION_BITS = 140  # so that an entry fits in a typed number


def typed_matrix(matrix: Matrix) -> str:
    """Text that a matrix field reads back as this matrix; very long fractions are rounded.

    >>> typed_matrix(Matrix([[1, Fraction(1, 3)], [0.25, -2]]))
    '1 1/3; 0.25 -2'
    """

    def entry(number: Fraction | float) -> str:
        if isinstance(number, Fraction) and (
            max(abs(number.numerator), number.denominator).bit_length() < _LONGEST_FRACTION_BITS
        ):
            return exact_text(number)
        return repr(float(number)).removesuffix(".0")

    return "; ".join(" ".join(map(entry, row)) for row in matrix)


def opened(matrix: Matrix, label: Value, page: str = "properties") -> Link | None:
    """A link that opens the matrix in a matrix page, if it is real and fits in an address."""
    if matrix.array.size > _MOST_LINKED_ENTRIES or matrix.array.dtype == complex:
        return None
    try:
        text = typed_matrix(matrix)
    except OverflowError:
        return None
    return Link(label, f"/matrix/{page}", {"a": text}) if len(text) <= _LONGEST_LINK else None


def matrix_table(matrix: Matrix) -> Table:
    rows: Any = matrix.array  # not copied, since a large one may never be asked for
    return Table([f"Column {j + 1}" for j in range(matrix.shape[1])], rows)


class Onward(NamedTuple):
    """Where one of a step's matrices leads. `part` names its CSV, if the step cuts it short."""

    name: str
    link: Link | None
    part: str | None


def onward(number: int, step: Step) -> Iterator[Onward]:
    for name, part, matrix in _results(number, step):
        link = opened(matrix, f"Open {name}") if min(matrix.shape) > 1 else None
        if link or _is_cut(matrix):
            yield Onward(name, link, part if _is_cut(matrix) else None)


def whole_matrices(number: int, step: Step) -> dict[str, Table]:
    """The tables of the matrices that a step shows only by their corners, by `part`."""
    return {part: matrix_table(each) for _, part, each in _results(number, step) if _is_cut(each)}


def _is_cut(matrix: Matrix) -> bool:
    return max(matrix.shape) > MAX_MATRIX_SIDE


def _results(number: int, step: Step) -> list[tuple[str, str, Matrix]]:
    """The name and part of each matrix whose key is a capital letter, or else of the last one."""
    found = {key: value for key, value in step.values.items() if isinstance(value, Matrix)}
    named = [(key, f"step-{number}-{key}", each) for key, each in found.items() if key.isupper()]
    return named or [("this matrix", f"step-{number}-matrix", each) for each in found.values()][-1:]

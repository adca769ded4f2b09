"""An immutable matrix of exact fractions."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm
from numbers import Rational
from operator import mul
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mathcore.errors import InputError
from mathcore.linalg.elimination import Reduction, reduce_rows


class SingularError(InputError):
    """The matrix has no inverse. `dependent` is the first column that earlier ones make up."""

    dependent: int


def exact(number: SupportsFloat, field: str) -> Fraction:
    """A number as a fraction. A float counts as the decimal it prints as, so 0.1 is 1/10."""
    if type(number) is Fraction:
        return number
    try:
        if isinstance(number, Rational):
            return Fraction(int(number.numerator), int(number.denominator))
        return Fraction(Decimal(repr(float(number))))
    except (TypeError, ValueError, OverflowError):
        raise InputError(field, f"Every entry must be a finite number, not {number!r}.") from None


class Matrix:
    """
    >>> a = Matrix([[2, 1], [1, 3]])
    >>> (a.T @ a).inverse().det()
    Fraction(1, 25)
    >>> a.solve([1, 2])
    Matrix([[1/5], [3/5]])
    """

    __slots__ = ("_rows",)
    __array_ufunc__ = None  # so that `numpy_number * matrix` stays a Matrix

    def __init__(self, rows: Iterable[Iterable[SupportsFloat]], field: str = "rows") -> None:
        try:
            self._rows = tuple(tuple(exact(entry, field) for entry in row) for row in rows)
        except TypeError:
            raise InputError(field, "A matrix is a list of rows, each a list of numbers.") from None
        if not self._rows or not self._rows[0]:
            raise InputError(field, "A matrix needs at least one row and one column.")
        for number, row in enumerate(self._rows, 1):
            if len(row) != len(self._rows[0]):
                lengths = f"{len(row)} entries, but row 1 has {len(self._rows[0])}"
                raise InputError(field, f"Row {number} has {lengths}.")

    @classmethod
    def column(cls, entries: Iterable[SupportsFloat], field: str = "entries") -> "Matrix":
        return cls(([entry] for entry in entries), field)

    @classmethod
    def identity(cls, size: int) -> "Matrix":
        return cls([int(row == column) for column in range(size)] for row in range(size))

    @classmethod
    def ones(cls, rows: int, columns: int) -> "Matrix":
        return cls([[Fraction(1)] * columns] * rows)

    @property
    def rows(self) -> tuple[tuple[Fraction, ...], ...]:
        return self._rows

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._rows), len(self._rows[0])

    @property
    def T(self) -> "Matrix":  # noqa: N802
        return Matrix(zip(*self._rows, strict=True))

    def entries(self) -> list[Fraction]:
        """All entries, row by row."""
        return [entry for row in self._rows for entry in row]

    def __getitem__(self, position: tuple[int, int]) -> Fraction:
        return self._rows[position[0]][position[1]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        return f"Matrix([{', '.join('[' + ', '.join(map(str, row)) + ']' for row in self._rows)}])"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._rows, dtype=dtype or float)

    def __add__(self, other: "Matrix") -> "Matrix":
        if self.shape != other.shape:
            raise self._mismatch(other, "Adding or subtracting needs two matrices of one size")
        pairs = zip(self._rows, other._rows, strict=True)
        return Matrix([a + b for a, b in zip(*pair, strict=True)] for pair in pairs)

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + -other

    def __neg__(self) -> "Matrix":
        return self * -1

    def __mul__(self, scalar: SupportsFloat) -> "Matrix":
        factor = exact(scalar, "scalar")
        return Matrix([factor * entry for entry in row] for row in self._rows)

    __rmul__ = __mul__

    def __matmul__(self, other: "Matrix") -> "Matrix":
        if self.shape[1] != other.shape[0]:
            raise self._mismatch(other, "A product needs as many columns on the left as rows")
        # Whole numbers multiply many times faster than fractions do.
        rows = map(_over_one_denominator, self._rows)
        columns = [_over_one_denominator(column) for column in zip(*other._rows, strict=True)]
        return Matrix(
            [Fraction(sum(map(mul, row, column)), below * under) for column, under in columns]
            for row, below in rows
        )

    def rank(self) -> int:
        return len(reduce_rows(self._rows, self.shape[1]).pivot_columns)

    def det(self) -> Fraction:
        size = self._square_size("a determinant")
        reduction = reduce_rows(self._rows, size)
        return reduction.scale if len(reduction.pivot_columns) == size else Fraction(0)

    def inverse(self) -> "Matrix":
        return self.solve(Matrix.identity(self._square_size("an inverse")))

    def solve(self, b: "Matrix | Iterable[SupportsFloat]") -> "Matrix":
        """The x with Ax = b."""
        size = self._square_size("a unique solution")
        right = b if isinstance(b, Matrix) else Matrix.column(b, "b")
        if right.shape[0] != size:
            raise self._mismatch(right, "Solving needs as many rows on each side")
        joined = [row + extra for row, extra in zip(self._rows, right._rows, strict=True)]
        reduction = reduce_rows(joined, size)
        if len(reduction.pivot_columns) < size:
            raise _singular(reduction, size)
        return Matrix(row[size:] for row in reduction.rows)

    def _square_size(self, purpose: str) -> int:
        rows, columns = self.shape
        if rows != columns:
            raise InputError("a", f"Only a square matrix has {purpose}, not {rows} × {columns}.")
        return rows

    def _mismatch(self, other: "Matrix", rule: str) -> InputError:
        sizes = " and ".join("{} × {}".format(*matrix.shape) for matrix in (self, other))
        return InputError("b", f"{rule}, but these are {sizes}.")


def _over_one_denominator(entries: tuple[Fraction, ...]) -> tuple[list[int], int]:
    denominator = lcm(*(entry.denominator for entry in entries))
    return [entry.numerator * (denominator // entry.denominator) for entry in entries], denominator


def _singular(reduction: Reduction, size: int) -> SingularError:
    rank = len(reduction.pivot_columns)
    error = SingularError("a", f"The matrix is singular: its rank is {rank}, not {size}.")
    error.dependent = min(set(range(size)) - set(reduction.pivot_columns))
    return error
